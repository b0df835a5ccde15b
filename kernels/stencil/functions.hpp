// The functions that a stencil may call. Each takes cells and plain constants alike, and gives what
// the standard library gives for one value.
#pragma once

#include <cmath>
#include <cstdlib>

#include "ridgeline/kernels/stencil/number.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

template <class Value>
inline constexpr bool is_number = false;
template <class Pack>
inline constexpr bool is_number<Number<Pack>> = true;

template <class... Values>
using IfValues = std::enable_if_t<((is_number<Values> || std::is_arithmetic_v<Values>)&&...)>;

/// Both sides are computed.
template <class Pack, class A, class B>
RIDGELINE_INLINE Number<Pack> where(const Comparison<Pack>& test, const A& then,
                                    const B& otherwise) {
  const Number<Pack> yes = then, no = otherwise;
  return Number<Pack>(test.or_equal
                          ? Pack::where_at_most(test.low, test.high, yes.pack(), no.pack())
                          : Pack::where_less(test.low, test.high, yes.pack(), no.pack()));
}
template <class A, class B, class = IfValues<A, B>>
RIDGELINE_INLINE std::common_type_t<A, B> where(bool test, const A& then, const B& otherwise) {
  using Value = std::common_type_t<A, B>;
  return test ? Value(then) : Value(otherwise);
}

template <class A, class B, class = IfValues<A, B>>
RIDGELINE_INLINE auto min(const A& a, const B& b) {
  return where(b < a, b, a);
}
template <class A, class B, class = IfValues<A, B>>
RIDGELINE_INLINE auto max(const A& a, const B& b) {
  return where(a < b, b, a);
}
// These two are preferred to std::min and std::max, where a stencil has those in scope.
template <class Pack>
RIDGELINE_INLINE Number<Pack> min(const Number<Pack>& a, const Number<Pack>& b) {
  return where(b < a, b, a);
}
template <class Pack>
RIDGELINE_INLINE Number<Pack> max(const Number<Pack>& a, const Number<Pack>& b) {
  return where(a < b, b, a);
}

template <class Value, class = IfValues<Value>>
RIDGELINE_INLINE auto abs(const Value& a) {
  if constexpr (is_number<Value>) {
    return Value(a.pack().magnitude());
  } else {
    return std::abs(a);
  }
}

/// 1 / a to within two roundings. A GPU does it faster than `/`.
template <class Value, class = IfValues<Value>>
RIDGELINE_INLINE auto reciprocal(const Value& a) {
  if constexpr (is_number<Value>) {
    return Value(a.pack().reciprocal());
  } else {
    return std::conditional_t<std::is_integral_v<Value>, double, Value>{1} / a;
  }
}

template <class Value, class Function>
RIDGELINE_INLINE auto each_lane(const Value& a, const Function& function) {
  if constexpr (is_number<Value>) {
    return Value(a.pack().map(function));
  } else {
    return function(a);
  }
}

template <class Value, class = IfValues<Value>>
RIDGELINE_INLINE auto sqrt(const Value& a) {
  return each_lane(a, [](auto x) { return std::sqrt(x); });
}
template <class Value, class = IfValues<Value>>
RIDGELINE_INLINE auto exp(const Value& a) {
  return each_lane(a, [](auto x) { return std::exp(x); });
}
template <class Value, class = IfValues<Value>>
RIDGELINE_INLINE auto log(const Value& a) {
  return each_lane(a, [](auto x) { return std::log(x); });
}
template <class Value, class = IfValues<Value>>
RIDGELINE_INLINE auto sin(const Value& a) {
  return each_lane(a, [](auto x) { return std::sin(x); });
}
template <class Value, class = IfValues<Value>>
RIDGELINE_INLINE auto cos(const Value& a) {
  return each_lane(a, [](auto x) { return std::cos(x); });
}
template <class Value, class = IfValues<Value>>
RIDGELINE_INLINE auto tanh(const Value& a) {
  return each_lane(a, [](auto x) { return std::tanh(x); });
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
