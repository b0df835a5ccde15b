// A scheme: the stencils that one step applies in turn, to shared fields. Each field has a slot,
// which is its place among the views, or a later one for a temporary.
//
// The engines take any type with the members of Stages. integrators.hpp has the other.
#pragma once

#include "ridgeline/kernels/stencil/checks.hpp"

namespace ridgeline {
namespace detail {
inline namespace RIDGELINE_ISA {

/// The most stages that a scheme has, and that one pass takes over all its steps.
inline constexpr int most_levels = 16;

using Slots = unsigned;  // a bit for each

RIDGELINE_INLINE constexpr Slots only(int slot) {
  return is_below(slot, 32) ? 1U << static_cast<unsigned>(slot) : 0;
}
RIDGELINE_INLINE constexpr Slots first_slots(int count) {
  return only(count) - 1;
}
RIDGELINE_INLINE constexpr bool has_slot(Slots slots, int slot) {
  return (slots & only(slot)) != 0;
}
RIDGELINE_INLINE constexpr int count_of(Slots slots) {
  int count = 0;
  for (; slots != 0; slots &= slots - 1) ++count;
  return count;
}

template <class Visit, int... Count>
RIDGELINE_INLINE void for_constants(const Visit& visit,
                                    std::integer_sequence<int, Count...> /*all*/) {
  (visit(std::integral_constant<int, Count>{}), ...);
}
/// Calls `visit` with each integral_constant below `Count`.
template <int Count, class Visit>
RIDGELINE_INLINE void for_constants(const Visit& visit) {
  for_constants(visit, std::make_integer_sequence<int, Count>{});
}

/// How far a stage may read.
struct StageLimits {
  int radius;
  bool is_box;
  Slots earlier;
};

/// When a stage reads and writes, in steps from the step's start, and its Moment's weights.
struct StageTiming {
  double from = 0, to = 1;
  std::array<double, 4> weights{};
};

/// A stencil on the slots of its arguments.
template <class FunctorType, int... Slot>
struct On {
  using Functor = FunctorType;
  static constexpr int arguments = sizeof...(Slot);
  static constexpr Slots named = (0U | ... | only(Slot));

  Functor functor;

  RIDGELINE_INLINE static constexpr int slot(int argument) {
    constexpr int all[] = {Slot..., 0};
    return all[argument];
  }
  /// Those of the first arguments.
  RIDGELINE_INLINE static constexpr Slots slots_of(int count) {
    Slots slots = 0;
    for (int argument = 0; argument < count; ++argument) slots |= only(slot(argument));
    return slots;
  }
  static constexpr int slot_count() { return std::max({0, (Slot + 1)...}); }
  RIDGELINE_INLINE static constexpr Slots fields() { return slots_of(Functor::fields); }
  RIDGELINE_INLINE static constexpr Slots writes() { return slots_of(FormOf<Functor>::evolving); }

  /// `read(slot, dx, dy, dz)` gives a Pack.
  template <class Pack, bool XFirst, int Count = Functor::fields, class Read, class CellType>
  RIDGELINE_INLINE_CALLEES NextValues<Number<Pack>, Count> values(
      const Read& read, [[maybe_unused]] const CellType& cell) const {
    using Argument = Neighbours<Pack, Read, Functor::axes, XFirst>;
    if constexpr (Functor::takes_cell) {
      return as_numbers<Pack, Count>(functor(Argument{read, Slot}..., cell));
    } else {
      return as_numbers<Pack, Count>(functor(Argument{read, Slot}...));
    }
  }

  /// Sets `made` for the slots that it writes.
  template <bool XFirst, class Pack, class Read, class CellType>
  RIDGELINE_INLINE void run(const Read& read, const CellType& cell, Number<Pack>* made) const {
    const auto next = values<Pack, XFirst>(read, cell);
    RIDGELINE_UNROLL
    for (int field = 0; field < Functor::fields; ++field) {
      made[slot(field)] = next.of[field];
      if constexpr (Functor::has_earlier)
        made[slot(Functor::fields + field)] = Number<Pack>(read(slot(field), 0, 0, 0));
    }
  }
};

template <class Type>
inline constexpr bool is_on = false;
template <class Functor, int... Slot>
inline constexpr bool is_on<On<Functor, Slot...>> = true;

template <class Functor, int... Slot>
On<Functor, Slot...> on_first_slots(const Functor& functor,
                                    std::integer_sequence<int, Slot...> /*all*/) {
  return {functor};
}

template <int Position, class Stage>
struct Listed {
  Stage stage;
};
template <class Positions, class... Stage>
struct List;
template <int... Position, class... Stage>
struct List<std::integer_sequence<int, Position...>, Stage...> : Listed<Position, Stage>... {};
template <int Position, class Stage>
RIDGELINE_INLINE const Stage& listed(const Listed<Position, Stage>& entry) {
  return entry.stage;
}

struct AnyScheme {};
/// Stands in for a scheme that has had its one compile error.
struct MistakenScheme : AnyScheme {};

template <class... Stage>
struct Stages : AnyScheme {
  using Last = std::tuple_element_t<sizeof...(Stage) - 1, std::tuple<Stage...>>;

  static constexpr int stages = sizeof...(Stage), slots = std::max({Stage::slot_count()...});
  static constexpr int axes = Last::Functor::axes, radius = std::max({Stage::Functor::radius...});
  static constexpr bool is_box = (Stage::Functor::is_box || ...), needs_dt = false;
  static constexpr Slots named = (Stage::named | ...), fields = (Stage::fields() | ...);
  static constexpr Slots carried = 0;  ///< Its own slots that outlast the last stage.

  List<std::make_integer_sequence<int, stages>, Stage...> list;

  RIDGELINE_INLINE static constexpr Slots writes(int stage) {
    constexpr Slots all[] = {Stage::writes()...};
    return all[stage];
  }
  static constexpr StageLimits limits(int stage) {
    constexpr StageLimits all[] = {
        {Stage::Functor::radius, Stage::Functor::is_box, Stage::writes() & ~Stage::fields()}...};
    return all[stage];
  }
  /// How often a step goes through the stages.
  Index substeps(double /*dt*/) const { return 1; }
  static StageTiming timing(int /*stage*/, Index /*substep*/, Index /*substeps*/) { return {}; }

  template <int Position, bool XFirst, class Pack, class Read, class CellType>
  RIDGELINE_INLINE void run(const Read& read, const CellType& cell, Number<Pack>* made) const {
    listed<Position>(list).template run<XFirst>(read, cell, made);
  }
};

// NOLINTBEGIN(bugprone-branch-clone)
template <class Stage>
constexpr bool is_stage() {
  if constexpr (!is_on<Stage>) {
    static_assert(is_mistaken<Stage>, "a stage is written on<slots...>(stencil)");
  } else if constexpr (!is_stencil<typename Stage::Functor>()) {
    return false;
  } else if constexpr (Stage::arguments != argument_count<typename Stage::Functor>) {
    static_assert(is_mistaken<Stage>, "on<...> takes one slot for each argument of its stencil");
  } else if constexpr (Stage::slot_count() > most_arguments) {
    static_assert(is_mistaken<Stage>, "a scheme has at most 16 slots, numbered from 0");
  } else if constexpr (count_of(Stage::named) != Stage::arguments) {
    static_assert(is_mistaken<Stage>, "a stage's slots must all be different, and not negative");
  } else {
    return true;
  }
  return false;
}

template <class First, class... Others>
constexpr bool are_stages() {
  if constexpr (!is_stage<First>()) {
    return false;
  } else if constexpr (sizeof...(Others) == 0) {
    return true;
  } else if constexpr (!are_stages<Others...>()) {
    return false;
  } else {
    constexpr bool agree = ((Others::Functor::axes == First::Functor::axes) && ...);
    static_assert(agree, "all stages must have the same number of axes");
    return agree;
  }
}
// NOLINTEND(bugprone-branch-clone)

}  // namespace RIDGELINE_ISA
}  // namespace detail

inline namespace RIDGELINE_ISA {

/// A stencil on these slots: one for each field, then each earlier level, then each input.
template <int... Slot, class Functor>
detail::On<Functor, Slot...> on(const Functor& stencil) {
  return {stencil};
}

/// One step takes these in turn, and each sees what those before it wrote.
template <class First, class... Others>
auto stages(const First& first, const Others&... others) {
  if constexpr (detail::are_stages<First, Others...>()) {
    return detail::Stages<First, Others...>{{}, {{first}, {others}...}};
  } else {
    return detail::MistakenScheme{};
  }
}

}  // namespace RIDGELINE_ISA

namespace detail {
inline namespace RIDGELINE_ISA {

/// A bare stencil is one stage, on the first slots.
template <class Given>
auto as_scheme(const Given& given) {
  if constexpr (std::is_base_of_v<AnyScheme, Given>) {
    return given;
  } else if constexpr (is_on<Given>) {
    return stages(given);
  } else if constexpr (is_stencil<Given>()) {
    return stages(on_first_slots(given, std::make_integer_sequence<int, argument_count<Given>>{}));
  } else {
    return MistakenScheme{};
  }
}
template <class Given>
using SchemeOf = decltype(as_scheme(std::declval<const Given&>()));

}  // namespace RIDGELINE_ISA
}  // namespace detail
}  // namespace ridgeline
