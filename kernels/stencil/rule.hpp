// A user's stencil as the engines see it: its form, and a call with offsets along x, y and z.
//
// x is the contiguous axis and z the one that is marched along. So a grid of two axes has x and z,
// and a single row of y.
#pragma once

#include <utility>

#include "ridgeline/kernels/stencil/functions.hpp"

namespace ridgeline {

/// What profilers call the launches of each engine.
struct StencilLabels {
  const char *naive, *single_step, *fused;
};

/// What a stencil derives from. It replaces the members in which it differs.
struct Stencil {
  static constexpr int axes = 3;
  static constexpr int radius = 1;
  static constexpr bool is_box = false;  ///< Whether it reads diagonal neighbours too.
  static constexpr int fields = 1;       ///< Those that evolve.
  /// Whether it reads each of those one step earlier too, at its own cell.
  static constexpr bool has_earlier = false;
  static constexpr int inputs = 0;  ///< Fields that are only read.
  /// Whether a last argument tells it its indices, the step and the time.
  static constexpr bool takes_cell = false;
  static constexpr StencilLabels labels{
      "ridgeline::stencil::naive", "ridgeline::stencil::single_step", "ridgeline::stencil::tuned"};

  /// Hides C's abs, which would cut a constant to an integer.
  template <class Value>
  RIDGELINE_INLINE static auto abs(const Value& value) {
    return ridgeline::abs(value);
  }
};

namespace detail {
inline namespace RIDGELINE_ISA {

/// Apart from Neighbours, so that the mistake is reported once, and not for each kind of pack.
template <bool AreRight, bool AreWhole>
RIDGELINE_INLINE void require_offsets() {
  static_assert(AreWhole,
                "a stencil's offsets are integers; average two cells for a value between them");
  static_assert(AreRight,
                "a stencil reads a field with one offset for each of its axes, or with none");
}

/// One argument of a stencil: `u()` is the cell, and `u(0, 1, 0)` a neighbour, with offsets in the
/// order of the view's indices.
template <class Pack, class Read, int Axes, bool XFirst>
struct Neighbours {
  const Read& read;
  int argument;

  RIDGELINE_INLINE Number<Pack> operator()() const { return Number<Pack>(read(argument, 0, 0, 0)); }

  template <class... Offsets>
  RIDGELINE_INLINE Number<Pack> operator()(Offsets... offsets) const {
    require_offsets<sizeof...(Offsets) == Axes, !(std::is_floating_point_v<Offsets> || ...)>();
    const int given[] = {static_cast<int>(offsets)..., 0, 0};
    const int x = given[XFirst ? 0 : Axes - 1], z = Axes == 1 ? 0 : given[XFirst ? Axes - 1 : 0];
    return Number<Pack>(read(argument, x, Axes == 3 ? given[1] : 0, z));
  }
};

inline constexpr int most_arguments = 16;

/// What a back end's shapes go by.
template <int Axes, int Radius, bool IsBox, int Fields, bool HasEarlier, int Inputs>
struct Form {
  static constexpr int axes = Axes, fields = Fields, inputs = Inputs;
  static constexpr int radius = Radius, radius_y = Axes == 3 ? Radius : 0,
                       radius_z = Axes > 1 ? Radius : 0;
  static constexpr bool is_box = IsBox && Axes > 1, has_earlier = HasEarlier;
  /// The arguments are the fields, then their earlier levels, then the inputs.
  static constexpr int evolving = Fields * (HasEarlier ? 2 : 1), arguments = evolving + Inputs;

  RIDGELINE_INLINE static constexpr bool is_earlier(int argument) {
    return argument >= fields && argument < evolving;  // NOLINT(misc-redundant-expression)
  }

  template <class Visit>
  RIDGELINE_INLINE static void for_arguments(const Visit& visit) {
    RIDGELINE_UNROLL
    for (int argument = 0; argument < arguments; ++argument) visit(argument);
  }
};

template <class Functor>
using FormOf = Form<Functor::axes, Functor::radius, Functor::is_box, Functor::fields,
                    Functor::has_earlier, Functor::inputs>;

template <class Functor>
inline constexpr int argument_count = FormOf<Functor>::arguments;

/// What a stencil returned, which may be a single value, or constants.
template <class Pack, int Count, class Next>
RIDGELINE_INLINE NextValues<Number<Pack>, Count> as_numbers(const Next& next) {
  if constexpr (std::is_convertible_v<Next, Number<Pack>>) {
    return {{next}};
  } else if constexpr (is_number<std::decay_t<decltype(next.of[0])>>) {
    return next;
  } else {
    NextValues<Number<Pack>, Count> constants;
    for (int field = 0; field < Count; ++field) constants.of[field] = next.of[field];
    return constants;
  }
}

/// `XFirst`: the view's first index is the contiguous one, and not its last.
template <class FunctorType, bool XFirst = false>
struct Rule : FormOf<FunctorType> {
  using Functor = FunctorType;
  using FormOf<Functor>::axes, FormOf<Functor>::fields, FormOf<Functor>::arguments;

  Functor functor;

  RIDGELINE_INLINE explicit Rule(const Functor& stencil) : functor(stencil) {}

  /// `read(argument, dx, dy, dz)` gives a Pack.
  template <class Pack, class Read>
  RIDGELINE_INLINE NextValues<Number<Pack>, fields> apply(const Read& read) const {
    return call<Pack>(read, std::make_integer_sequence<int, arguments>{});
  }

 private:
  template <class Pack, class Read, int... Argument>
  RIDGELINE_INLINE_CALLEES NextValues<Number<Pack>, fields> call(
      const Read& read, std::integer_sequence<int, Argument...> /*all*/) const {
    return as_numbers<Pack, fields>(
        functor(Neighbours<Pack, Read, axes, XFirst>{read, Argument}...));
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace detail
}  // namespace ridgeline
