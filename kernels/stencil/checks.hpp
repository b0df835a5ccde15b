// A user's mistakes in a stencil or its views: one compile error each where types show them, and
// else an exception before anything runs.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "ridgeline/kernels/common/operands.hpp"
#include "ridgeline/kernels/stencil/cell.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Functor, int Argument>
using DryArgument =
    std::enable_if_t<Argument >= 0, Neighbours<Tally, DryRead, Functor::axes, false>>;

template <class Functor, int... Argument>
auto dry_call(std::integer_sequence<int, Argument...> /*all*/, std::false_type /*takes_cell*/)
    -> std::invoke_result_t<const Functor&, DryArgument<Functor, Argument>...>;
template <class Functor, int... Argument>
auto dry_call(std::integer_sequence<int, Argument...> /*all*/, std::true_type /*takes_cell*/)
    -> std::invoke_result_t<const Functor&, DryArgument<Functor, Argument>..., const DryCell<>&>;

template <class Functor, int Arguments>
using DryCall = decltype(dry_call<Functor>(std::make_integer_sequence<int, Arguments>{},
                                           std::bool_constant<Functor::takes_cell>{}));

template <class Functor, int Arguments = argument_count<Functor>, class = void>
struct DryResult {
  using Type = Tally;  // which no stencil returns
};
template <class Functor, int Arguments>
struct DryResult<Functor, Arguments, std::void_t<DryCall<Functor, Arguments>>> {
  using Type = std::decay_t<DryCall<Functor, Arguments>>;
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
                  "of its fields, then one for each earlier level, then one for each input, "
                  "and then the cell if it sets takes_cell");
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

/// A bit for each.
template <class... Views>
constexpr unsigned read_only_views() {
  unsigned all = 0, bit = 1;
  ((all |= std::is_const_v<typename Views::value_type> ? bit : 0, bit *= 2), ...);
  return all;
}

/// The first mistake in the views is the only compile error. `Written` has a bit for each that is.
// NOLINTBEGIN(bugprone-branch-clone)
template <class Space, class Functor, unsigned Written, class First, class... Others>
constexpr bool are_operands() {
  using T = typename First::non_const_value_type;
  if constexpr (static_cast<int>(First::rank) != Functor::axes ||
                ((static_cast<int>(Others::rank) != Functor::axes) || ...)) {
    static_assert(is_mistaken<Functor>, "each view's rank must be the stencil's number of axes");
  } else if constexpr ((read_only_views<First, Others...>() & Written) != 0) {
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

/// `reading` is as in "argument 1 is read".
RIDGELINE_COLD inline void check_footprint(const std::string& reading, const Footprint& footprint,
                                           int radius, bool is_box, bool is_earlier) {
  const int reach = footprint.reach().most();
  if (is_earlier && reach > 0)
    reject_stencil(reading +
                   " at a neighbour, but an earlier level is known only at the cell itself");
  if (reach > radius) {
    reject_stencil(reading + " " + std::to_string(reach) + " cells away, but the radius is " +
                   std::to_string(radius));
  }
  if (footprint.is_diagonal && !is_box)
    reject_stencil(reading + " at a diagonal neighbour; set is_box = true");
}

template <class Rule>
RIDGELINE_COLD void check_footprints(const Footprints<Rule>& footprints) {
  for (int argument = 0; argument < Rule::arguments; ++argument) {
    check_footprint("argument " + std::to_string(argument + 1) + " is read",
                    footprints.of[argument], Rule::radius, Rule::is_box,
                    Rule::is_earlier(argument));
  }
}

/// `x` is the contiguous index. The grids that have a bit in `written` need memory of their own.
RIDGELINE_COLD inline void check_grids(const Lattice* grids, int count, unsigned written, int axes,
                                       int x) {
  const auto extents = [axes](const Lattice& grid) {
    std::string text = std::to_string(grid.extents[0]);
    for (int axis = 1; axis < axes; ++axis) text += "x" + std::to_string(grid.extents[axis]);
    return text;
  };
  const auto is_written = [written](int grid) { return (written >> grid & 1U) != 0; };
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
    if (is_written(one) && overlaps_itself(grid))
      refuse("has strides that make its cells share memory");
    for (int other = 0; other < one; ++other) {
      if ((is_written(one) || is_written(other)) && intersect(grids[other], grid)) {
        refuse("overlaps view " + std::to_string(other + 1) +
               (is_written(other) ? ", which is written" : ", and is written"));
      }
    }
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
