// Teams of one thread, as a range over the processors. Their scratch belongs to the caller and not
// to Kokkos, so any thread may call, and several at once.
#pragma once

#include <cstdlib>
#include <functional>
#include <memory>
#include <new>

#include "ridgeline/backends/common/launch.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace ridgeline::host {
inline namespace RIDGELINE_ISA {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// Room for `bytes` a processor, which the calling thread keeps for its next call.
class Scratch {
 public:
  Scratch(int processors, std::size_t bytes) {
    // Huge pages spare the TLB, and being contiguous they fill a second-level cache's sets evenly.
    const std::size_t unit = bytes >= huge_page_bytes / 8 ? huge_page_bytes : 4096;
    thread_local std::unique_ptr<char, void (*)(void*)> memory(nullptr, std::free);
    // A share never shrinks, so that each processor stays on the pages that it touched first.
    thread_local std::size_t share = 0;
    thread_local int shares = 0;
    if (!memory || bytes > share || processors > shares) {
      share = greater(share, round_up(greater(bytes, unit), unit));
      shares = greater(shares, processors);
      memory.reset();
      const std::size_t total = round_up(share * shares, unit);
      memory.reset(static_cast<char*>(std::aligned_alloc(unit, total)));
      if (!memory) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
      if (share >= huge_page_bytes) madvise(memory.get(), total, MADV_HUGEPAGE);
#endif
    }
    start_ = memory.get();
    share_ = share;
  }

  void* of(int processor) const {
    return start_ + processor * share_;
  }

 private:
  char* start_;
  std::size_t share_;
};

/// As much of Kokkos's team handle as the kernels use.
struct SingleThreadTeam {
  int league;
  void* scratch;

  RIDGELINE_INLINE int league_rank() const { return league; }
  RIDGELINE_INLINE static constexpr int team_rank() { return 0; }
};

/// The kernel is reached through a pointer, so that Kokkos's loop is compiled once for all of them.
using TeamKernel = std::function<void(const SingleThreadTeam&)>;

struct RunSingleThreadTeams {
  const TeamKernel& kernel;
  int teams, processors;
  Scratch scratch;

  void operator()(int processor) const {
    const auto each = ceil_div<Index>(teams, processors);
    for (Index team = processor * each; team < lesser<Index>(teams, (processor + 1) * each);
         ++team) {
      kernel({static_cast<int>(team), scratch.of(processor)});
    }
  }
};

template <class Space>
RIDGELINE_SHARED void launch_single_thread_teams(const char* label, const Space& space, int teams,
                                                 std::size_t scratch_bytes,
                                                 const TeamKernel& kernel) {
  const int processors = lesser<int>(teams, space.concurrency());
  const Scratch scratch(processors, scratch_bytes);
  // Kokkos would wake every thread for one team. A profiling tool must still see the launch.
  if (teams == 1 && !Kokkos::Profiling::profileLibraryLoaded()) return kernel({0, scratch.of(0)});
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>;
  launch(label, space, Policy(space, 0, processors).set_chunk_size(1),
         RunSingleThreadTeams{kernel, teams, processors, scratch});
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::host
