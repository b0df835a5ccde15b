// A back end that gives a CPU the GPU's strategy: teams of eight threads with barriers and shared
// scratch, resident tiles, patches in registers and aligned packs.
#pragma once

#include "ridgeline/kernels/diffusion/heat.hpp"

namespace ridgeline::test {

/// Its patches are large, so that a tile of so few keeps some cells.
template <class T, class Form, int Levels>
struct SmallTile : PatchSizes<T, Form> {
  static constexpr int lanes = Form::axes == 3 ? 4 : 8, bands = 8 / lanes, teams = 1;
  static constexpr int columns = 8, rows = Form::axes == 3 ? 6 : 1, levels = Levels;
  static constexpr int registers = 1 << 16;
  static constexpr bool may_pay = true;
};

/// For up to three steps of a scheme, and wide enough for two at any radius.
template <class T, class Form>
struct SmallSchemeTile : SmallTile<T, Form, greater(Form::stages, lesser(3 * Form::stages, 8))> {
  static constexpr int columns = Form::radius > 3 ? 16 : 8;
};

template <class Space>
struct SmallTeams : GenericTraits<Space> {
  template <class T>
  using Pack = WordPack<T>;
  template <class T>
  using ProductShapes =
      ShapeList<DirectProduct<Pack<T>, 8, 4, 1, 4>,
                TeamProduct<RegisterCopies, ScalarTile<T, 4, 8, 2, 2>, 16, 16, 4, 2, 1, 100>>;
  template <class T, class Form>
  using PlaneShapes = TeamShapes<ScratchSides, Pack<T>, SmallTile<T, Form, 3>>;
  template <class T, class Form>
  using LineShapes = PlaneShapes<T, Form>;
  template <class T, class Form>
  using SingleStepShapes = TeamShapes<ScratchSides, Pack<T>, SmallTile<T, Form, 1>>;
  template <class T, class Form>
  using SchemeShape = TeamPlanes<ScratchSides, Pack<T>, SmallSchemeTile<T, Form>>;
};

#if defined(KOKKOS_ENABLE_OPENMP) && !defined(RIDGELINE_GPU_COMPILER)
#define RIDGELINE_HAS_SMALL_TEAMS
template <class Space>
inline constexpr bool has_small_teams = std::is_same_v<Space, Kokkos::OpenMP>;
#else
template <class Space>
inline constexpr bool has_small_teams = false;
#endif

}  // namespace ridgeline::test

#ifdef RIDGELINE_HAS_SMALL_TEAMS
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RIDGELINE_SMALL_TEAM_DIFFUSION(Prefix, T)                             \
  Prefix template Mapping                                                     \
  detail::solve_heat<test::SmallTeams<Kokkos::OpenMP>, detail::OnlyTuned, T>( \
      const Kokkos::OpenMP&, detail::Heat<T>, Index, const DiffusionOptions&, \
      Workspace<Kokkos::OpenMP>&);
// NOLINTEND(bugprone-macro-parentheses)
namespace ridgeline {
RIDGELINE_SMALL_TEAM_DIFFUSION(extern, float)
RIDGELINE_SMALL_TEAM_DIFFUSION(extern, double)
}  // namespace ridgeline
#endif
