// Turns a heat problem on plain grids into passes of the cheapest stencil that can solve it.
#pragma once

#include "ridgeline/core/diffusion_parameters.hpp"
#include "ridgeline/kernels/diffusion/updates.hpp"
#include "ridgeline/kernels/stencil/passes.hpp"

namespace ridgeline {

struct DiffusionOptions {
  DiffusionVariant variant = DiffusionVariant::tuned;
  std::string shape{};     ///< One of diffusion_shapes(); empty picks by the grid's shape.
  bool use_tuning = true;  ///< Whether a shape that `ridgeline tune` saved is picked first.
};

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

/// Calls `act(step, window, method)` with the stencil for this problem.
template <class Backend, class Needs, class T, class Act>
Mapping with_stencil(const typename Backend::Space& space, Heat<T> heat, Window window,
                     const DiffusionOptions& options, Workspace<typename Backend::Space>& workspace,
                     const Act& act) {
  using Planes = typename Backend::template PlaneShapes<T, 1>;
  using FlatShapes = typename Backend::template LineShapes<T, 1>;
  auto& [in, out, n, parameters, walls, source, kappas, sources] = heat;
  const bool varies = kappas.data != nullptr || sources.data != nullptr;
  const bool fuses = !varies && is_fusing(options.variant);
  const std::string shape = fuses ? options.shape : "";
  const bool is_flat = (n.y == 1 || n.z == 1) &&
                       std::count(Planes::names().begin(), Planes::names().end(), shape) == 0;
  if (is_flat && n.y > 1) {
    std::swap(n.y, n.z), std::swap(parameters.spacing[0], parameters.spacing[1]);
    std::swap(walls.low[0], walls.low[1]), std::swap(walls.high[0], walls.high[1]);
    for (PitchedGrid<const T>* grid : {&in, &kappas, &sources}) grid->plane_pitch = grid->row_pitch;
    out.plane_pitch = out.row_pitch;
    window = {0, 1, window.y_first, window.y_last, window.sharers};
  }
  const ShapeRequest request{options.variant == DiffusionVariant::generic ? "generic" : "tuned",
                             shape, options.use_tuning && fuses};
  const Method method{
      options.variant,
      is_flat ? FlatShapes::position(shape)
              : preferred_shape<Planes, T>(space, request, "diffusion", {n.x, n.y, n.z}),
      !shape.empty()};

  const auto rate = [&](int axis, int extent) {
    return static_cast<T>(rate_along(heat.parameters, axis, extent));
  };
  const Rates<T> rates{rate(2, n.x), rate(1, n.y), rate(0, n.z)};
  const auto run = [&](const auto& stencil, auto... inputs) {
    const auto along = [&](int axis, int extent) {
      return AxisWalls<T, 1>(extent, heat.walls.low[axis], heat.walls.high[axis]);
    };
    using StepType = Step<T, Rule<std::decay_t<decltype(stencil)>>>;
    return act(StepType{{stencil},
                        {heat.in, inputs...},
                        {heat.out},
                        along(2, heat.n.x),
                        along(1, heat.n.y),
                        along(0, heat.n.z)},
               window, method);
  };
  if constexpr (Needs::medium) {
    if (varies) {
      fill_in_constants(space, heat, workspace);
      const auto unit = static_cast<T>(
          parameters.kappa >= std::numeric_limits<T>::min() ? 1 / parameters.kappa : 0);
      const auto dt = static_cast<T>(parameters.dt);
      return is_flat ? run(VaryingDiffusion<T, 2>{{}, rates, unit, dt}, kappas, sources)
                     : run(VaryingDiffusion<T, 3>{{}, rates, unit, dt}, kappas, sources);
    }
  }
  const auto gain = static_cast<T>(parameters.dt * source);
  constexpr bool on_gpu = !is_host_space<typename Backend::Space>;
  if constexpr (on_gpu || has_fused_multiply_add) {
    if (!is_flat && rates.x == rates.y && rates.y == rates.z && gain == 0)
      return run(EvenDiffusion<T, on_gpu>{{}, rates.x});
  }
  return is_flat ? run(PlainDiffusion<T, 2>{{}, rates, gain})
                 : run(PlainDiffusion<T, 3>{{}, rates, gain});
}

/// All of the steps. The grid must not be empty.
template <class Backend, class Needs, class T>
Mapping solve_heat(const typename Backend::Space& space, const Heat<T>& heat, Index steps,
                   const DiffusionOptions& options, Workspace<typename Backend::Space>& workspace) {
  return with_stencil<Backend, Needs>(
      space, heat, {0, heat.n.y, 0, heat.n.z}, options, workspace,
      [&](const auto& step, const Window& /*window*/, const Method& method) {
        return run_passes<Backend, Needs>(space, step, steps, method, workspace);
      });
}

/// One pass over a window of a larger field's block. `steps` must be at most the `fused_steps` that
/// it returns; with no output it returns that and does no more.
template <class Backend, class T>
Mapping heat_window(const typename Backend::Space& space, const Heat<T>& heat, const Window& part,
                    int steps, const std::string& shape,
                    Workspace<typename Backend::Space>& workspace) {
  return with_stencil<Backend, OnlyTuned>(
      space, heat, part, {DiffusionVariant::tuned, shape}, workspace,
      [&](const auto& step, const Window& window, Method method) {
        method.insists = true;
        return with_pass<Backend, OnlyTuned>(space, step, window, steps, method,
                                             [&](const Mapping& /*mapping*/, const auto& pass) {
                                               if (heat.out.data != nullptr) pass(step, steps);
                                             });
      });
}

}  // namespace RIDGELINE_ISA
}  // namespace detail
}  // namespace ridgeline
