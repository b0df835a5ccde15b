// Comparisons of cells, their logic, and the choice by one.
#pragma once

#include "ridgeline/kernels/stencil/number.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// Whether `low` is less than `high`, in each lane. Every condition has this form, so packs need no
/// type for masks.
template <class Value>
class Condition {
 public:
  RIDGELINE_INLINE Condition(const Value& low, const Value& high, bool or_equal)
      : low_(low), high_(high), or_equal_(or_equal) {}
  RIDGELINE_INLINE Condition(bool holds)  // NOLINT(google-explicit-constructor)
      : Condition(0, holds ? 1 : 0, false) {}

  RIDGELINE_INLINE Value choose(const Value& then, const Value& otherwise) const {
    using Pack = std::decay_t<decltype(then.pack())>;
    return Value(or_equal_
                     ? Pack::where_at_most(low_.pack(), high_.pack(), then.pack(), otherwise.pack())
                     : Pack::where_less(low_.pack(), high_.pack(), then.pack(), otherwise.pack()));
  }

  RIDGELINE_INLINE Condition operator!() const { return {0, choose(0, 1), false}; }
  RIDGELINE_INLINE friend Condition operator&&(const Condition& a, const Condition& b) {
    return {0, a.choose(b.choose(1, 0), 0), false};
  }
  RIDGELINE_INLINE friend Condition operator||(const Condition& a, const Condition& b) {
    return {0, a.choose(1, b.choose(1, 0)), false};
  }
  // With a plain bool, C++'s own operators would fit as well as those above.
  RIDGELINE_INLINE friend Condition operator&&(bool a, const Condition& b) {
    return Condition(a) && b;
  }
  RIDGELINE_INLINE friend Condition operator&&(const Condition& a, bool b) { return b && a; }
  RIDGELINE_INLINE friend Condition operator||(bool a, const Condition& b) {
    return Condition(a) || b;
  }
  RIDGELINE_INLINE friend Condition operator||(const Condition& a, bool b) { return b || a; }

  RIDGELINE_INLINE explicit operator bool() const {
    require_no_branch<sizeof(Value) == 0>();
    return false;
  }

 private:
  Value low_, high_;
  bool or_equal_;
};

template <class A, class B, class Value = NumberOf<A, B>>
RIDGELINE_INLINE Condition<Value> operator<(const A& a, const B& b) {
  return {a, b, false};
}
template <class A, class B, class Value = NumberOf<A, B>>
RIDGELINE_INLINE Condition<Value> operator<=(const A& a, const B& b) {
  return {a, b, true};
}
template <class A, class B, class Value = NumberOf<A, B>>
RIDGELINE_INLINE Condition<Value> operator>(const A& a, const B& b) {
  return b < a;
}
template <class A, class B, class Value = NumberOf<A, B>>
RIDGELINE_INLINE Condition<Value> operator>=(const A& a, const B& b) {
  return b <= a;
}
template <class A, class B, class Value = NumberOf<A, B>>
RIDGELINE_INLINE Condition<Value> operator==(const A& a, const B& b) {
  return a <= b && b <= a;
}
template <class A, class B, class Value = NumberOf<A, B>>
RIDGELINE_INLINE Condition<Value> operator!=(const A& a, const B& b) {
  return !(a == b);
}

/// Both sides are computed.
template <class Value, class A, class B>
RIDGELINE_INLINE Value where(const Condition<Value>& test, const A& then, const B& otherwise) {
  return test.choose(then, otherwise);
}
template <class A, class B, class Value = ValueOf<A, B>>
RIDGELINE_INLINE Value where(bool test, const A& then, const B& otherwise) {
  return test ? Value(then) : Value(otherwise);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
