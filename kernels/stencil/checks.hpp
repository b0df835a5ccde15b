// A user's mistakes in a stencil or its views: one compile error each where types show them, and
// else an exception before anything runs.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "ridgeline/kernels/common/operands.hpp"
#include "ridgeline/kernels/stencil/footprint.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Functor, int... Argument>
auto dry_call(std::integer_sequence<int, Argument...> /*all*/)
    -> decltype(std::declval<const Functor&>()(
        (void(Argument), std::declval<Neighbours<Tally, DryRead, Functor::axes, false>>())...));

template <class Functor, class = void>
struct DryResult {
  using Type = Tally;  // which no stencil returns
};
template <class Functor>
struct DryResult<Functor, std::void_t<decltype(dry_call<Functor>(
                              std::make_integer_sequence<int, argument_count<Functor>>{}))>> {
  using Type = std::decay_t<decltype(dry_call<Functor>(
      std::make_integer_sequence<int, argument_count<Functor>>{}))>;
};

template <class Result>
inline constexpr int value_count = std::is_convertible_v<Result, Number<Tally>> ? 1 : 0;
template <class Value, int Count>
inline constexpr int value_count<NextValues<Value, Count>> = Count;

template <class T>
inline constexpr bool is_mistaken = false;

/// The first mistake in a stencil is the only compile error.
// NOLINTBEGIN(bugprone-branch-clone)
template <class Functor>
constexpr bool is_stencil() {
  if constexpr (!std::is_base_of_v<Stencil, Functor>) {
    static_assert(is_mistaken<Functor>, "a stencil derives from ridgeline::Stencil");
  } else if constexpr (Functor::axes > 3 || 1 > Functor::axes) {
    static_assert(is_mistaken<Functor>, "a stencil has 1, 2 or 3 axes");
  } else if constexpr (1 > Functor::radius || Functor::radius > 4) {
    static_assert(is_mistaken<Functor>, "a stencil's radius is 1 to 4");
  } else if constexpr (1 > Functor::fields || 0 > Functor::inputs ||
                       argument_count<Functor> > most_arguments) {
    static_assert(is_mistaken<Functor>,
                  "a stencil has at least one evolving field, and at most 16 arguments");
  } else if constexpr (std::is_same_v<typename DryResult<Functor>::Type, Tally>) {
    static_assert(is_mistaken<Functor>,
                  "a stencil needs: template <class F> KOKKOS_FUNCTION auto operator()(F...) "
                  "const, with one F for each "
                  "of its fields, then one for each earlier level, then one for each input");
  } else if constexpr (value_count<typename DryResult<Functor>::Type> != Functor::fields) {
    static_assert(is_mistaken<Functor>,
                  "a stencil returns its field's next value, or results(...) with one for each of "
                  "its fields");
  } else {
    return true;
  }
  return false;
}
// NOLINTEND(bugprone-branch-clone)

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

/// The first mistake in the views is the only compile error.
// NOLINTBEGIN(bugprone-branch-clone)
template <class Space, class Functor, class First, class... Others>
constexpr bool are_operands() {
  using T = typename First::value_type;
  constexpr auto count = static_cast<int>(1 + sizeof...(Others));
  if constexpr (count != argument_count<Functor>) {
    static_assert(is_mistaken<Functor>, "a stencil takes one view for each of its arguments");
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

[[noreturn]] RIDGELINE_COLD inline void reject_stencil(const std::string& fault) {
  throw std::invalid_argument("stencil: " + fault);
}

template <class Rule>
RIDGELINE_COLD void check_footprints(const Footprints<Rule>& footprints) {
  for (int argument = 0; argument < Rule::arguments; ++argument) {
    const auto refuse = [&](const std::string& fault) {
      reject_stencil("argument " + std::to_string(argument + 1) + " is read " + fault);
    };
    const int reach = footprints.of[argument].reach().most();
    if (Rule::is_earlier(argument) && reach > 0)
      refuse("at a neighbour, but an earlier level is known only at the cell itself");
    if (reach > Rule::radius) {
      refuse(std::to_string(reach) + " cells away, but the radius is " +
             std::to_string(Rule::radius));
    }
    if (footprints.of[argument].is_diagonal && !Rule::is_box)
      refuse("at a diagonal neighbour; set is_box = true");
  }
}

/// `x` is the contiguous index. `written` of the grids, from the first on, need memory of their
/// own.
RIDGELINE_COLD inline void check_grids(const Lattice* grids, int count, int written, int axes,
                                       int x) {
  const auto extents = [axes](const Lattice& grid) {
    std::string text = std::to_string(grid.extents[0]);
    for (int axis = 1; axis < axes; ++axis) text += "x" + std::to_string(grid.extents[axis]);
    return text;
  };
  for (int one = 0; one < count; ++one) {
    const Lattice& grid = grids[one];
    const auto refuse = [&](const std::string& fault) {
      reject_stencil("view " + std::to_string(one + 1) + " (" + extents(grid) + ") " + fault);
    };
    if (grid.extents != grids[0].extents)
      refuse("must have the extents of the first, " + extents(grids[0]));
    if (*std::min_element(grid.extents.begin(), grid.extents.end()) == 0) continue;
    if (*std::max_element(grid.extents.begin(), grid.extents.end()) >= Index{1} << 30)
      refuse("must have fewer than 2^30 cells an axis");
    if (grid.extents[x] > 1 && grid.strides[x] != 1)
      refuse("is not contiguous along index " + std::to_string(x) +
             "; all views must be so along their first index, or all along their last");
    if (one < written && overlaps_itself(grid))
      refuse("has strides that make its cells share memory");
    for (int other = 0; other < lesser(one, written); ++other) {
      if (intersect(grids[other], grid))
        refuse("overlaps view " + std::to_string(other + 1) + ", which is written");
    }
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
