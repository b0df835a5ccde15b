// The generic back end: Kokkos's own API and plain C++, for any execution space. It is what a space
// gets that has no back end of its own, and what the others start from. backends/contract.hpp
// explains the members.
#pragma once

#include <cstdint>
#include <string>

#include "ridgeline/backends/common/launch.hpp"
#include "ridgeline/backends/common/shape_list.hpp"
#include "ridgeline/backends/generic/cpu_planes.hpp"
#include "ridgeline/backends/generic/cpu_product.hpp"
#include "ridgeline/backends/generic/direct_product.hpp"
#include "ridgeline/backends/generic/team_planes.hpp"
#include "ridgeline/backends/generic/team_product.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// Sizes for a few fast threads with large caches: a CPU.
struct NarrowSizes {
  template <class T>
  using Pack = LoopPack<T>;

  // Direct: pack, threads, tile rows and packs, side.
  // Staged: pack, tile rows and packs, depth, columns a sweep, steps of prefetch.
  template <class T>
  using ProductShapes =
      ShapeList<DirectProduct<Pack<T>, 1, 4, 2, 12>,
                CpuProduct<Pack<T>, 6, host_vector_registers / 8, 256, 1024 / sizeof(T), 0>>;
  // Pack, tile height, levels, cost.
  template <class T, class Form>
  using PlaneShapes = ShapeList<CpuTiles<Pack<T>, 28, 4, 25>>;
  template <class T, class Form>
  using LineShapes = ShapeList<CpuTiles<Pack<T>, 1, 8, 20>>;
  template <class T, class Form>
  using SingleStepShapes = ShapeList<CpuSingleStep<Pack<T>, Form>>;
  template <class T, class Form>
  using SchemeShape = CpuSchemePlanes<Pack<T>>;

  using ItemBounds = Kokkos::LaunchBounds<>;

  static constexpr int strip_threads = 1;
  static constexpr int strip_lanes = 1;
  static constexpr int strip_columns = 512;

  static constexpr double launch_multiply_adds = 1e5;
  static constexpr double launch_cell_copies = 4e3;
  static constexpr int saturating_threads = 1;
  static constexpr int resident_threads = 1;
  static constexpr int multiply_add_chains = 12;
  static constexpr int scratch_level = 1;
};

/// Sizes for thousands of slow threads that share a little fast memory: a GPU.
struct WideSizes {
  template <class T>
  using Pack = WordPack<T>;

  // Pack, threads, tile rows and packs, side.
  template <class T>
  using Direct = DirectProduct<Pack<T>, 256, 4, 1, 4>;
  // Copies, tile, block rows, columns and depth, stages, teams a processor, cost.
  template <class T>
  using ProductShapes = std::conditional_t<
      std::is_same_v<T, float>,
      ShapeList<Direct<T>,
                TeamProduct<RegisterCopies, ScalarTile<float, 8, 8>, 64, 128, 16, 2, 3, 100>,
                TeamProduct<RegisterCopies, ScalarTile<float, 4, 4>, 32, 64, 16, 2, 4, 157>>,
      ShapeList<Direct<T>,
                TeamProduct<RegisterCopies, ScalarTile<double, 8, 4>, 64, 64, 8, 2, 2, 100>>>;
  template <class T, class Form>
  using PlaneShapes = TeamShapes<ScratchSides, Pack<T>, FusedTile<T, Form, 16, 8>>;
  template <class T, class Form>
  using LineShapes = TeamShapes<ScratchSides, Pack<T>, FusedLine<T, Form, 64>>;
  template <class T, class Form>
  using SingleStepShapes = TeamShapes<ScratchSides, Pack<T>, SingleStepTile<T, Form, 64>>;
  template <class T, class Form>
  using SchemeShape = TeamPlanes<ScratchSides, Pack<T>, SchemeTile<T, Form, 64>>;

  using ItemBounds = Kokkos::LaunchBounds<256, 1>;

  static constexpr int strip_threads = 8;
  static constexpr int strip_lanes = 32;
  static constexpr int strip_columns = 4;

  static constexpr double launch_multiply_adds = 6e5;
  static constexpr double launch_cell_copies = 8e3;
  static constexpr int saturating_threads = 256;
  static constexpr int resident_threads = 2048;
  static constexpr int multiply_add_chains = 4;
  static constexpr int scratch_level = 0;
};

/// Leaves a thread as many registers as let a shape's teams share a processor. They are named as
/// one large team, since Kokkos refuses to launch where fewer teams fit than the second bound says.
template <class Shape>
using TeamBounds = Kokkos::LaunchBounds<Shape::threads * Shape::teams_per_processor, 1>;

template <class ExecutionSpace>
struct GenericTraits : std::conditional_t<is_host_space<ExecutionSpace>, NarrowSizes, WideSizes> {
  using Space = ExecutionSpace;
  using SplitProductShapes = ShapeList<>;
  using HalfProductShapes = ShapeList<>;

  static constexpr double partial_sum_cost = 60;
  static constexpr Index streaming_bytes = Index{48} << 20;
  static constexpr std::size_t scratch_alignment = 128;

  static constexpr const char* name = "generic";

  static int processors(const Space& space) {
    return greater(1, static_cast<int>(space.concurrency()) / GenericTraits::resident_threads);
  }
  static int resident_teams(const Space& /*space*/, int threads, std::size_t /*bytes*/) {
    return GenericTraits::resident_threads / threads;
  }
  RIDGELINE_SHARED static std::string device_key(const Space& space) {
    return Space::name() + std::string(", threads ") + std::to_string(space.concurrency());
  }

  template <class Shape, class Kernel>
  static void launch_teams(const char* label, const Space& space, int teams, std::size_t bytes,
                           const Kernel& kernel) {
    // Without the hint, CUDA's Kokkos passes a kernel of over 512 bytes through constant memory,
    // and waits for the launch before.
    using InArguments = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;
    Kokkos::TeamPolicy<Space, TeamBounds<Shape>, InArguments> policy(space, teams, Shape::threads);
    policy.set_scratch_size(GenericTraits::scratch_level,
                            Kokkos::PerTeam(static_cast<int>(bytes + scratch_alignment)));
    if constexpr (is_host_space<Space>) policy.set_chunk_size(1);
    launch(label, space, policy, kernel);
  }

  // The pointer never passes through an integer, and is never null, so that a GPU's compiler can
  // still tell which memory it is in.
  template <class T, class Team>
  RIDGELINE_INLINE static T* scratch(const Team& team, std::size_t elements) {
    auto* const bytes =
        static_cast<char*>(team.team_scratch(int{GenericTraits::scratch_level})
                               .get_shmem(elements * sizeof(T) + scratch_alignment));
    if (bytes == nullptr) RIDGELINE_ABORT("ridgeline: the team has less scratch than it asked for");
    return reinterpret_cast<T*>(bytes +
                                -reinterpret_cast<std::uintptr_t>(bytes) % scratch_alignment);
  }

  template <class Team>
  RIDGELINE_INLINE static void barrier(const Team& team) {
    team.team_barrier();
  }

  static void library_copy(const Space& space, void* target, const void* source,
                           std::size_t bytes) {
    using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
    Kokkos::deep_copy(
        space, Kokkos::View<char*, Space, Unmanaged>(static_cast<char*>(target), bytes),
        Kokkos::View<const char*, Space, Unmanaged>(static_cast<const char*>(source), bytes));
  }

  static bool repeats_in_place(const Space& /*space*/, std::size_t /*bytes*/) {
    return is_host_space<Space>;
  }
};

/// A space's own back end specialises this.
template <class Space>
struct Traits : GenericTraits<Space> {};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
