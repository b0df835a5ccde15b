// Every launch of the library goes through here, since Kokkos silently skips or mixes up work when
// OpenMP gives it fewer threads than it began with, when CUDA refuses a launch, or before version 4
// when callers overlap.
#pragma once

#include <mutex>
#include <stdexcept>
#include <string>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {

/// Lives for one launch. `teams` says that it uses Kokkos's teams, whose state all callers share.
template <class Space>
class LaunchGuard {
 public:
  RIDGELINE_SHARED LaunchGuard(const Space& /*space*/, bool teams) {
    static std::mutex launching;
    if (KOKKOS_VERSION < 40000 && (teams || !is_host_space<Space>))
      turn_ = std::unique_lock(launching);
  }

 private:
  std::unique_lock<std::mutex> turn_;
};

#ifdef KOKKOS_ENABLE_OPENMP
template <>
class LaunchGuard<Kokkos::OpenMP> {
 public:
  RIDGELINE_SHARED LaunchGuard(const Kokkos::OpenMP& space, bool teams) {
    if (!is_nested()) {
      require_threads(space.concurrency());
    } else if (KOKKOS_VERSION >= 50000) {  // it would abort
      throw std::runtime_error(
          "Kokkos 5 cannot launch on Kokkos::OpenMP inside a parallel region; call from outside "
          "it, or use Kokkos::Serial");
    } else if (teams) {
      throw std::runtime_error(
          "this variant cannot run on Kokkos::OpenMP inside a parallel region, nor before Kokkos 4 "
          "from another thread than the one that started Kokkos; use tuned, or Kokkos::Serial");
    }
    if (was_dynamic_) omp_set_dynamic(0);
  }
  ~LaunchGuard() {
    if (was_dynamic_) omp_set_dynamic(1);
  }
  LaunchGuard(const LaunchGuard&) = delete;
  LaunchGuard& operator=(const LaunchGuard&) = delete;

 private:
  /// Before version 5, Kokkos then runs a range on the calling thread alone.
  static bool is_nested() {
#if KOKKOS_VERSION < 40000
    return Kokkos::OpenMP::in_parallel();
#else
    return omp_get_level() > 0;
#endif
  }

  static void require_threads(int wanted) {
    const int allowed = omp_get_max_active_levels() > 0 ? omp_get_thread_limit() : 1;
    if (wanted <= allowed) return;
    throw std::runtime_error("Kokkos began with " + std::to_string(wanted) +
                             " threads, but OpenMP now allows " + std::to_string(allowed) +
                             "; see OMP_THREAD_LIMIT and OMP_MAX_ACTIVE_LEVELS");
  }

  bool was_dynamic_ = omp_get_dynamic() != 0;
};
#endif

template <class Policy>
inline constexpr bool is_team_policy = false;
template <class... Properties>
inline constexpr bool is_team_policy<Kokkos::TeamPolicy<Properties...>> = true;

/// Calls `start`, which launches on `space`, and throws if that failed.
template <class Space, class Start>
void check_launch(const char* /*label*/, const Space& /*space*/, const Start& start) {
  start();
}

#ifdef KOKKOS_ENABLE_CUDA
[[noreturn]] RIDGELINE_COLD inline void refuse_launch(const char* label) {
  throw std::runtime_error(std::string("launching ") + label + ": " +
                           cudaGetErrorString(cudaGetLastError()));
}

template <class Start>
void check_launch(const char* label, const Kokkos::Cuda& /*space*/, const Start& start) {
  const cudaError_t callers = cudaPeekAtLastError();  // not ours to report, or to clear
  start();
  if (cudaPeekAtLastError() != callers) refuse_launch(label);
}
#endif

/// Kokkos::parallel_for that does all of its work, or throws.
template <class Space, class Policy, class Functor>
RIDGELINE_SHARED void launch(const char* label, const Space& space, const Policy& policy,
                             const Functor& functor) {
  const LaunchGuard<Space> guard(space, is_team_policy<Policy>);
  check_launch(label, space, [&] { Kokkos::parallel_for(label, policy, functor); });
}

/// Calls `functor(index)` for each index below `count`. On CUDA, Kokkos numbers a launch's threads
/// in 32 bits, so a longer range takes several.
template <class Bounds = Kokkos::LaunchBounds<>, class Space, class Functor>
void launch_range(const char* label, const Space& space, Index count, const Functor& functor) {
  using Policy = Kokkos::RangePolicy<Space, Bounds, Kokkos::IndexType<Index>>;
  constexpr Index longest = Index{1} << 31;
  for (Index first = 0; first < count; first += longest)
    launch(label, space, Policy(space, first, lesser(count, first + longest)), functor);
}

RIDGELINE_SHARED inline int league_size(Index teams) {
  if (teams > INT32_MAX) {
    throw std::invalid_argument("the problem needs " + std::to_string(teams) +
                                " teams; a launch takes at most 2147483647");
  }
  return static_cast<int>(teams);
}

}  // namespace ridgeline
