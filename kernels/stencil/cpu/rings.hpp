// Where a team of one thread keeps its planes: in a ring of scratch for each argument. A plane ages
// by one at every turn, and stays where it is.
//
// A field's ring has the planes of all levels, one level after the other. A star needs its oldest
// plane only at the cell itself, so it writes the next level's newest over that.
//
// With two axes a plane is one row, too little to pay for a turn. A turn then takes several: its
// `stride`. Each level makes them all before the next starts, and the rings are that much longer.
#pragma once

#include "ridgeline/kernels/stencil/plan.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Layout, class Rule>
class Rings {
  using T = typename Layout::Scalar;
  static constexpr int lag = Rule::radius_z;

 public:
  /// What all rings together may spend on their stride. A single step gains less from a long one,
  /// and its loads then overlap its arithmetic less.
  RIDGELINE_INLINE static constexpr int stride_values(int steps) {
    return Rule::axes != 2 ? 0 : (steps == 1 ? 8 << 10 : 32 << 10) / int{sizeof(T)};
  }

  /// How much older a level's planes are than those of the level before. Earlier levels stay where
  /// they were made, and must outlast the turn.
  RIDGELINE_INLINE static int level_ages(int stride) {
    return 2 * lag + (Rule::has_earlier ? stride : Rule::is_box || lag == 0 ? 1 : 0);
  }

  RIDGELINE_INLINE static int slots(const Footprints<Rule>& footprints, int argument, int steps,
                                    int stride) {
    if (argument < Rule::fields) return (steps - 1) * level_ages(stride) + 2 * lag + stride;
    if (Rule::is_earlier(argument)) return stride;
    return (steps - 1) * lag + (footprints.is_pointwise(argument) ? 0 : 2 * lag) + stride;
  }
  RIDGELINE_INLINE static int planes(const Footprints<Rule>& footprints, int steps,
                                     int stride = 1) {
    int count = 0;
    RIDGELINE_UNROLL
    for (int argument = 0; argument < Rule::arguments; ++argument)
      count += slots(footprints, argument, steps, stride);
    return count;
  }

  RIDGELINE_INLINE Rings(const Footprints<Rule>& footprints, int steps, int plane_size, T* scratch)
      : plane_size_(plane_size) {
    const int growth = planes(footprints, steps, 2) - planes(footprints, steps, 1);
    stride_ += stride_values(steps) / (growth * plane_size);
    scratch += Layout::margin;
    RIDGELINE_UNROLL
    for (int argument = 0; argument < Rule::arguments; ++argument) {
      const int count = slots(footprints, argument, steps, stride());
      rings_[argument] = {scratch, count * plane_size_, 0};
      scratch += count * plane_size_;
    }
  }

  RIDGELINE_INLINE int stride() const { return Rule::axes == 2 ? stride_ : 1; }

  /// A plane's first row. A turn's first plane has the age 0, and its later ones are negative.
  RIDGELINE_INLINE T* plane(int argument, int age) const {
    const Ring& ring = rings_[argument];
    const int at = ring.newest + (age + stride() - 1) * plane_size_;
    return ring.start + (at < ring.size ? at : at - ring.size);
  }

  /// The plane whose age is one less.
  template <class Pointer>
  RIDGELINE_INLINE Pointer after(int argument, Pointer plane) const {
    const Ring& ring = rings_[argument];
    return (plane == ring.start ? plane + ring.size : plane) - plane_size_;
  }

  RIDGELINE_INLINE void turn() {
    RIDGELINE_UNROLL
    for (Ring& ring : rings_) {
      ring.newest -= stride() * plane_size_;
      if (ring.newest < 0) ring.newest += ring.size;
    }
  }

 private:
  struct Ring {
    T* start;
    int size, newest;
  };
  Ring rings_[Rule::arguments];
  int plane_size_, stride_ = 1;
};

/// A shape gives the rings as many rows as its own tile would need for a plain star.
template <class Shape, class Rule>
class CacheBudget {
 public:
  explicit CacheBudget(const Footprints<Rule>& footprints) : footprints_(footprints) {}

  /// For passes of at most `steps` steps. Its depth is less if that is all that fits.
  Offer offer(const Demand& demand, int steps) const {
    int depth = lesser(lesser(steps, int{Shape::levels}), Shape::halo / greater(1, demand.x.halo));
    const auto planes = [&] {
      return Rings<typename Shape::Layout, Rule>::planes(footprints_, depth);
    };
    const auto least_height = [&] { return 3 * depth * demand.y.halo + 4; };
    while (!Shape::is_flat && depth > 1 && Shape::budget_rows / planes() < least_height()) --depth;
    const int height = Shape::is_flat ? 1 : greater(least_height(), Shape::budget_rows / planes());
    // In a flat grid's single step, rows are as long as leaves them all in cache.
    const int width = !Shape::is_flat ? Shape::tile_width
                                      : lesser(int{Shape::tile_width},
                                               greater(512, flat_cache_values / planes()));
    // On three axes, most planes come from the second cache.
    const int far_reads = Shape::is_flat ? 0 : 2 * (Rule::radius - 1) * Rule::fields;
    const double instructions = demand.work.reads + 5 * far_reads + 0.6 * demand.work.operations +
                                12 * demand.work.slow_operations + 6 * Rule::arguments;
    // A tile that meets a wall keeps rows in place of its halo, and still has room for one.
    const int plane_rows = height + 2 * depth * demand.y.halo;
    return {depth,
            width + 2 * depth * demand.x.halo,
            height,
            1,
            1,
            Shape::halo,
            INT32_MAX,
            false,
            Shape::traffic_cost,
            Shape::update_cost * instructions / 20,
            static_cast<std::size_t>(planes()) *
                    Shape::plane_size(Shape::pitch_for(width + 2 * Shape::halo), plane_rows) +
                Rings<typename Shape::Layout, Rule>::stride_values(depth) + 2 * Shape::margin};
  }

 private:
  static constexpr int flat_cache_values = (256 << 10) / sizeof(typename Shape::Scalar);

  const Footprints<Rule>& footprints_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
