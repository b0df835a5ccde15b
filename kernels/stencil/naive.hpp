// One step, one cell an iteration, in the order of the layout.
#pragma once

#include "ridgeline/kernels/diffusion/stencil.hpp"

namespace ridgeline::detail {

template <class T, bool Uniform>
struct NaiveStep {
  StepOperands<T> step;
  KOKKOS_FUNCTION void operator()(int x, int y, int z) const { step_cell<Uniform>(step, x, y, z); }
};

template <class Space, class T>
void naive_step(const Space& space, const StepOperands<T>& step) {
  // x comes first and runs fastest, which is the order that every back end can map to its layout.
  using Order = Kokkos::Rank<3, Kokkos::Iterate::Left, Kokkos::Iterate::Left>;
  const GridExtents& n = step.extents;
  const Kokkos::MDRangePolicy<Space, Order, Kokkos::IndexType<int>> policy(
      space, {0, 0, 0}, {n.x, n.y, n.z},
      {Traits<Space>::strip_lanes * Traits<Space>::strip_columns, 2, 1});
  if (step.rates.uniform()) {
    launch("ridgeline::diffusion::naive", space, policy, NaiveStep<T, true>{step});
  } else {
    launch("ridgeline::diffusion::naive", space, policy, NaiveStep<T, false>{step});
  }
}

}  // namespace ridgeline::detail
