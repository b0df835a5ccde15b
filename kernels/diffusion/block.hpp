// One pass over a part of a rank's block, whose halos hold its neighbours' cells.
#pragma once

#include "ridgeline/kernels/diffusion/heat.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Takes `steps` steps over the window. With no output, it only says how many it would rather take.
template <class Backend, class T>
Mapping heat_window(const typename Backend::Space& space, Heat<T> heat, Window window, int steps,
                    const std::string& shape, Workspace<typename Backend::Space>& workspace) {
  using Space = typename Backend::Space;
  DiffusionOptions options{DiffusionVariant::tuned, shape == unfused ? "" : shape};
  if (is_flat<Backend>(heat, options) && heat.n.y > 1) {
    heat.swap_y_and_z();
    window = {0, 1, window.y_first, window.y_last, window.sharers};
  }
  const auto take = [&](const auto& stencil, const StencilOptions& chosen, auto... inputs) {
    using Functor = std::decay_t<decltype(stencil)>;
    const auto along = [&](int axis, int extent) {
      return Axis<T, 1>(extent, heat.walls.low[axis], heat.walls.high[axis]);
    };
    const Step<T, Functor> step{
        stencil,   along(2, heat.n.x), along(1, heat.n.y), along(0, heat.n.z), {heat.in, inputs...},
        {heat.out}};
    const auto pipeline = Pipeline<Space, T, Functor>::template planned<Backend, OnlyTuned, false>(
        space, step, window, steps, chosen, true);
    if (heat.out.data != nullptr && pipeline.depth() >= steps) pipeline.pass(space, step, steps);
    return pipeline.mapping();
  };
  Mapping mapping = with_stencil<Backend, Everything>(space, heat, options, workspace, take);
  if (heat.out.data == nullptr || mapping.fused_steps >= steps) return mapping;

  // No tile fits this block, though one fits another rank's. It takes its steps whole, in a copy.
  const auto in_window = [&](auto grid) { return grid.data = grid.row(window.z_first, 0), grid; };
  const PitchedGrid<T> out = std::exchange(
      heat.out, dense_grid(workspace.template borrow<T>(space, heat.n.cells(), 1), heat.n));
  solve_heat<Backend, Everything>(space, heat, steps, options, workspace);
  copy_grid(space, CopyGrid<T>{in_window(heat.out.read_only()),
                               in_window(out),
                               {heat.n.x, heat.n.y, window.z_last - window.z_first}});
  return mapping;
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
