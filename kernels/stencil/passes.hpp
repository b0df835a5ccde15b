// Takes a field through all of its steps, in passes that alternate between two grids.
#pragma once

#include <string>

#include "ridgeline/kernels/common/workspace.hpp"
#include "ridgeline/kernels/stencil/fused.hpp"
#include "ridgeline/kernels/stencil/naive.hpp"
#include "ridgeline/kernels/stencil/single_step.hpp"

namespace ridgeline {

/// `generic` is the algorithm of `tuned` on the generic back end: Kokkos's API alone.
enum class DiffusionVariant { naive, single_step, tuned, generic };

struct DiffusionOptions {
  DiffusionVariant variant = DiffusionVariant::tuned;
  std::string shape{};     ///< One of diffusion_shapes(); empty picks by the grid's shape.
  bool use_tuning = true;  ///< Whether a shape that `ridgeline tune` saved is picked first.
};

namespace detail {

template <class T>
PitchedGrid<T> dense_grid(T* data, const GridExtents& n) {
  return {data, n.x, Index{n.x} * n.y};
}

/// Calls `pass(operands, steps)` until `steps` are done, at most `levels` at a time, so that the
/// last pass lands in whole.out. The input is written only if it is the output too.
template <class Space, class T, class Pass>
void alternate(const Space& space, const StepOperands<T>& whole, Index steps, int levels,
               Workspace<Space>& workspace, const Pass& pass) {
  auto passes = ceil_div<Index>(steps, levels);
  // In place, an even number of passes comes home. A pass of no steps is a copy.
  if (whole.in.data == whole.out.data) passes += passes % 2;
  const PitchedGrid<T> spare =
      dense_grid(passes > 1 ? workspace.template borrow<T>(space, whole.extents.cells()) : nullptr,
                 whole.extents);
  StepOperands<T> step = whole;
  for (Index left = passes; left > 0; --left) {
    const auto count = static_cast<int>(ceil_div(steps, left));
    step.out = left % 2 == 1 ? whole.out : spare;
    pass(step, count);
    step.in = step.out.read_only();
    steps -= count;
  }
}

template <class T>
struct CopyGrid {
  StepOperands<T> step;
  Index in_stride, out_stride;  // along x

  KOKKOS_FUNCTION void operator()(Index cell) const {
    const GridExtents n = step.extents;
    const Index x = cell % n.x;
    const Index y = cell / n.x % n.y;
    const Index z = cell / n.x / n.y;
    step.out.row(z, y)[x * out_stride] = step.in.row(z, y)[x * in_stride];
  }
};

template <class Space, class T>
void copy_grid(const Space& space, const StepOperands<T>& step, Index in_stride = 1,
               Index out_stride = 1) {
  launch("ridgeline::diffusion::copy", space,
         Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(space, 0, step.extents.cells()),
         CopyGrid<T>{step, in_stride, out_stride});
}

template <class Backend, class T>
FusedPlan best_plan(const typename Backend::Space& space, const GridExtents& n,
                    const Window& window, Index steps, const ShapeWish& wish) {
  using Shapes = typename Backend::template PlaneShapes<T>;
  const int preferred = preferred_shape<Shapes, T>(space, wish, "diffusion", {n.x, n.y, n.z});
  return cheapest_plan<Shapes, FusedPlan>(preferred, [&](auto shape) {
    return plan_fused<Backend, decltype(shape)>(n, window, steps, Backend::processors(space));
  });
}

/// Calls `act(Shape{})` with the plan's shape, and says how that maps the work.
template <class Backend, class T, class Act>
Mapping with_shape(const FusedPlan& plan, const Act& act) {
  Mapping mapping{"", "", 1, plan.levels};
  Backend::template PlaneShapes<T>::for_each([&](auto shape, int position) {
    if (position != plan.shape) return;
    mapping.shape = decltype(shape)::name();
    mapping.primitives = decltype(shape)::primitives();
    act(shape);
  });
  return mapping;
}

/// One fused pass over a window of a larger field's block. Its cells are right if they lie `steps`
/// cells or more from every edge of the block that is not a wall. `steps` must be at most the
/// `fused_steps` that it returns; with no grids it returns that and does no more.
template <class Backend, class T>
Mapping run_window(const typename Backend::Space& space, const StepOperands<T>& step,
                   const Window& window, int steps, const std::string& shape) {
  const FusedPlan plan =
      best_plan<Backend, T>(space, step.extents, window, steps, {"tuned", shape, true});
  return with_shape<Backend, T>(plan, [&](auto chosen) {
    if (step.out.data != nullptr) fused_pass<Backend, decltype(chosen)>(space, step, plan, steps);
  });
}

/// The grid must not be empty.
template <class Backend, class T>
Mapping run_passes(const typename Backend::Space& space, const StepOperands<T>& whole, Index steps,
                   const DiffusionOptions& options, Workspace<typename Backend::Space>& workspace) {
  const GridExtents& n = whole.extents;
  const auto unfused = [&](const StepOperands<T>& step, int count) {
    if (count == 0) return copy_grid(space, step);
    if (options.variant == DiffusionVariant::naive) return naive_step(space, step);
    single_step<Backend>(space, step);
  };
  if (steps == 0) {
    if (whole.in.data != whole.out.data) copy_grid(space, whole);
    return {};
  }

  const bool is_generic = options.variant == DiffusionVariant::generic;
  const bool fuses = is_generic || options.variant == DiffusionVariant::tuned;
  if (fuses) {
    const ShapeWish wish{is_generic ? "generic" : "tuned", options.shape, options.use_tuning};
    const int processors = Backend::processors(space);
    const FusedPlan plan = best_plan<Backend, T>(space, n, {0, n.y, 0, n.z}, steps, wish);
    // Flat grids and lone steps are mostly halo to a tile, and go faster unfused.
    if (!options.shape.empty() ||
        plan.cost < static_cast<double>(steps) * single_step_cost<Backend>(n, processors)) {
      return with_shape<Backend, T>(plan, [&](auto shape) {
        using Shape = decltype(shape);
        alternate(space, whole, steps, plan.levels, workspace, [&](const auto& step, int count) {
          count == 0 ? copy_grid(space, step)
                     : fused_pass<Backend, Shape>(space, step, plan, count);
        });
      });
    }
  }
  alternate(space, whole, steps, 1, workspace, unfused);
  return {fuses ? "unfused" : "", ""};
}

}  // namespace detail
}  // namespace ridgeline
