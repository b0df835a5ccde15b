// Checks a stencil: its form when it is compiled, and its offsets by a dry run, which also counts
// its operations. A stencil cannot branch on its values, so one run sees all that it does.
#pragma once

#include <stdexcept>
#include <string>

#include "ridgeline/kernels/stencil/rule.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// A pack that holds no values, and counts the operations on those that came from a field.
struct Tally {
  using Scalar = double;
  int* count;

  RIDGELINE_INLINE static Tally all(double /*value*/) { return {nullptr}; }
  RIDGELINE_INLINE Tally with(const Tally& other) const {
    int* const kept = count != nullptr ? count : other.count;
    if (kept != nullptr) ++*kept;
    return {kept};
  }
  RIDGELINE_INLINE Tally operator+(const Tally& other) const { return with(other); }
  RIDGELINE_INLINE Tally operator-(const Tally& other) const { return with(other); }
  RIDGELINE_INLINE Tally operator*(const Tally& other) const { return with(other); }
  RIDGELINE_INLINE Tally operator/(const Tally& other) const { return with(other); }
  RIDGELINE_INLINE static Tally where_less(const Tally& a, const Tally& b, const Tally& then,
                                           const Tally& otherwise) {
    return (a.count != nullptr ? a : b).with(then.count != nullptr ? then : otherwise);
  }
  RIDGELINE_INLINE static Tally where_at_most(const Tally& a, const Tally& b, const Tally& then,
                                              const Tally& otherwise) {
    return where_less(a, b, then, otherwise);
  }
  RIDGELINE_INLINE Tally magnitude() const { return with(*this); }
  RIDGELINE_INLINE Tally reciprocal() const { return with(*this); }
  template <class Function>
  RIDGELINE_INLINE Tally map(const Function& /*function*/) const {
    return with(*this);
  }
};

struct Inspection {
  int operations = 0;
  int argument = -1;  // the last that was read where it may not be
  int reach = 0, slant = 0;
  bool reads_around_inputs = false;
};

template <class Functor>
struct DryRead {
  Inspection* found;

  RIDGELINE_INLINE Tally operator()(int argument, int x, int y, int z) const {
    const int reach = greater(greater(greater(x, -x), greater(y, -y)), greater(z, -z));
    const int slant = (x != 0) + (y != 0) + (z != 0);
    if (reach > (Rule<Functor>::is_earlier(argument) ? 0 : Functor::radius) ||
        (slant > 1 && !Functor::is_box))
      *found = {found->operations, argument, reach, slant};
    if (reach > 0 && argument >= Functor::fields) found->reads_around_inputs = true;
    return {&found->operations};
  }
};

/// Throws std::invalid_argument if the stencil reads beyond its form.
template <class Functor>
Inspection inspect(const Functor& functor) {
  Inspection found;
  Rule<Functor>{functor}.template apply<Tally>(DryRead<Functor>{&found});
  if (found.argument < 0) return found;
  const std::string read = "stencil: argument " + std::to_string(found.argument + 1) + " is read ";
  if (Rule<Functor>::is_earlier(found.argument))
    throw std::invalid_argument(
        read + "at a neighbour, but an earlier level is known only at the cell itself");
  if (found.reach > Functor::radius) {
    throw std::invalid_argument(read + std::to_string(found.reach) +
                                " cells away, but the radius is " +
                                std::to_string(Functor::radius));
  }
  throw std::invalid_argument(read + "at a diagonal neighbour; set is_box = true");
}

template <class Functor, int... Argument>
auto dry_call(std::integer_sequence<int, Argument...> /*all*/)
    -> decltype(std::declval<const Functor&>()(
        (void(Argument),
         std::declval<Neighbours<Tally, DryRead<Functor>, Functor::axes, false>>())...));

template <class Functor, class = void>
struct DryResult {
  using Type = Tally;  // which no stencil returns
};
template <class Functor>
struct DryResult<Functor, std::void_t<decltype(dry_call<Functor>(
                              std::make_integer_sequence<int, argument_count<Functor>>{}))>> {
  using Type = std::decay_t<decltype(dry_call<Functor>(
      std::make_integer_sequence<int, argument_count<Functor>>{}))>;
};

template <class T>
inline constexpr bool is_mistaken = false;

/// The first mistake in a stencil is the only compile error.
// NOLINTBEGIN(bugprone-branch-clone)
template <class Functor>
constexpr bool is_stencil() {
  if constexpr (!std::is_base_of_v<Stencil, Functor>) {
    static_assert(is_mistaken<Functor>, "a stencil derives from ridgeline::Stencil");
  } else if constexpr (Functor::axes > 3 || 1 > Functor::axes) {
    static_assert(is_mistaken<Functor>, "a stencil has 1, 2 or 3 axes");
  } else if constexpr (1 > Functor::radius || Functor::radius > (Functor::is_box ? 1 : 4)) {
    static_assert(is_mistaken<Functor>, "a stencil's radius is 1 to 4, and a box's is 1");
  } else if constexpr (1 > Functor::fields || 0 > Functor::inputs || argument_count<Functor> > 16) {
    static_assert(is_mistaken<Functor>,
                  "a stencil has at least one evolving field, and at most 16 arguments");
  } else if constexpr (std::is_same_v<typename DryResult<Functor>::Type, Tally>) {
    static_assert(is_mistaken<Functor>,
                  "a stencil needs: template <class F> KOKKOS_FUNCTION auto operator()(F...) "
                  "const, with one F for each "
                  "of its fields, then one for each earlier level, then one for each input");
  } else if constexpr (!std::is_same_v<typename DryResult<Functor>::Type,
                                       NextValues<Number<Tally>, Functor::fields>> &&
                       !(Functor::fields == 1 &&
                         std::is_convertible_v<typename DryResult<Functor>::Type, Number<Tally>>)) {
    static_assert(is_mistaken<Functor>,
                  "a stencil returns its field's next value, or results(...) with one for each of "
                  "its fields");
  } else {
    return true;
  }
  return false;
}
// NOLINTEND(bugprone-branch-clone)

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
