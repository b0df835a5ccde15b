// What the kernels know about a back end: data, and a few small primitives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "ridgeline/backends/common/shape_list.hpp"
#include "ridgeline/backends/generic/lone_planes.hpp"
#include "ridgeline/backends/generic/lone_product.hpp"
#include "ridgeline/backends/host/teams.hpp"
#include "ridgeline/kernels/tuning/tuning.hpp"

namespace ridgeline {

/// Specialised for each execution space; HostTraits documents the members.
template <class Space>
struct Traits {
  static_assert(sizeof(Space) == 0, "Ridgeline runs on Kokkos::Serial, OpenMP and Cuda");
};

struct HostTraits {
  template <class T>
  using Pack = VectorPack<T>;

  /// Shapes of matrix products: in the operands' own precision, and by splitting FP32 into TF32.
  template <class T>
  using ProductShapes =
      std::conditional_t<host_vector_registers == 32,
                         ShapeList<HostProduct<T, 8, 3, 384, 1920 / sizeof(T), 8>,
                                   HostProduct<T, 6, 4, 384, 2048 / sizeof(T), 4>>,
                         ShapeList<HostProduct<T, 6, 2, 256, 1024 / sizeof(T), 0>,
                                   HostProduct<T, 6, 2, 384, 640 / sizeof(T), 0>>>;
  using SplitProductShapes = ShapeList<>;

  /// Shapes of plane queues, for stencils that fuse several steps. The larger ones spill from L2,
  /// which costs more on the AVX-512 Xeon that we measured than on the AVX2 EPYC.
  template <class T>
  using PlaneShapes =
      ShapeList<HostPlanes<T, 2048 / sizeof(T), 28, 4, 25>,
                HostPlanes<T, 2048 / sizeof(T), 48, 6, host_vector_bytes == 64 ? 40 : 28>,
                HostPlanes<T, 2048 / sizeof(T), 80, 6, host_vector_bytes == 64 ? 50 : 22>>;

  /// One work item of a streaming loop: so many packs along a row, rows and planes.
  static constexpr int item_packs = 1024;
  static constexpr int item_rows = 16;
  static constexpr int item_planes = 32;
  using ItemBounds = Kokkos::LaunchBounds<>;

  /// A row of C shared among vector lanes: threads a team, lanes a thread, columns a lane.
  static constexpr int strip_threads = 1;
  static constexpr int strip_lanes = 1;
  static constexpr int strip_columns = 512;

  /// Independent packs that keep the multiply-add units busy.
  static constexpr int multiply_add_chains = 12;
  /// Whether a loop over `bytes` should be repeated by each work item on its own part.
  template <class Space>
  static bool repeats_in_place(const Space& /*space*/, std::size_t /*bytes*/) {
    return true;
  }

  /// A launch's fixed cost, in one processor's multiply-adds and in its cell copies.
  static constexpr double launch_multiply_adds = 1e5;
  static constexpr double launch_cell_copies = 4e3;
  /// Writing one partial sum to memory and reading it back, in multiply-adds.
  static constexpr double partial_sum_cost = 60;
  /// Threads that a processor needs before it runs at its full rate.
  static constexpr int saturating_threads = 1;
  /// Outputs larger than this many bytes are stored past the caches.
  static constexpr Index streaming_bytes = Index{48} << 20;

  /// Runs `kernel(team)` for `teams` teams of a shape, each with `bytes` of scratch.
  template <class Shape, class Space, class Kernel>
  static void launch_teams(const char* label, const Space& space, int teams, std::size_t bytes,
                           const Kernel& kernel) {
    host::launch_lone_teams(label, space, teams, bytes, kernel);
  }

  template <class T>
  RIDGELINE_INLINE static T* scratch(const host::LoneTeam& team, std::size_t /*elements*/) {
    return static_cast<T*>(team.scratch);
  }

  /// The system's own copy, a share for each processor.
  template <class Space>
  static void library_copy(const Space& space, void* target, const void* source,
                           std::size_t bytes) {
    const int shares = Traits<Space>::processors(space);
    const auto share = round_up<std::size_t>(ceil_div<std::size_t>(bytes, shares), 64);
    Kokkos::parallel_for(
        "ridgeline::library_copy", Kokkos::RangePolicy<Space>(space, 0, shares).set_chunk_size(1),
        [=](std::size_t part) {
          const std::size_t begin = lesser(bytes, part * share);
          std::memcpy(static_cast<char*>(target) + begin, static_cast<const char*>(source) + begin,
                      lesser(share, bytes - begin));
        });
  }

  /// Waits until the team has finished with scratch, and all but the newest `Pending` panels that
  /// it asked for have arrived there. A team of one has nothing to wait for.
  template <int Pending>
  RIDGELINE_INLINE static void await_panels() {}
};

inline int league_size(Index teams) {
  if (teams > INT32_MAX) {
    throw std::invalid_argument("the problem needs " + std::to_string(teams) +
                                " teams; a launch takes at most 2147483647");
  }
  return static_cast<int>(teams);
}

}  // namespace ridgeline
