// The functions that a stencil may call. Each takes cells and plain constants alike, and gives what
// the standard library gives for one value, to within a few roundings.
#pragma once

#include <cmath>
#include <cstdlib>

#include "ridgeline/backends/common/math.hpp"
#include "ridgeline/kernels/stencil/condition.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

template <class A, class B, class = ValueOf<A, B>>
RIDGELINE_INLINE auto min(const A& a, const B& b) {
  return where(b < a, b, a);
}
template <class A, class B, class = ValueOf<A, B>>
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

template <class Value, class = ValueOf<Value>>
RIDGELINE_INLINE auto abs(const Value& a) {
  if constexpr (is_number<Value>) {
    return Value(a.pack().magnitude());
  } else {
    return std::abs(a);
  }
}

/// 1 / a to within two roundings. A GPU does it faster than `/`.
template <class Value, class = ValueOf<Value>>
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

template <class Value, class = ValueOf<Value>>
RIDGELINE_INLINE auto sqrt(const Value& a) {
  return each_lane(a, math::Sqrt{});
}
template <class Value, class = ValueOf<Value>>
RIDGELINE_INLINE auto exp(const Value& a) {
  return each_lane(a, math::Exp{});
}
template <class Value, class = ValueOf<Value>>
RIDGELINE_INLINE auto log(const Value& a) {
  return each_lane(a, math::Log{});
}
template <class Value, class = ValueOf<Value>>
RIDGELINE_INLINE auto sin(const Value& a) {
  return each_lane(a, math::Sin{});
}
template <class Value, class = ValueOf<Value>>
RIDGELINE_INLINE auto cos(const Value& a) {
  return each_lane(a, math::Cos{});
}
template <class Value, class = ValueOf<Value>>
RIDGELINE_INLINE auto tanh(const Value& a) {
  return each_lane(a, math::Tanh{});
}

/// An exponent of an integer type is taken by repeated squaring, which is many times faster.
template <class A, class B, class Value = ValueOf<A, B>>
RIDGELINE_INLINE auto pow(const A& base, const B& exponent) {
  if constexpr (!is_number<Value>) {
    return std::pow(base, exponent);
  } else if constexpr (std::is_integral_v<B>) {
    const auto power = static_cast<Index>(exponent);
    Value product = 1, factor = power < 0 ? 1 / base : base;
    for (Index left = greater(power, -power); left > 0; left /= 2) {
      if (left % 2 == 1) product *= factor;
      if (left > 1) factor *= factor;
    }
    return product;
  } else {
    return Value(Value(base).pack().map(math::Pow{}, Value(exponent).pack()));
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
