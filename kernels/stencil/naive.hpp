// One step, one cell an iteration, in the order of the layout. It alone takes a grid that is
// smaller than the radius, where a neighbour lies beyond several walls.
#pragma once

#include "ridgeline/kernels/stencil/step.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// `IsPlain`: radius 1, between insulated walls. That is the loop of the textbooks, and the
/// baseline of other variants, so it must not carry the code for other walls.
template <class Step, bool IsPlain>
struct NaiveStep {
  using T = typename Step::Scalar;
  using Rule = typename Step::Rule;
  using One = ArrayPack<T, 1>;

  Step step;

  /// Moves `index` into the grid. The value where it was is `sign` times the one there, and `base`.
  template <class Walls>
  RIDGELINE_INLINE static void follow(const Walls& walls, int argument, int& index, T& sign,
                                      T& base) {
    while (index < 0 || index >= walls.extent) {
      const bool is_low = index < 0;
      if (argument < Rule::fields && (is_low ? walls.fixed[0] : walls.fixed[1])) {
        base += sign * (is_low ? walls.twice[0][argument] : walls.twice[1][argument]);
        sign = -sign;
      }
      index = walls.periodic ? index + (is_low ? walls.extent : -walls.extent)
                             : (is_low ? -1 : 2 * walls.extent - 1) - index;
    }
  }

  RIDGELINE_FLAT void operator()(int x, int y, int z) const {
    const auto is_inner = [](int index, int extent, bool exists) {
      return !exists || (index >= Rule::radius && index + Rule::radius < extent);
    };
    if (IsPlain ||
        (is_inner(x, step.x.extent, true) && is_inner(y, step.y.extent, Rule::axes == 3) &&
         is_inner(z, step.z.extent, Rule::axes > 1))) {
      update(x, y, z, [&](int argument, int dx, int dy, int dz) {
        const auto move = [](int index, int offset, int extent, Index pitch) {
          const bool stays = (offset < 0 && index == 0) || (offset > 0 && index + 1 == extent);
          return IsPlain && stays ? 0 : offset * pitch;
        };
        const PitchedGrid<const T>& grid = step.in[argument];
        const T* const cell = grid.row(z, y) + x;
        return One{
            {cell[move(x, dx, step.x.extent, 1) + move(y, dy, step.y.extent, grid.row_pitch) +
                  move(z, dz, step.z.extent, grid.plane_pitch)]}};
      });
      return;
    }
    update(x, y, z, [&](int argument, int dx, int dy, int dz) {
      int i = x + dx, j = y + dy, k = z + dz;
      T sign = 1, base = 0;
      if (dz != 0) follow(step.z, argument, k, sign, base);
      if (dy != 0) follow(step.y, argument, j, sign, base);
      if (dx != 0) follow(step.x, argument, i, sign, base);
      return One{{sign * step.in[argument].row(k, j)[i] + base}};
    });
  }

  template <class Read>
  RIDGELINE_INLINE void update(int x, int y, int z, const Read& read) const {
    const auto next = step.rule.template apply<One>(read);
    RIDGELINE_UNROLL
    for (int field = 0; field < Rule::fields; ++field)
      step.out[field].row(z, y)[x] = next.of[field].pack()[0];
  }
};

template <class Space, class Step>
void naive_step(const Space& space, const Step& step, const Window& window) {
  // x comes first and runs fastest, which is the order that every back end can map to its layout.
  using Order = Kokkos::Rank<3, Kokkos::Iterate::Left, Kokkos::Iterate::Left>;
  const bool is_flat = step.y.extent == 1;
  const Kokkos::MDRangePolicy<Space, Order, Kokkos::IndexType<int>> policy(
      space, {0, 0, window.z_first}, {step.x.extent, step.y.extent, window.z_last},
      {Traits<Space>::strip_lanes * Traits<Space>::strip_columns, is_flat ? 1 : 2,
       is_flat ? 2 : 1});
  if constexpr (Step::Rule::radius == 1) {
    const auto is_insulated = [](const auto& walls) {
      return !walls.periodic && !walls.has_fixed();
    };
    if (is_insulated(step.x) && is_insulated(step.y) && is_insulated(step.z))
      return launch(Step::Rule::labels.naive, space, policy, NaiveStep<Step, true>{step});
  }
  launch(Step::Rule::labels.naive, space, policy, NaiveStep<Step, false>{step});
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
