// What a stencil reads and computes, found by a dry run. It cannot branch on its values, so one run
// sees all that it does. Inside a kernel, the compiler folds that run to constants.
#pragma once

#include "ridgeline/kernels/stencil/rule.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// A count of cells along each axis.
struct Reach {
  int x = 0, y = 0, z = 0;

  RIDGELINE_INLINE Reach with(const Reach& other) const {
    return {greater(x, other.x), greater(y, other.y), greater(z, other.z)};
  }
  RIDGELINE_INLINE int most() const { return greater(x, greater(y, z)); }
};

/// How far one argument is read, before the cell and after it.
struct Footprint {
  Reach low, high;
  bool is_diagonal = false;

  RIDGELINE_INLINE Reach reach() const { return low.with(high); }
};

/// Of one update.
struct OperationCounts {
  int reads = 0, operations = 0;
  int slow_operations = 0;  ///< Those among them that divide, or call a function.
};

/// A pack that holds no values, and counts the operations on those that came from a field.
struct Tally {
  using Scalar = double;
  OperationCounts* work;

  RIDGELINE_INLINE static Tally all(double /*value*/) { return {nullptr}; }
  RIDGELINE_INLINE Tally with(const Tally& other, int slow = 0) const {
    OperationCounts* const kept = work != nullptr ? work : other.work;
    if (kept != nullptr) ++kept->operations, kept->slow_operations += slow;
    return {kept};
  }
  RIDGELINE_INLINE Tally operator+(const Tally& other) const { return with(other); }
  RIDGELINE_INLINE Tally operator-(const Tally& other) const { return with(other); }
  RIDGELINE_INLINE Tally operator*(const Tally& other) const { return with(other); }
  RIDGELINE_INLINE Tally operator/(const Tally& other) const { return with(other, 1); }
  RIDGELINE_INLINE static Tally where_less(const Tally& a, const Tally& b, const Tally& then,
                                           const Tally& otherwise) {
    return (a.work != nullptr ? a : b).with(then.work != nullptr ? then : otherwise);
  }
  RIDGELINE_INLINE static Tally where_at_most(const Tally& a, const Tally& b, const Tally& then,
                                              const Tally& otherwise) {
    return where_less(a, b, then, otherwise);
  }
  RIDGELINE_INLINE Tally magnitude() const { return with(*this); }
  RIDGELINE_INLINE Tally reciprocal() const { return with(*this); }
  template <class Function>
  RIDGELINE_INLINE Tally map(const Function& /*function*/, const Tally& other = {}) const {
    return with(other, 1);
  }
};

struct DryRead {
  Footprint* footprints;
  OperationCounts* work;

  RIDGELINE_INLINE Tally operator()(int argument, int x, int y, int z) const {
    Footprint& footprint = footprints[argument];
    footprint.low = footprint.low.with({-x, -y, -z});
    footprint.high = footprint.high.with({x, y, z});
    footprint.is_diagonal = footprint.is_diagonal || (x != 0) + (y != 0) + (z != 0) > 1;
    if (work != nullptr) ++work->reads;
    return {work};
  }
};

template <class Rule>
struct Footprints {
  Footprint of[Rule::arguments];

  RIDGELINE_INLINE explicit Footprints(const Rule& rule, OperationCounts* work = nullptr) {
    rule.template apply<Tally>(DryRead{of, work});
  }

  /// Whether it is an earlier level, or an input that is read at the cell alone.
  RIDGELINE_INLINE bool is_pointwise(int argument) const {
    return argument >= Rule::fields && of[argument].reach().most() == 0;
  }

  /// The halo of one step.
  RIDGELINE_INLINE Reach reach() const {
    Reach all;
    RIDGELINE_UNROLL
    for (const Footprint& footprint : of) all = all.with(footprint.reach());
    return all;
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
