// Turns a heat problem on plain grids into the cheapest stencil that can solve it, and steps that.
#pragma once

#include "ridgeline/core/diffusion_parameters.hpp"
#include "ridgeline/kernels/diffusion/updates.hpp"
#include "ridgeline/kernels/stencil/stepper.hpp"

namespace ridgeline {

using DiffusionVariant = StencilVariant;
using DiffusionOptions = StencilOptions;  ///< Its shape is one of diffusion_shapes().

namespace detail {
inline namespace RIDGELINE_ISA {

/// Its parameters and walls are in the order z, y, x.
template <class T>
struct Heat {
  PitchedGrid<const T> in;
  PitchedGrid<T> out;
  GridExtents n;
  DiffusionParameters parameters;  ///< With a field of kappa, its largest value.
  Walls walls{};
  double source = 0;
  PitchedGrid<const T> kappas{}, sources{};  ///< Without data where they are constant.

  bool varies() const { return kappas.data != nullptr || sources.data != nullptr; }

  /// For a grid of one plane, whose rows so become planes.
  void swap_y_and_z() {
    std::swap(n.y, n.z), std::swap(parameters.spacing[0], parameters.spacing[1]);
    std::swap(walls.low[0], walls.low[1]), std::swap(walls.high[0], walls.high[1]);
    for (PitchedGrid<const T>* grid : {&in, &kappas, &sources}) grid->plane_pitch = grid->row_pitch;
    out.plane_pitch = out.row_pitch;
  }
};

/// Where only one of kappa and the source is a field, makes the other one too, of a repeated row.
template <class Space, class T>
void fill_in_constants(const Space& space, Heat<T>& heat, Workspace<Space>& workspace) {
  const bool lacks_kappa = heat.kappas.data == nullptr;
  if (!lacks_kappa && heat.sources.data != nullptr) return;
  using Row =
      Kokkos::View<T*, typename Space::memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  const Row row(workspace.template borrow<T>(space, heat.n.x, 1), heat.n.x);
  Kokkos::deep_copy(space, row, static_cast<T>(lacks_kappa ? heat.parameters.kappa : heat.source));
  (lacks_kappa ? heat.kappas : heat.sources) = PitchedGrid<const T>{row.data(), 0, 0};
}

/// What `diffusion_shapes` lists.
template <class Backend, class T>
using DiffusionShapes = FusedShapes<Backend, T, PlainDiffusion<T, 3>>;

/// Whether a stencil of two axes takes it. Naming a shape of three keeps it from that.
template <class Backend, class T>
bool is_flat(const Heat<T>& heat, const DiffusionOptions& options) {
  const auto& solid = DiffusionShapes<Backend, T>::names();
  return (heat.n.y == 1 || heat.n.z == 1) &&
         (heat.varies() || !is_fusing(options.variant) ||
          std::count(solid.begin(), solid.end(), options.shape) == 0);
}

/// Calls `act(stencil, options, inputs...)` with the stencil for this problem. A flat grid must
/// have one row to a plane.
template <class Backend, class Needs, class T, class Act>
Mapping with_stencil(const typename Backend::Space& space, Heat<T> heat,
                     const DiffusionOptions& options, Workspace<typename Backend::Space>& workspace,
                     const Act& act) {
  const bool has_two_axes = is_flat<Backend>(heat, options);
  StencilOptions chosen = options;
  if (!is_fusing(options.variant)) chosen.shape.clear();
  const auto rate = [&](int axis, int extent) {
    return static_cast<T>(rate_along(heat.parameters, axis, extent));
  };
  const Rates<T> rates{rate(2, heat.n.x), rate(1, heat.n.y), rate(0, heat.n.z)};
  const double kappa = heat.parameters.kappa, dt = heat.parameters.dt;
  if constexpr (Needs::medium) {
    if (heat.varies()) {
      fill_in_constants(space, heat, workspace);
      const auto unit = static_cast<T>(kappa >= std::numeric_limits<T>::min() ? 1 / kappa : 0);
      const auto run = [&](const auto& stencil) {
        // It has shapes of its own. Where the caller names another, it takes its first.
        const auto& own = FusedShapes<Backend, T, std::decay_t<decltype(stencil)>>::names();
        if (!chosen.shape.empty() && std::count(own.begin(), own.end(), chosen.shape) == 0)
          chosen.shape = own.empty() ? "" : own.front();
        return act(stencil, chosen, heat.kappas, heat.sources);
      };
      return has_two_axes ? run(VaryingDiffusion<T, 2>{{}, rates, unit, static_cast<T>(dt)})
                          : run(VaryingDiffusion<T, 3>{{}, rates, unit, static_cast<T>(dt)});
    }
  }
  const auto gain = static_cast<T>(dt * heat.source);
  constexpr bool on_gpu = !is_host_space<typename Backend::Space>;
  if constexpr (on_gpu || has_fused_multiply_add) {
    if (!has_two_axes && rates.x == rates.y && rates.y == rates.z && gain == 0)
      return act(EvenDiffusion<T, on_gpu>{{}, rates.x}, chosen);
  }
  return has_two_axes ? act(PlainDiffusion<T, 2>{{}, rates, gain}, chosen)
                      : act(PlainDiffusion<T, 3>{{}, rates, gain}, chosen);
}

template <int Axes, class Space, class T>
auto view_of(const PitchedGrid<T>& grid, const GridExtents& n) {
  return Kokkos::View<DataOf<T, Axes>, Kokkos::LayoutStride, typename Space::memory_space,
                      Kokkos::MemoryTraits<Kokkos::Unmanaged>>(
      grid.data, Axes == 3
                     ? Kokkos::LayoutStride(n.z, grid.plane_pitch, n.y, grid.row_pitch, n.x, 1)
                     : Kokkos::LayoutStride(n.z, grid.plane_pitch, n.x, 1));
}

/// Those views have x last, and the caller has picked the back end.
template <class Needs>
struct ForHeat : OneBackend<Needs> {
  static constexpr bool either_order = false;
};

/// All of the steps. The grid must not be empty.
template <class Backend, class Needs, class T>
Mapping solve_heat(const typename Backend::Space& space, Heat<T> heat, Index steps,
                   const DiffusionOptions& options, Workspace<typename Backend::Space>& workspace) {
  using Space = typename Backend::Space;
  if (is_flat<Backend>(heat, options) && heat.n.y > 1) heat.swap_y_and_z();
  const auto solve = [&](const auto& stencil, const StencilOptions& chosen, auto... inputs) {
    constexpr int axes = std::decay_t<decltype(stencil)>::axes;
    Walls walls;
    for (int axis = 0; axis < axes; ++axis) {
      const int from = axis + 1 == axes ? 2 : axis;
      walls.low[axis] = heat.walls.low[from], walls.high[axis] = heat.walls.high[from];
    }
    Stepper stepper(
        space, stencil,
        std::tuple(view_of<axes, Space>(heat.out, heat.n), view_of<axes, Space>(inputs, heat.n)...),
        walls, Compiled<Backend, ForHeat<Needs>>{chosen, &workspace, steps});
    if (heat.in.data != heat.out.data)
      stepper.start_from(std::tuple(view_of<axes, Space>(heat.in, heat.n)));
    stepper.finish(steps);
    return steps == 0 ? Mapping{} : stepper.mapping();
  };
  return with_stencil<Backend, Needs>(space, heat, options, workspace, solve);
}

}  // namespace RIDGELINE_ISA
}  // namespace detail
}  // namespace ridgeline
