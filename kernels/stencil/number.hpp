// What a stencil computes with: the values of one cell or of several, with ordinary arithmetic.
// Several cells cannot share a branch, so a choice is written where(a < b, then, otherwise).
#pragma once

#include <type_traits>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

// These two know no pack, so that a mistake is reported once, and not for each kind of pack.
template <bool Holds>
RIDGELINE_INLINE void require_no_branch() {
  static_assert(Holds,
                "cells cannot branch: for if, ?:, std::min and std::max, write "
                "where(condition, then, otherwise), ridgeline::min and ridgeline::max");
}
template <bool Holds>
RIDGELINE_INLINE void require_no_scalar() {
  static_assert(Holds,
                "cells are no plain numbers: for std::sqrt, std::exp and the like, write "
                "ridgeline::sqrt and ridgeline::exp");
}

template <class Pack>
class Number {
 public:
  using Scalar = typename Pack::Scalar;

  Number() = default;
  RIDGELINE_INLINE explicit Number(const Pack& values) : pack_(values) {}
  template <class Plain, class = std::enable_if_t<std::is_arithmetic_v<Plain>>>
  RIDGELINE_INLINE Number(Plain value)
      : pack_(Pack::all(static_cast<Scalar>(value))) {}  // NOLINT(google-explicit-constructor)

  RIDGELINE_INLINE const Pack& pack() const { return pack_; }

  RIDGELINE_INLINE Number operator+() const { return *this; }
  RIDGELINE_INLINE Number operator-() const { return *this * -1; }
  RIDGELINE_INLINE Number& operator+=(const Number& other) { return *this = *this + other; }
  RIDGELINE_INLINE Number& operator-=(const Number& other) { return *this = *this - other; }
  RIDGELINE_INLINE Number& operator*=(const Number& other) { return *this = *this * other; }
  RIDGELINE_INLINE Number& operator/=(const Number& other) { return *this = *this / other; }

  /// Catches a call of <cmath>, whose functions all take this type, which no constant has.
  template <class Plain, class = std::enable_if_t<std::is_same_v<Plain, long double>>>
  operator Plain() const {  // NOLINT(google-explicit-constructor)
    require_no_scalar<sizeof(Plain) == 0>();
    return 0;
  }

 private:
  Pack pack_;
};

template <class Value>
inline constexpr bool is_number = false;
template <class Pack>
inline constexpr bool is_number<Number<Pack>> = true;

/// The type of an expression of these values: that of the cells among them, or else C++'s own.
template <class... Values>
struct Joint : std::common_type<Values...> {};
template <class First, class Second, class... Others>
struct Joint<First, Second, Others...>
    : std::conditional_t<is_number<First>, Joint<First>,
                         std::conditional_t<(is_number<Second> || ... || is_number<Others>),
                                            Joint<Second, Others...>,
                                            std::common_type<First, Second, Others...>>> {};

/// The same, for cells and plain constants only.
template <class... Values>
using ValueOf =
    typename std::enable_if_t<((is_number<Values> || std::is_arithmetic_v<Values>)&&...),
                              Joint<Values...>>::type;
/// The same, if there is a cell among them.
template <class... Values>
using NumberOf = std::enable_if_t<is_number<ValueOf<Values...>>, ValueOf<Values...>>;

template <class A, class B, class Value = NumberOf<A, B>>
RIDGELINE_INLINE Value operator+(const A& a, const B& b) {
  return Value(Value(a).pack() + Value(b).pack());
}
template <class A, class B, class Value = NumberOf<A, B>>
RIDGELINE_INLINE Value operator-(const A& a, const B& b) {
  return Value(Value(a).pack() - Value(b).pack());
}
template <class A, class B, class Value = NumberOf<A, B>>
RIDGELINE_INLINE Value operator*(const A& a, const B& b) {
  return Value(Value(a).pack() * Value(b).pack());
}
template <class A, class B, class Value = NumberOf<A, B>>
RIDGELINE_INLINE Value operator/(const A& a, const B& b) {
  return Value(Value(a).pack() / Value(b).pack());
}

/// The next values of a stencil's evolving fields.
template <class Value, int Count>
struct NextValues {
  Value of[Count];
};

template <class... Values>
RIDGELINE_INLINE NextValues<ValueOf<Values...>, sizeof...(Values)> results(
    const Values&... values) {
  return {{ValueOf<Values...>(values)...}};
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
