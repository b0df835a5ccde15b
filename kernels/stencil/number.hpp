// What a stencil computes with: the values of one cell or of several, with ordinary arithmetic.
// Several cells cannot share a branch, so a choice is written where(a < b, then, otherwise).
#pragma once

#include <cmath>
#include <type_traits>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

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

  RIDGELINE_INLINE friend Number operator+(const Number& a, const Number& b) {
    return Number(a.pack_ + b.pack_);
  }
  RIDGELINE_INLINE friend Number operator-(const Number& a, const Number& b) {
    return Number(a.pack_ - b.pack_);
  }
  RIDGELINE_INLINE friend Number operator*(const Number& a, const Number& b) {
    return Number(a.pack_ * b.pack_);
  }
  RIDGELINE_INLINE friend Number operator/(const Number& a, const Number& b) {
    return Number(a.pack_ / b.pack_);
  }
  RIDGELINE_INLINE Number operator-() const { return *this * -1; }
  RIDGELINE_INLINE Number& operator+=(const Number& other) { return *this = *this + other; }
  RIDGELINE_INLINE Number& operator-=(const Number& other) { return *this = *this - other; }
  RIDGELINE_INLINE Number& operator*=(const Number& other) { return *this = *this * other; }
  RIDGELINE_INLINE Number& operator/=(const Number& other) { return *this = *this / other; }

  /// Whether `low` is less than `high`, or with `negated` is not.
  struct Test {
    Pack low, high;
    bool negated;
  };
  RIDGELINE_INLINE friend Test operator<(const Number& a, const Number& b) {
    return {a.pack_, b.pack_, false};
  }
  RIDGELINE_INLINE friend Test operator>(const Number& a, const Number& b) {
    return {b.pack_, a.pack_, false};
  }
  RIDGELINE_INLINE friend Test operator>=(const Number& a, const Number& b) {
    return {a.pack_, b.pack_, true};
  }
  RIDGELINE_INLINE friend Test operator<=(const Number& a, const Number& b) {
    return {b.pack_, a.pack_, true};
  }

  RIDGELINE_INLINE friend Number where(const Test& test, const Number& then,
                                       const Number& otherwise) {
    return Number(test.negated
                      ? Pack::where_less(test.low, test.high, otherwise.pack_, then.pack_)
                      : Pack::where_less(test.low, test.high, then.pack_, otherwise.pack_));
  }
  RIDGELINE_INLINE friend Number min(const Number& a, const Number& b) {
    return where(b < a, b, a);
  }
  RIDGELINE_INLINE friend Number max(const Number& a, const Number& b) {
    return where(a < b, b, a);
  }
  RIDGELINE_INLINE friend Number abs(const Number& a) { return max(a, -a); }
  /// 1 / a to within two roundings, where both are normal numbers. A GPU does it faster than `/`.
  RIDGELINE_INLINE friend Number reciprocal(const Number& a) {
    return Number(a.pack_.reciprocal());
  }
  RIDGELINE_INLINE friend Number sqrt(const Number& a) {
    return Number(a.pack_.map([](Scalar x) { return std::sqrt(x); }));
  }
  RIDGELINE_INLINE friend Number exp(const Number& a) {
    return Number(a.pack_.map([](Scalar x) { return std::exp(x); }));
  }
  RIDGELINE_INLINE friend Number log(const Number& a) {
    return Number(a.pack_.map([](Scalar x) { return std::log(x); }));
  }
  RIDGELINE_INLINE friend Number sin(const Number& a) {
    return Number(a.pack_.map([](Scalar x) { return std::sin(x); }));
  }
  RIDGELINE_INLINE friend Number cos(const Number& a) {
    return Number(a.pack_.map([](Scalar x) { return std::cos(x); }));
  }
  RIDGELINE_INLINE friend Number tanh(const Number& a) {
    return Number(a.pack_.map([](Scalar x) { return std::tanh(x); }));
  }

 private:
  Pack pack_;
};

/// The next values of a stencil's evolving fields.
template <class Value, int Count>
struct NextValues {
  Value of[Count];
};

template <class Pack, class... Others>
RIDGELINE_INLINE NextValues<Number<Pack>, 1 + sizeof...(Others)> results(const Number<Pack>& first,
                                                                         const Others&... others) {
  return {{first, Number<Pack>(others)...}};
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
