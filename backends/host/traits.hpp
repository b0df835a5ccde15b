// The back end of Serial, OpenMP and Threads: what it does otherwise than the generic one.
#pragma once

#include <cstring>
#include <fstream>
#include <string>

#include "ridgeline/backends/generic/traits.hpp"
#include "ridgeline/backends/host/cpu_name.hpp"
#include "ridgeline/backends/host/pack.hpp"
#include "ridgeline/backends/host/teams.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

template <class Space>
struct HostTraits : GenericTraits<Space> {
  template <class T>
  using Pack = VectorPack<T>;

  // Direct: pack, threads, tile rows and packs, side.
  // Staged: pack, tile rows and packs, depth, columns a sweep, steps of prefetch.
  template <class T>
  using ProductShapes =
      std::conditional_t<host_vector_registers == 32,
                         ShapeList<DirectProduct<Pack<T>, 1, 6, 4, 96>,
                                   CpuProduct<Pack<T>, 8, 3, 384, 1920 / sizeof(T), 8>,
                                   CpuProduct<Pack<T>, 6, 4, 384, 2048 / sizeof(T), 4>>,
                         ShapeList<DirectProduct<Pack<T>, 1, 6, 2, 64>,
                                   CpuProduct<Pack<T>, 6, 2, 256, 1024 / sizeof(T), 0>,
                                   CpuProduct<Pack<T>, 6, 2, 384, 640 / sizeof(T), 0>>>;

  // Pack, tile height, levels, cost. The largest lives in the third cache, which is slow on AVX-512
  // Xeons; AVX2 EPYCs have too small a second one for any.
  template <class T, class Form>
  using PlaneShapes = ShapeList<CpuTiles<Pack<T>, 28, 4, 20>, CpuTiles<Pack<T>, 48, 6, 20>,
                                CpuTiles<Pack<T>, 80, 6, host_vector_bytes == 64 ? 40 : 19>>;
  template <class T, class Form>
  using LineShapes = ShapeList<CpuTiles<Pack<T>, 1, 8, 15>>;
  template <class T, class Form>
  using SingleStepShapes = ShapeList<CpuSingleStep<Pack<T>, Form>>;
  template <class T, class Form>
  using SchemeShape = CpuSchemePlanes<Pack<T>>;

  /// The processor's model, the vector width built for, and the threads.
  RIDGELINE_SHARED static std::string device_key(const Space& space) {
    static const std::string model = cpu_name(std::ifstream("/proc/cpuinfo"));
    return (model.empty() ? "CPU" : model) + ", " + std::to_string(8 * host_vector_bytes) +
           "-bit, threads " + std::to_string(HostTraits::processors(space));
  }

  template <class Shape, class Kernel>
  static void launch_teams(const char* label, const Space& space, int teams, std::size_t bytes,
                           const Kernel& kernel) {
    host::launch_single_thread_teams(label, space, teams, bytes, std::cref(kernel));
  }

  template <class T>
  RIDGELINE_INLINE static T* scratch(const host::SingleThreadTeam& team, std::size_t /*elements*/) {
    return static_cast<T*>(team.scratch);
  }

  RIDGELINE_INLINE static void barrier(const host::SingleThreadTeam& /*team*/) {}

  /// The system's own copy, a share for each processor.
  static void library_copy(const Space& space, void* target, const void* source,
                           std::size_t bytes) {
    const int shares = HostTraits::processors(space);
    const auto share = round_up<std::size_t>(ceil_div<std::size_t>(bytes, shares), 64);
    Kokkos::parallel_for(
        "ridgeline::library_copy", Kokkos::RangePolicy<Space>(space, 0, shares).set_chunk_size(1),
        [=](std::size_t part) {
          const std::size_t begin = lesser(bytes, part * share);
          std::memcpy(static_cast<char*>(target) + begin, static_cast<const char*>(source) + begin,
                      lesser(share, bytes - begin));
        });
  }
};

#ifdef KOKKOS_ENABLE_SERIAL
template <>
struct Traits<Kokkos::Serial> : HostTraits<Kokkos::Serial> {
  static constexpr const char* name = "serial";
};
#endif

#ifdef KOKKOS_ENABLE_OPENMP
template <>
struct Traits<Kokkos::OpenMP> : HostTraits<Kokkos::OpenMP> {
  static constexpr const char* name = "openmp";
};
#endif

#ifdef KOKKOS_ENABLE_THREADS
template <>
struct Traits<Kokkos::Threads> : HostTraits<Kokkos::Threads> {
  static constexpr const char* name = "threads";
};
#endif

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
