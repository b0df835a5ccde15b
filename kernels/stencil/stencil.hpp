// Time steps of a user's stencil: a functor that gives one cell's next values from its neighbours.
//
//   for each step, for each cell:  fields' = stencil(fields..., earlier levels..., inputs...)
//
// A step moves each field twice, and each earlier level and input once. docs/stencils.md is the
// guide.
#pragma once

#include "ridgeline/kernels/stencil/stepper.hpp"

namespace ridgeline {
namespace detail {
inline namespace RIDGELINE_ISA {

template <class Backend, class Needs, class Functor, class... Views, class WallsType = Walls>
Mapping advance_on(const typename Backend::Space& space, const Functor& stencil,
                   const std::tuple<Views...>& views, const WallsType& walls, Index steps,
                   const StencilOptions& options, Workspace<typename Backend::Space>* workspace) {
  check_steps(steps, "stencil");
  Stepper<typename Backend::Space, Functor, std::decay_t<Views>...> stepper(
      space, stencil, views, walls, Compiled<Backend, Needs>{options, workspace, steps});
  stepper.finish(steps);
  return steps == 0 ? Mapping{} : stepper.mapping();
}

}  // namespace RIDGELINE_ISA
}  // namespace detail

inline namespace RIDGELINE_ISA {

/// The compiled tile shapes in which a stencil's steps can be fused; none if they cannot.
template <class Space, class T, class Functor>
std::vector<std::string> stencil_shapes(StencilVariant variant = StencilVariant::tuned) {
  if (variant == StencilVariant::generic)
    return detail::FusedShapes<GenericTraits<Space>, T, Functor>::names();
  if (variant != StencilVariant::tuned) return {};
  return detail::FusedShapes<Traits<Space>, T, Functor>::names();
}

/// The short form of a Stepper: queues `steps` steps, in place.
template <class Space, class Functor, class... Views, class WallsType = Walls>
Mapping advance(const Space& space, const Functor& stencil, const std::tuple<Views...>& views,
                const WallsType& walls, Index steps, const StencilOptions& options,
                Workspace<Space>& workspace) {
  return detail::advance_on<Traits<Space>, detail::Everything>(space, stencil, views, walls, steps,
                                                               options, &workspace);
}

/// The same with a workspace of its own, for which it waits.
template <class Space, class Functor, class... Views, class WallsType = Walls>
Mapping advance(const Space& space, const Functor& stencil, const std::tuple<Views...>& views,
                const WallsType& walls, Index steps, const StencilOptions& options) {
  return detail::advance_on<Traits<Space>, detail::Everything>(space, stencil, views, walls, steps,
                                                               options, nullptr);
}

/// The same without options, which compiles only `tuned`.
template <class Space, class Functor, class... Views, class WallsType = Walls>
Mapping advance(const Space& space, const Functor& stencil, const std::tuple<Views...>& views,
                const WallsType& walls, Index steps) {
  return detail::advance_on<Traits<Space>, detail::OnlyTuned>(space, stencil, views, walls, steps,
                                                              {}, nullptr);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
