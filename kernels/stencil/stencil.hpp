// Time steps of a user's stencil: a functor that gives one cell's next values from its neighbours.
//
//   for each step, for each cell:  fields' = stencil(fields..., earlier levels..., inputs...)
//
// A step moves each field twice, and each earlier level and input once. docs/stencils.md has more.
#pragma once

#include <tuple>

#include "ridgeline/core/steps.hpp"
#include "ridgeline/kernels/common/operands.hpp"
#include "ridgeline/kernels/stencil/inspect.hpp"
#include "ridgeline/kernels/stencil/passes.hpp"

namespace ridgeline {

struct StencilOptions {
  StencilVariant variant = StencilVariant::tuned;
  std::string shape{};     ///< One of stencil_shapes(); empty picks.
  bool use_tuning = true;  ///< Whether a shape that `ridgeline tune` saved is picked first.
};

namespace detail {
inline namespace RIDGELINE_ISA {

[[noreturn]] inline void reject_stencil(const std::string& fault) {
  throw std::invalid_argument("stencil: " + fault);
}

template <class Layout, class... Views>
inline constexpr bool any_has_layout = (std::is_same_v<typename Views::array_layout, Layout> ||
                                        ...);

template <class... Views>
constexpr int first_read_only() {
  constexpr bool is_const[] = {std::is_const_v<typename Views::value_type>..., true};
  int index = 0;
  while (!is_const[index]) ++index;
  return index;
}

/// `written` of the views, from the first on, need memory of their own.
template <std::size_t Count>
void check_grids(const std::array<Lattice, Count>& grids,
                 const std::array<std::string, Count>& extents, int x, std::size_t written) {
  for (std::size_t one = 0; one < Count; ++one) {
    const Lattice& grid = grids[one];
    const auto refuse = [&](const std::string& fault) {
      reject_stencil("view " + std::to_string(one + 1) + " (" + extents[one] + ") " + fault);
    };
    if (grid.extents != grids[0].extents)
      refuse("must have the extents of the first, " + extents[0]);
    if (*std::min_element(grid.extents.begin(), grid.extents.end()) == 0) continue;
    if (*std::max_element(grid.extents.begin(), grid.extents.end()) >= Index{1} << 30)
      refuse("must have fewer than 2^30 cells an axis");
    if (grid.extents[x] > 1 && grid.strides[x] != 1)
      refuse("is not contiguous along index " + std::to_string(x) +
             "; all views must be so along their first index, or all along their last");
    if (one < written && overlaps_itself(grid))
      refuse("has strides that make its cells share memory");
    for (std::size_t other = 0; other < lesser(one, written); ++other) {
      if (intersect(grids[other], grid))
        refuse("overlaps view " + std::to_string(other + 1) + ", which is written");
    }
  }
}

/// `ridgeline tune` saves a stencil's shapes under the name of its benchmark.
template <class Functor, class = void>
inline constexpr const char* tuning_name = "";
template <class Functor>
inline constexpr const char*
    tuning_name<Functor, std::enable_if_t<std::is_pointer_v<decltype(&Functor::name)>,
                                          std::void_t<std::bool_constant<Functor::name[0] == 0>>>> =
        Functor::name;

/// `XFirst`: the views are contiguous along their first index, and not their last.
template <class Backend, class Needs, bool XFirst, class Functor, class First, class... Others>
Mapping advance_along(const typename Backend::Space& space, const Functor& stencil,
                      const Walls& walls, Index steps, const StencilOptions& options,
                      Workspace<typename Backend::Space>& workspace, const First& first,
                      const Others&... others) {
  using T = typename First::non_const_value_type;
  constexpr int axes = Functor::axes;
  using StepType = Step<T, Rule<Functor, XFirst>>;
  constexpr int x = XFirst ? 0 : axes - 1, z = axes - 1 - x;

  const Inspection inspection = inspect(stencil);
  const std::array grids{lattice_of(first), lattice_of(others)...};
  check_grids(grids, std::array{extents_text(first), extents_text(others)...}, x,
              argument_count<Functor> - Functor::inputs);
  check_stencil_walls(walls, axes, Functor::fields, "stencil");
  check_steps(steps, "stencil");
  using Shapes = FusedShapes<Backend, T, typename StepType::Rule>;
  const bool is_named = Shapes::position(options.shape) >= 0;
  if (first.size() == 0) return {};

  using Axis = AxisWalls<T, Functor::fields>;
  const auto along = [&](int axis) {
    return Axis(static_cast<int>(grids[0].extents[axis]), walls.low[axis], walls.high[axis]);
  };
  StepType step{
      {stencil}, {}, {}, along(x), axes == 3 ? along(1) : Axis(), axes > 1 ? along(z) : Axis()};
  step.reads_around_inputs = inspection.reads_around_inputs;
  const std::array<const T*, grids.size()> data{first.data(), others.data()...};
  for (std::size_t one = 0; one < data.size(); ++one) {
    const Index row = axes == 3 ? grids[one].strides[1] : 0,
                plane = axes > 1 ? grids[one].strides[z] : 0;
    step.in[one] = {data[one], row, plane};
    if (one < Functor::fields) step.out[one] = {const_cast<T*>(data[one]), row, plane};
  }
  const ShapeRequest request{options.variant == StencilVariant::generic ? "generic" : "tuned",
                             options.shape, options.use_tuning};
  const auto preferred = [&](std::initializer_list<Index> sides) {
    return preferred_shape<Shapes, T>(space, request, tuning_name<Functor>, sides);
  };
  const GridExtents n = step.extents();
  const int shape = axes == 3 ? preferred({n.x, n.y, n.z}) : preferred({n.x, n.z});
  return run_passes<Backend, Needs>(
      space, step, steps, {options.variant, shape, is_named, inspection.operations}, workspace);
}

/// A layout names the contiguous index. For views that have only strides, those decide.
template <class Backend, class Needs = Everything, class Functor, class... Views>
Mapping advance_on(const typename Backend::Space& space, const Functor& stencil, const Walls& walls,
                   Index steps, const StencilOptions& options,
                   Workspace<typename Backend::Space>& workspace, const Views&... views) {
  const auto along = [&](auto x_first) {
    return advance_along<Backend, Needs, decltype(x_first)::value>(space, stencil, walls, steps,
                                                                   options, workspace, views...);
  };
  if constexpr (Functor::axes == 1 || any_has_layout<Kokkos::LayoutRight, Views...>) {
    return along(std::false_type{});
  } else if constexpr (any_has_layout<Kokkos::LayoutLeft, Views...>) {
    return along(std::true_type{});
  } else {
    // An axis of one cell counts as contiguous, but makes rows of one cell.
    const auto merit = [&](int axis) {
      return (0 + ... + (views.extent(axis) == 1 ? 1 : views.stride(axis) == 1 ? 2 : -32));
    };
    return merit(0) > merit(Functor::axes - 1) ? along(std::true_type{}) : along(std::false_type{});
  }
}

/// The first mistake in the views is the only compile error.
// NOLINTBEGIN(bugprone-branch-clone)
template <class Space, class Functor, class First, class... Others>
constexpr bool are_operands() {
  using T = typename First::value_type;
  constexpr auto count = static_cast<int>(1 + sizeof...(Others));
  if constexpr (count != argument_count<Functor>) {
    static_assert(is_mistaken<Functor>, "advance takes one view for each argument of the stencil");
  } else if constexpr (static_cast<int>(First::rank) != Functor::axes ||
                       ((static_cast<int>(Others::rank) != Functor::axes) || ...)) {
    static_assert(is_mistaken<Functor>, "each view's rank must be the stencil's number of axes");
  } else if constexpr (first_read_only<First, Others...>() < count - Functor::inputs) {
    static_assert(is_mistaken<Functor>,
                  "the views of a stencil's fields and earlier levels must be writable");
  } else if constexpr (!(std::is_same_v<T, float> || std::is_same_v<T, double>) ||
                       !(std::is_same_v<T, typename Others::non_const_value_type> && ...)) {
    static_assert(is_mistaken<Functor>, "a stencil's views must all hold float, or all double");
  } else if constexpr (Functor::axes != 1 && any_has_layout<Kokkos::LayoutLeft, First, Others...> &&
                       any_has_layout<Kokkos::LayoutRight, First, Others...>) {
    static_assert(is_mistaken<Functor>, "a stencil's views cannot mix LayoutLeft and LayoutRight");
  } else if constexpr (!(Kokkos::SpaceAccessibility<Space,
                                                    typename First::memory_space>::accessible &&
                         ... &&
                         Kokkos::SpaceAccessibility<Space,
                                                    typename Others::memory_space>::accessible)) {
    static_assert(is_mistaken<Functor>, "the execution space cannot reach a view's memory");
  } else {
    return true;
  }
  return false;
}
// NOLINTEND(bugprone-branch-clone)

template <class Needs, class Space, class Functor, class... Views>
Mapping advance_with(const Space& space, const Functor& stencil, const std::tuple<Views...>& views,
                     const Walls& walls, Index steps, const StencilOptions& options,
                     Workspace<Space>& workspace) {
  if constexpr (is_stencil<Functor>()) {
    if constexpr (are_operands<Space, Functor, std::decay_t<Views>...>()) {
      return std::apply(
          [&](const auto&... each) {
            if constexpr (Needs::other_variants) {
              if (options.variant == StencilVariant::generic)
                return advance_on<GenericTraits<Space>>(space, stencil, walls, steps, options,
                                                        workspace, each...);
            }
            return advance_on<Traits<Space>, Needs>(space, stencil, walls, steps, options,
                                                    workspace, each...);
          },
          views);
    }
  }
  return {};
}

}  // namespace RIDGELINE_ISA
}  // namespace detail

inline namespace RIDGELINE_ISA {

/// The compiled tile shapes in which a stencil's steps can be fused; none if they cannot.
template <class Space, class T, class Functor>
std::vector<std::string> stencil_shapes(StencilVariant variant = StencilVariant::tuned) {
  if (variant == StencilVariant::generic)
    return detail::FusedShapes<GenericTraits<Space>, T, detail::Rule<Functor>>::names();
  if (variant != StencilVariant::tuned) return {};
  return detail::FusedShapes<Traits<Space>, T, detail::Rule<Functor>>::names();
}

/// Queues `steps` steps, in place. `views` are the stencil's arguments in their order, as from
/// std::tie. Throws std::invalid_argument for views that do not match, or a read beyond its radius.
template <class Space, class Functor, class... Views>
Mapping advance(const Space& space, const Functor& stencil, const std::tuple<Views...>& views,
                const Walls& walls, Index steps, const StencilOptions& options,
                Workspace<Space>& workspace) {
  return detail::advance_with<detail::Everything>(space, stencil, views, walls, steps, options,
                                                  workspace);
}

/// The same with a workspace of its own, for which it waits.
template <class Space, class Functor, class... Views>
Mapping advance(const Space& space, const Functor& stencil, const std::tuple<Views...>& views,
                const Walls& walls, Index steps, const StencilOptions& options) {
  Workspace<Space> workspace;
  Mapping mapping = advance(space, stencil, views, walls, steps, options, workspace);
  workspace.release(space);
  return mapping;
}

/// The same without options, which compiles only `tuned`.
template <class Space, class Functor, class... Views>
Mapping advance(const Space& space, const Functor& stencil, const std::tuple<Views...>& views,
                const Walls& walls, Index steps) {
  Workspace<Space> workspace;
  Mapping mapping =
      detail::advance_with<detail::OnlyTuned>(space, stencil, views, walls, steps, {}, workspace);
  workspace.release(space);
  return mapping;
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
