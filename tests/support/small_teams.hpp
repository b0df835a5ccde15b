// A back end that gives a CPU the GPU's strategy: teams of eight threads with barriers and shared
// scratch, resident tiles, patches in registers and aligned packs.
#pragma once

#include "ridgeline/backends/traits.hpp"

namespace ridgeline::test {

template <class Space>
struct SmallTeams : GenericTraits<Space> {
  template <class T>
  using Pack = WordPack<T>;
  template <class T>
  using ProductShapes =
      ShapeList<DirectProduct<Pack<T>, 8, 4, 1, 4>,
                TeamProduct<RegisterCopies, ScalarTile<T, 4, 8, 2, 2>, 16, 16, 4, 2, 1, 100>>;
  template <class T, int Fields = 1>
  using PlaneShapes = ShapeList<TeamPlanes<ScratchSides, Pack<T>, 4, 2, 6, 2, 1, 15>>;
  template <class T, int Fields = 1>
  using LineShapes = ShapeList<TeamPlanes<ScratchSides, Pack<T>, 8, 1, 1, 2, 1, 15>>;
  static constexpr int item_rows = 2, item_planes = 2;
};

#if defined(KOKKOS_ENABLE_OPENMP) && !defined(RIDGELINE_GPU_COMPILER)
template <class Space>
inline constexpr bool has_small_teams = std::is_same_v<Space, Kokkos::OpenMP>;
#else
template <class Space>
inline constexpr bool has_small_teams = false;
#endif

}  // namespace ridgeline::test
