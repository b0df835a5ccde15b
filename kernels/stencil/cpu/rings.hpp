// Where a team of one thread keeps its planes: in a ring of scratch for each argument. A plane ages
// by one at every turn, and stays where it is.
//
// A field's ring has the planes of all levels, one level after the other. A star needs its oldest
// plane only at the cell itself, so it writes the next level's newest over that.
#pragma once

#include "ridgeline/kernels/stencil/plan.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Layout, class Rule>
class Rings {
  using T = typename Layout::Scalar;
  static constexpr int lag = Rule::radius_z;

 public:
  /// How much older a level's planes are than those of the level before.
  static constexpr int level_ages =
      2 * lag + (Rule::is_box || Rule::has_earlier || lag == 0 ? 1 : 0);

  RIDGELINE_INLINE static int slots(const Footprints<Rule>& footprints, int argument, int steps) {
    if (argument < Rule::fields) return (steps - 1) * level_ages + 2 * lag + 1;
    if (Rule::is_earlier(argument)) return 1;
    return (steps - 1) * lag + (footprints.is_pointwise(argument) ? 1 : 2 * lag + 1);
  }
  static int planes(const Footprints<Rule>& footprints, int steps) {
    int count = 0;
    for (int argument = 0; argument < Rule::arguments; ++argument)
      count += slots(footprints, argument, steps);
    return count;
  }

  RIDGELINE_INLINE Rings(const Footprints<Rule>& footprints, int steps, int plane_size, T* scratch)
      : plane_size_(plane_size) {
    scratch += Layout::margin;
    RIDGELINE_UNROLL
    for (int argument = 0; argument < Rule::arguments; ++argument) {
      const int count = slots(footprints, argument, steps);
      rings_[argument] = {scratch, count * plane_size_, 0};
      scratch += count * plane_size_;
    }
  }

  /// The first kept column of a plane's first row.
  RIDGELINE_INLINE T* plane(int argument, int age) const {
    const Ring& ring = rings_[argument];
    const int at = ring.newest + age * plane_size_;
    return ring.start + (at < ring.size ? at : at - ring.size);
  }

  RIDGELINE_INLINE void turn() {
    RIDGELINE_UNROLL
    for (Ring& ring : rings_)
      ring.newest = (ring.newest == 0 ? ring.size : ring.newest) - plane_size_;
  }

 private:
  struct Ring {
    T* start;
    int size, newest;
  };
  Ring rings_[Rule::arguments];
  int plane_size_;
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
                2 * Shape::margin};
  }

 private:
  static constexpr int flat_cache_values = (256 << 10) / sizeof(typename Shape::Scalar);

  const Footprints<Rule>& footprints_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
