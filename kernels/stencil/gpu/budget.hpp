// How deep a pipeline fits in a team's registers and scratch. The planner and the kernel both ask,
// and in the kernel the answers fold to constants, so that the levels past that depth vanish.
#pragma once

#include "ridgeline/kernels/stencil/plan.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Shape, class Rule>
class TeamBudget {
  using T = typename Shape::Scalar;
  using Sides = typename Shape::Sides;

 public:
  RIDGELINE_INLINE explicit TeamBudget(const Footprints<Rule>& footprints) {
    constexpr int patch = Shape::rows * Shape::columns, lag = Rule::radius_z;
    int held = 0, passing = 0;  // values that each level keeps, and that the pipeline has once
    RIDGELINE_UNROLL
    for (int argument = 0; argument < Rule::arguments; ++argument) {
      const Footprint& read = footprints.of[argument];
      const int plane = !Rule::is_box ? patch
                                      : (Shape::rows + read.low.y + read.high.y) *
                                            (Shape::columns + read.low.x + read.high.x);
      areas_[argument] = -1;
      if (!footprints.is_pointwise(argument)) {
        held += plane * greater(lag + read.low.z, 2 * lag - 1);
        passing += patch + plane;
        if (!Rule::is_box)
          passing += read.reach().x * Shape::rows + read.reach().y * Shape::columns;
        if (read.reach().y > 0 || (read.reach().x > 0 && !Sides::shuffles))
          areas_[argument] = shared_++;
      } else if (Rule::is_earlier(argument)) {
        passing += patch;
      } else {
        held += patch * lag;
        passing += patch * (2 - lag);
      }
    }
    // A single step may spill a few registers, and still beat the plain loop.
    constexpr int values = (Shape::registers - addressing) * 4 / int{sizeof(T)};
    const int room = (Shape::levels == 1 ? 2 * values : values) - passing;
    RIDGELINE_UNROLL
    for (int levels = 1; levels <= Shape::levels; ++levels) {
      if (levels * held <= room && fits_team_scratch(scratch(levels) * sizeof(T), Shape::threads))
        depth_ = levels;
    }
  }

  /// Zero if not even one level fits.
  RIDGELINE_INLINE int depth() const { return depth_; }

  /// Whether threads meet through scratch, for any argument or for one, and where.
  RIDGELINE_INLINE bool shares() const { return shared_ > 0; }
  RIDGELINE_INLINE bool shares(int argument) const { return areas_[argument] >= 0; }
  RIDGELINE_INLINE int area(int level, int argument) const {
    return level * shared_ + areas_[argument];
  }
  RIDGELINE_INLINE int scratch() const { return scratch(depth_); }

  /// For passes of at most `steps` steps. Its depth is less if that is all that fits.
  Offer offer(const Demand& demand, int steps) const {
    // In instructions. Most products share one with a sum, and each field needs some for its halo.
    const double instructions = 0.6 * demand.work.operations + 14 * demand.work.slow_operations +
                                (4 + Rule::radius) * Rule::fields;
    const int depth = lesser(depth_, steps), lag = Rule::radius_z;
    const int longest_run =
        lag == 0 ? 16 : depth * depth * lag * (Shape::is_flat ? 10 : 28 * depth);
    return {depth,
            Shape::tile_width,
            Shape::tile_height,
            Shape::columns,
            Shape::rows,
            Shape::store_granule,
            longest_run,
            true,
            Shape::traffic_cost,
            Shape::update_cost * instructions / 10,
            static_cast<std::size_t>(scratch())};
  }

 private:
  static constexpr int addressing = 28;  // registers

  RIDGELINE_INLINE int scratch(int levels) const {
    return Sides::staging_size + levels * shared_ * Sides::area_size;
  }

  int areas_[Rule::arguments], shared_ = 0, depth_ = 0;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
