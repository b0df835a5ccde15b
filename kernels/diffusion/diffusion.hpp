// df/dt = kappa (laplacian of f) on a 3D grid with zero-flux walls, by forward Euler.
//
//   for each step, for each cell:  f' = f + sum over axes d of r_d (f_before + f_after - 2 f)
//
// with r_d = kappa dt / h_d^2, and a neighbour outside the grid being the cell itself. A cell and a
// step count as 13 operations and two words. Any layout serves; the contiguous axis becomes x.
#pragma once

#include <algorithm>
#include <array>

#include "ridgeline/core/diffusion_parameters.hpp"
#include "ridgeline/kernels/common/operands.hpp"
#include "ridgeline/kernels/stencil/passes.hpp"

namespace ridgeline {

/// The compiled tile shapes of a variant; none for those that take one step at a time.
template <class Space, class T>
std::vector<std::string> diffusion_shapes(DiffusionVariant variant = DiffusionVariant::tuned) {
  if (variant == DiffusionVariant::tuned) return Traits<Space>::template PlaneShapes<T>::names();
  if (variant == DiffusionVariant::generic)
    return GenericTraits<Space>::template PlaneShapes<T>::names();
  return {};
}

namespace detail {

template <class Backend, class Space, class In, class Out>
Mapping diffusion_on(const Space& space, const In& in, const Out& out,
                     const DiffusionParameters& parameters, Index steps,
                     const DiffusionOptions& options, Workspace<Space>& workspace) {
  using T = typename Out::value_type;
  require_view<Space, 3, T, In>();
  require_view<Space, 3, T, Out>();
  require_backend<Backend, Space, T>();
  const Lattice from = lattice_of(in);
  const Lattice to = lattice_of(out);
  if (from.extents != to.extents) {
    reject_diffusion("the input is ", extents_text(in), " and the output is ", extents_text(out),
                     "; they must be the same");
  }
  if ((from.first != to.first || from.strides != to.strides) && share_elements(in, out)) {
    reject_diffusion("the input and the output (", extents_text(out),
                     ") partly overlap; pass one view as both, or separate ones");
  }
  if (overlaps_itself(to)) {
    reject_diffusion("the output (", extents_text(out),
                     ") has strides that make its cells share memory");
  }
  check_diffusion(parameters, to.extents, steps);
  if (out.size() == 0) return {};
  if (parameters.kappa * parameters.dt == 0)
    steps = 0;  // or zero times an infinity would spread NaN

  // The view's axes as x, y and z: by stride, with axes of one cell last.
  std::array<int, 3> axes{2, 1, 0};
  std::stable_sort(axes.begin(), axes.end(), [&](int a, int b) {
    return std::pair(to.extents[a] == 1, to.strides[a]) <
           std::pair(to.extents[b] == 1, to.strides[b]);
  });
  const auto [x, y, z] = axes;
  const auto rate = [&](int axis) {
    return static_cast<T>(rate_along(parameters, axis, to.extents[axis]));
  };
  const GridExtents n{static_cast<int>(to.extents[x]), static_cast<int>(to.extents[y]),
                      static_cast<int>(to.extents[z])};
  const Rates<T> rates{rate(x), rate(y), rate(z)};
  const PitchedGrid<const T> source{in.data(), from.strides[y], from.strides[z]};
  const PitchedGrid<T> target{out.data(), to.strides[y], to.strides[z]};
  const auto passes = options.variant == DiffusionVariant::generic
                          ? run_passes<GenericTraits<Space>, T>
                          : run_passes<Backend, T>;
  if (n.x == 1 || (from.strides[x] == 1 && to.strides[x] == 1)) {
    return passes(space, {source, target, n, rates}, steps, options, workspace);
  }

  // Without a contiguous axis in common, the steps run on a dense copy.
  Workspace<Space> copy;
  const auto dense = dense_grid(copy.template borrow<T>(space, n.cells()), n);
  const StepOperands<T> in_place{dense.read_only(), dense, n, rates};
  copy_grid<Space, T>(space, {source, dense, n, rates}, from.strides[x], 1);
  Mapping mapping = passes(space, in_place, steps, options, workspace);
  copy_grid<Space, T>(space, {dense.read_only(), target, n, rates}, 1, to.strides[x]);
  copy.release(space);
  return mapping;
}

}  // namespace detail

/// Queues `steps` steps from `in` to `out`, which may be the same view but must not overlap
/// otherwise. Throws std::invalid_argument for mismatched views or an unstable time step.
template <class Space, class In, class Out>
Mapping diffusion(const Space& space, const In& in, const Out& out,
                  const DiffusionParameters& parameters, Index steps,
                  const DiffusionOptions& options, Workspace<Space>& workspace) {
  return detail::diffusion_on<Traits<Space>>(space, in, out, parameters, steps, options, workspace);
}

/// The same with a workspace of its own, for which it waits if the steps take more than one pass.
template <class Space, class In, class Out>
Mapping diffusion(const Space& space, const In& in, const Out& out,
                  const DiffusionParameters& parameters, Index steps,
                  const DiffusionOptions& options = {}) {
  Workspace<Space> workspace;
  Mapping mapping = diffusion(space, in, out, parameters, steps, options, workspace);
  workspace.release(space);
  return mapping;
}

}  // namespace ridgeline
