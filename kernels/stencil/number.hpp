// What a stencil computes with: the values of one cell or of several, with ordinary arithmetic.
// Several cells cannot share a branch, so a choice is written where(a < b, then, otherwise).
#pragma once

#include <type_traits>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// Whether `low` is less than `high`, in each lane.
template <class Pack>
struct Comparison {
  Pack low, high;
  bool or_equal;
};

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

  RIDGELINE_INLINE friend Comparison<Pack> operator<(const Number& a, const Number& b) {
    return {a.pack_, b.pack_, false};
  }
  RIDGELINE_INLINE friend Comparison<Pack> operator<=(const Number& a, const Number& b) {
    return {a.pack_, b.pack_, true};
  }
  RIDGELINE_INLINE friend Comparison<Pack> operator>(const Number& a, const Number& b) {
    return b < a;
  }
  RIDGELINE_INLINE friend Comparison<Pack> operator>=(const Number& a, const Number& b) {
    return b <= a;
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
