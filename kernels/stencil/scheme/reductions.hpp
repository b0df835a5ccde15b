// The sum, least or greatest value of an expression of the cells. Each team or thread leaves a
// partial result, and those are joined in a fixed order, so every run gives the same bits.
#pragma once

#include <limits>

#include "ridgeline/kernels/stencil/scheme/edge_tables.hpp"

namespace ridgeline {
namespace detail {
inline namespace RIDGELINE_ISA {

enum class Fold { sum, min, max };

template <Fold Kind, class Expression>
struct Reduction {
  Expression expression;
};

/// An expression as a scheme of one stage, which writes nothing.
template <Fold Kind, class Stage>
struct Probe {
  using Functor = typename Stage::Functor;
  static constexpr Fold kind = Kind;
  static constexpr int stages = 1, slots = Stage::slot_count();
  static constexpr int axes = Functor::axes, radius = Functor::radius;
  static constexpr bool is_box = Functor::is_box;
  static constexpr Slots named = Stage::named, fields = 0, carried = 0;

  Stage stage;

  RIDGELINE_INLINE static constexpr Slots writes(int /*stage*/) { return 0; }
  static constexpr StageLimits limits(int /*stage*/) { return {radius, is_box, 0}; }

  template <class Pack, bool XFirst, class Read, class CellType>
  RIDGELINE_INLINE Pack value(const Read& read, const CellType& cell) const {
    return stage.template values<Pack, XFirst, 1>(read, cell).of[0].pack();
  }
  template <int Position, bool XFirst, class Pack, class Read, class CellType>
  RIDGELINE_INLINE void run(const Read& read, const CellType& cell, Number<Pack>* made) const {
    made[0] = Number<Pack>(value<Pack, XFirst>(read, cell));
  }
};

/// For a pass that reduces nothing.
struct NoProbe {};

// NOLINTBEGIN(bugprone-branch-clone)
template <int Axes, int Views, class Stage>
constexpr bool is_expression() {
  using Functor = typename Stage::Functor;
  if constexpr (!std::is_base_of_v<Stencil, Functor>) {
    static_assert(is_mistaken<Stage>, "an expression derives from ridgeline::Stencil");
  } else if constexpr (Functor::axes != Axes || 1 > Functor::radius || Functor::radius > 4) {
    static_assert(is_mistaken<Stage>, "an expression has the views' axes, and a radius of 1 to 4");
  } else if constexpr (Stage::slot_count() > Views || count_of(Stage::named) != Stage::arguments) {
    static_assert(is_mistaken<Stage>, "an expression's slots must be different views");
  } else if constexpr (value_count<typename DryResult<Functor, Stage::arguments>::Type> != 1) {
    static_assert(is_mistaken<Stage>,
                  "an expression returns one value, and takes one F for each view, or for each "
                  "slot of its on<...>");
  } else {
    return true;
  }
  return false;
}
// NOLINTEND(bugprone-branch-clone)

/// Throws for a mistake that types do not show. Gives whether it reads no neighbours.
template <class T>
RIDGELINE_COLD bool check_expression(const Outline& outline, const Geometry& geometry,
                                     const Edges<T>& edges) {
  const auto& [reads, writes, finished, limits] = outline.stages[0];
  Reach reach;
  for (int slot = 0; slot < outline.slots; ++slot) {
    check_footprint("the expression reads slot " + std::to_string(slot), reads[slot], limits.radius,
                    limits.is_box, false);
    reach = reach.with(reads[slot].reach());
  }
  check_cell_use(outline.use, geometry.axes, geometry.extents);
  for (int axis = 0; axis < 3; ++axis) {
    if (!edges.axes[axis].periodic) check_room(geometry, axis, along(reach, axis));
  }
  return reach.most() == 0;
}

/// A bare expression takes all views.
template <int Views, class Expression>
auto as_stage(const Expression& expression) {
  if constexpr (is_on<Expression>) {
    return expression;
  } else {
    return on_first_slots(expression, std::make_integer_sequence<int, Views>{});
  }
}

/// What changes no result. Infinity would do, but for -ffast-math.
template <Fold Kind, class T>
inline constexpr T neutral = Kind == Fold::sum   ? 0
                             : Kind == Fold::min ? std::numeric_limits<T>::max()
                                                 : std::numeric_limits<T>::lowest();

template <Fold Kind>
struct Partial {
  double value = neutral<Kind, double>;
  double magnitudes = 0;  ///< Their sum is NaN if any value was, which a comparison would hide.

  RIDGELINE_INLINE void join(const Partial& other) {
    value = Kind == Fold::sum   ? value + other.value
            : Kind == Fold::min ? lesser(value, other.value)
                                : greater(value, other.value);
    magnitudes += other.magnitudes;
  }
};

/// One thread's part.
template <Fold Kind, class Pack>
class PackPartial {
  using T = typename Pack::Scalar;

 public:
  RIDGELINE_INLINE void add(const Pack& values) {
    if constexpr (Kind == Fold::sum) {
      T lanes[Pack::width];
      values.store(lanes);
      RIDGELINE_LANES
      for (int lane = 0; lane < Pack::width; ++lane) sums_[lane] += lanes[lane];
    } else {
      best_ = Kind == Fold::min ? Pack::where_less(values, best_, values, best_)
                                : Pack::where_less(best_, values, values, best_);
      magnitudes_ = magnitudes_ + values.magnitude();
    }
  }

  /// For packs of one lane, without a branch.
  RIDGELINE_INLINE void add_if(bool is_wanted, const Pack& values) {
    add(Pack::all(is_wanted ? values[0] : T{neutral<Kind, T>}));
  }

  /// Only so many of the lanes.
  RIDGELINE_INLINE void add(const Pack& values, int count) {
    if (Pack::width == 1 || count >= Pack::width) return add(values);
    T lanes[Pack::width];
    values.store(lanes);
    const T harmless = Kind == Fold::sum ? 0 : lanes[0];
    RIDGELINE_LANES
    for (int lane = 0; lane < Pack::width; ++lane)
      lanes[lane] = lane < count ? lanes[lane] : harmless;
    add(Pack::load(lanes));
  }

  RIDGELINE_INLINE Partial<Kind> partial() const {
    Partial<Kind> all;
    for (int lane = 0; lane < Pack::width; ++lane)
      all.join({Kind == Fold::sum ? sums_[lane] : best_[lane], magnitudes_[lane]});
    return all;
  }

 private:
  double sums_[Pack::width] = {};
  Pack best_ = Pack::all(T{neutral<Kind, T>}), magnitudes_ = Pack::all(0);
};

/// Joins every `count`th of the partials, into the first of them.
template <Fold Kind>
struct JoinPartials {
  Partial<Kind>* partials;
  Index total, count;

  KOKKOS_FUNCTION void operator()(Index first) const {
    Partial<Kind> joined = partials[first];
    for (Index at = first + count; at < total; at += count) joined.join(partials[at]);
    partials[first] = joined;
  }
};

/// Waits for the partials.
template <Fold Kind, class Space>
RIDGELINE_SHARED double joined(const Space& space, Partial<Kind>* partials, Index total) {
  const Index count = is_host_space<Space> ? total : lesser<Index>(total, 4096);
  if (count < total) {
    launch_range<typename Traits<Space>::ItemBounds>("ridgeline::scheme::join", space, count,
                                                     JoinPartials<Kind>{partials, total, count});
  }
  using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  std::vector<Partial<Kind>> fetched(count);
  Kokkos::deep_copy(
      space, Kokkos::View<double*, Kokkos::HostSpace, Unmanaged>(&fetched.data()->value, 2 * count),
      Kokkos::View<double*, typename Space::memory_space, Unmanaged>(
          reinterpret_cast<double*>(partials), 2 * count));
  space.fence();
  Partial<Kind> all;
  for (const Partial<Kind>& partial : fetched) all.join(partial);
  return is_nan(all.magnitudes) ? all.magnitudes : all.value;
}

}  // namespace RIDGELINE_ISA
}  // namespace detail

inline namespace RIDGELINE_ISA {

// For a Stepper's advance and advance_until.

template <class Expression>
detail::Reduction<detail::Fold::sum, Expression> sum_of(const Expression& expression) {
  return {expression};
}
template <class Expression>
detail::Reduction<detail::Fold::min, Expression> min_of(const Expression& expression) {
  return {expression};
}
template <class Expression>
detail::Reduction<detail::Fold::max, Expression> max_of(const Expression& expression) {
  return {expression};
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
