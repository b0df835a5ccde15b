// df/dt = div(kappa grad f) + s on a 3D grid, by forward Euler. For a constant kappa:
//
//   for each step, for each cell:
//     f' = f + dt s + sum over axes d of r_d (f_before + f_after - 2 f)
//
// with r_d = kappa dt / h_d^2. Walls are insulated unless a Medium says otherwise. A cell and a
// step count as 13 operations and two words. Any layout serves; the contiguous axis becomes x.
#pragma once

#include <algorithm>
#include <array>

#include "ridgeline/kernels/common/operands.hpp"
#include "ridgeline/kernels/diffusion/heat.hpp"

namespace ridgeline {

/// What a heat problem may have beyond DiffusionParameters. A view that is not empty has the
/// field's extents, and takes the place of the constant.
template <class View>
struct Medium {
  Walls walls{};
  double source = 0;
  View kappas{}, sources{};
};

namespace detail {
inline namespace RIDGELINE_ISA {

template <class View>
bool is_given(const View& view) {
  return view.data() != nullptr && view.size() > 0;
}

/// The largest of the kappas' bits. Those order as the values do, and put any that is negative or
/// not finite last, whatever the compiler's flags.
template <class View>
struct LargestKappa {
  using T = typename View::non_const_value_type;
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Bits sign = Bits{1} << (8 * sizeof(T) - 1);
  static constexpr Bits infinity = sign - (Bits{1} << (std::numeric_limits<T>::digits - 1));

  View kappas;

  KOKKOS_FUNCTION void operator()(Index cell, Bits& largest) const {
    const auto second = static_cast<Index>(kappas.extent(1)),
               third = static_cast<Index>(kappas.extent(2));
    const auto bits =
        same_bits<Bits>(kappas(cell / third / second, cell / third % second, cell % third));
    if (bits != sign) largest = greater(largest, bits);  // which is minus zero
  }
};

template <class Space, class View>
double largest_kappa(const Space& space, const View& kappas) {
  using Kernel = LargestKappa<View>;
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;
  const char* const label = "ridgeline::diffusion::largest_kappa";
  typename Kernel::Bits largest = 0;
  const LaunchGuard<Space> guard(space, false);
  check_launch(label, space, [&] {
    Kokkos::parallel_reduce(label, Policy(space, 0, static_cast<Index>(kappas.size())),
                            Kernel{kappas}, Kokkos::Max<typename Kernel::Bits>(largest));
  });
  if (largest >= Kernel::infinity)
    reject_diffusion("the field of kappa holds a value that is negative or not finite");
  return same_bits<typename Kernel::T>(largest);
}

template <class In, class Out, class View>
void check_fields(const In& in, const Out& out, const Medium<View>& medium) {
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
  for (const View* view : {&medium.kappas, &medium.sources}) {
    const char* const name = view == &medium.kappas ? "the field of kappa" : "the field of sources";
    if (!is_given(*view)) continue;
    if (lattice_of(*view).extents != to.extents)
      reject_diffusion(name, " is ", extents_text(*view), "; it must be ", extents_text(out),
                       ", as the output is");
    if (share_elements(*view, out)) reject_diffusion(name, " overlaps the output");
  }
  if (!is_finite(medium.source))
    reject_diffusion("the source is ", medium.source, "; it must be finite");
  check_walls(medium.walls, 1, "diffusion");
}

/// A view's axes as z, y and x: by stride, with axes of one cell first.
inline std::array<int, 3> axes_by_stride(const Lattice& view) {
  std::array<int, 3> axes{0, 1, 2};
  std::stable_sort(axes.begin(), axes.end(), [&](int a, int b) {
    return std::pair(view.extents[a] == 1, view.strides[a]) >
           std::pair(view.extents[b] == 1, view.strides[b]);
  });
  return axes;
}

/// The arguments have been checked, and are not empty. With a field of kappa, `parameters` has its
/// largest value.
template <class Backend, class Needs = Everything, class Space, class In, class Out, class View>
Mapping diffuse_views(const Space& space, const In& in, const Out& out,
                      const DiffusionParameters& parameters, const Medium<View>& medium,
                      Index steps, const DiffusionOptions& options, Workspace<Space>& workspace) {
  using T = typename Out::value_type;
  const Lattice to = lattice_of(out);
  std::array<int, 3> axes = axes_by_stride(to);
  if (is_fusing(options.variant) && options.shape.empty())
    axes = with_long_rows(axes, to.extents, steps);
  const auto extent = [&](int axis) { return static_cast<int>(to.extents[axes[axis]]); };
  const GridExtents n{extent(2), extent(1), extent(0)};
  Heat<T> heat{{}, {}, n, parameters, {}, medium.source};
  for (int axis = 0; axis < 3; ++axis) {
    heat.parameters.spacing[axis] = parameters.spacing[axes[axis]];
    heat.walls.low[axis] = medium.walls.low[axes[axis]];
    heat.walls.high[axis] = medium.walls.high[axes[axis]];
  }

  // A view whose x is not contiguous goes through a dense copy.
  std::array<Workspace<Space>, 3> copies;
  const auto x_stride = [&](const auto& view) {
    return n.x == 1 ? 1 : static_cast<Index>(view.stride(axes[2]));
  };
  const auto grid = [&](const auto& view) {
    return PitchedGrid<std::remove_pointer_t<decltype(view.data())>>{
        view.data(), static_cast<Index>(view.stride(axes[1])),
        static_cast<Index>(view.stride(axes[0]))};
  };
  const auto dense = [&](const auto& view, Workspace<Space>& room) {
    const PitchedGrid<T> target = dense_grid(room.template borrow<T>(space, n.cells()), n);
    copy_grid(space, CopyGrid<T>{grid(view).read_only(), target, n, x_stride(view)});
    return target;
  };
  const auto input = [&](const View& view, int copy) {
    return !is_given(view)       ? PitchedGrid<const T>{}
           : x_stride(view) == 1 ? grid(view).read_only()
                                 : dense(view, copies.at(copy)).read_only();
  };
  const bool is_direct = x_stride(in) == 1 && x_stride(out) == 1;
  // An output without gaps can hold that copy itself, by way of the workspace.
  const bool holds_copy = !is_direct && to.last() - to.first + 1 == n.cells();
  heat.out = is_direct ? grid(out) : dense(in, holds_copy ? workspace : copies[0]);
  const auto move_to = [&](T* memory) {
    const PitchedGrid<T> target = dense_grid(memory, n);
    copy_grid(space, CopyGrid<T>{heat.out.read_only(), target, n});
    heat.out = target;
  };
  if (holds_copy) move_to(out.data());
  heat.in = is_direct ? grid(in).read_only() : heat.out.read_only();
  heat.kappas = input(medium.kappas, 1);
  heat.sources = input(medium.sources, 2);

  auto* solve = solve_heat<Backend, Needs, T>;
  if constexpr (Needs::other_variants) {
    if (options.variant == DiffusionVariant::generic)
      solve = solve_heat<GenericTraits<Space>, Needs, T>;
  }
  Mapping mapping = solve(space, heat, steps, options, workspace);
  if (holds_copy) move_to(workspace.template borrow<T>(space, n.cells()));
  if (!is_direct)
    copy_grid(space, CopyGrid<T>{heat.out.read_only(), grid(out), n, 1, x_stride(out)});
  for (Workspace<Space>& copy : copies) copy.release(space);
  return mapping;
}

template <class Backend, class Needs = Everything, class Space, class In, class Out, class View>
Mapping diffusion_on(const Space& space, const In& in, const Out& out,
                     DiffusionParameters parameters, const Medium<View>& medium, Index steps,
                     const DiffusionOptions& options, Workspace<Space>& workspace) {
  using T = typename Out::value_type;
  require_view<Space, 3, T, In>();
  require_view<Space, 3, T, Out>();
  require_view<Space, 3, T, View>();
  require_backend<Backend, Space, T>();
  check_fields(in, out, medium);
  if constexpr (Needs::medium) {
    if (is_given(medium.kappas)) parameters.kappa = largest_kappa(space, medium.kappas);
  }
  check_diffusion(parameters, lattice_of(out).extents, steps);
  if (out.size() == 0) return {};
  // Zero times an infinity would spread NaN.
  if (parameters.dt == 0 ||
      (parameters.kappa == 0 && medium.source == 0 && !is_given(medium.sources)))
    steps = 0;
  return diffuse_views<Backend, Needs>(space, in, out, parameters, medium, steps, options,
                                       workspace);
}

/// With a workspace of its own.
template <class Needs, class Space, class In, class Out, class View>
Mapping diffusion_and_wait(const Space& space, const In& in, const Out& out,
                           const DiffusionParameters& parameters, const Medium<View>& medium,
                           Index steps, const DiffusionOptions& options = {}) {
  Workspace<Space> workspace;
  Mapping mapping = diffusion_on<Traits<Space>, Needs>(space, in, out, parameters, medium, steps,
                                                       options, workspace);
  workspace.release(space);
  return mapping;
}

}  // namespace RIDGELINE_ISA
}  // namespace detail

inline namespace RIDGELINE_ISA {

/// The compiled tile shapes of a variant; none for those that take one step at a time.
template <class Space, class T>
std::vector<std::string> diffusion_shapes(DiffusionVariant variant = DiffusionVariant::tuned) {
  if (variant == DiffusionVariant::tuned) return detail::DiffusionShapes<Traits<Space>, T>::names();
  if (variant == DiffusionVariant::generic)
    return detail::DiffusionShapes<GenericTraits<Space>, T>::names();
  return {};
}

/// Queues `steps` steps from `in` to `out`, which may be the same view but must not overlap
/// otherwise. Throws std::invalid_argument for mismatched views or an unstable time step. With a
/// field of kappa, it first waits for a check of that.
template <class Space, class In, class Out, class View>
Mapping diffusion(const Space& space, const In& in, const Out& out,
                  const DiffusionParameters& parameters, const Medium<View>& medium, Index steps,
                  const DiffusionOptions& options, Workspace<Space>& workspace) {
  return detail::diffusion_on<Traits<Space>>(space, in, out, parameters, medium, steps, options,
                                             workspace);
}

/// The same with a workspace of its own, for which it waits if the steps take more than one pass.
template <class Space, class In, class Out, class View>
Mapping diffusion(const Space& space, const In& in, const Out& out,
                  const DiffusionParameters& parameters, const Medium<View>& medium, Index steps,
                  const DiffusionOptions& options) {
  return detail::diffusion_and_wait<detail::Everything>(space, in, out, parameters, medium, steps,
                                                        options);
}

/// The same without options, which compiles only `tuned`.
template <class Space, class In, class Out, class View>
Mapping diffusion(const Space& space, const In& in, const Out& out,
                  const DiffusionParameters& parameters, const Medium<View>& medium, Index steps) {
  return detail::diffusion_and_wait<detail::OnlyTuned>(space, in, out, parameters, medium, steps);
}

/// All three again, between insulated walls and without a source.
template <class Space, class In, class Out>
Mapping diffusion(const Space& space, const In& in, const Out& out,
                  const DiffusionParameters& parameters, Index steps,
                  const DiffusionOptions& options, Workspace<Space>& workspace) {
  return diffusion(space, in, out, parameters, Medium<Out>{}, steps, options, workspace);
}

template <class Space, class In, class Out>
Mapping diffusion(const Space& space, const In& in, const Out& out,
                  const DiffusionParameters& parameters, Index steps,
                  const DiffusionOptions& options) {
  return diffusion(space, in, out, parameters, Medium<Out>{}, steps, options);
}

template <class Space, class In, class Out>
Mapping diffusion(const Space& space, const In& in, const Out& out,
                  const DiffusionParameters& parameters, Index steps) {
  using Needs = detail::NoMedium<detail::OnlyTuned>;
  return detail::diffusion_and_wait<Needs>(space, in, out, parameters, Medium<Out>{}, steps);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
