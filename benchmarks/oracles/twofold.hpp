// A number of twice double's precision, as the unrounded sum of two (Dekker, 1971). Unlike long
// double, it may pass through a function that is also compiled for a GPU.
#pragma once

#include <cmath>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {

/// It has the members that a stencil's Number asks of a pack.
struct Twofold {
  using Scalar = double;
  double high, low;

  RIDGELINE_INLINE static Twofold all(double value) { return {value, 0}; }
  RIDGELINE_INLINE double operator[](int /*lane*/) const { return high; }

  RIDGELINE_INLINE static Twofold sum(double a, double b) {
    const double rounded = a + b, from_b = rounded - a;
    return {rounded, (a - (rounded - from_b)) + (b - from_b)};
  }
  RIDGELINE_INLINE Twofold operator+(const Twofold& other) const {
    const Twofold highs = sum(high, other.high);
    return sum(highs.high, highs.low + (low + other.low));
  }
  RIDGELINE_INLINE Twofold operator-(const Twofold& other) const {
    return *this + Twofold{-other.high, -other.low};
  }
  RIDGELINE_INLINE Twofold operator*(const Twofold& other) const {
    const double rounded = std::fma(high, other.high, 0.0);  // which no compiler contracts further
    return sum(rounded,
               std::fma(high, other.high, -rounded) + (high * other.low + low * other.high));
  }
  RIDGELINE_INLINE Twofold operator/(const Twofold& other) const {
    const double rounded = high / other.high;
    return sum(rounded, (*this - other * all(rounded)).high / other.high);
  }
  RIDGELINE_INLINE Twofold reciprocal() const { return all(1) / *this; }
  RIDGELINE_INLINE static Twofold where_less(const Twofold& a, const Twofold& b,
                                             const Twofold& then, const Twofold& otherwise) {
    return a.high < b.high || (a.high == b.high && a.low < b.low) ? then : otherwise;
  }
  RIDGELINE_INLINE static Twofold where_at_most(const Twofold& a, const Twofold& b,
                                                const Twofold& then, const Twofold& otherwise) {
    return a.high < b.high || (a.high == b.high && a.low <= b.low) ? then : otherwise;
  }
  RIDGELINE_INLINE Twofold magnitude() const { return {std::fabs(high), high < 0 ? -low : low}; }
  /// Only to double's precision.
  template <class Function, class... Others>
  RIDGELINE_INLINE Twofold map(const Function& function, const Others&... others) const {
    return all(function(high, others.high...));
  }
};

}  // namespace ridgeline
