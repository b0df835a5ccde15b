// How many of a scheme's steps fit in a team's registers and scratch. The planner and the kernel
// both ask, and in the kernel the answers fold to constants.
#pragma once

#include "ridgeline/kernels/stencil/scheme/cuts.hpp"
#include "ridgeline/kernels/stencil/scheme/gpu/lines.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Shape, class Form>
class SchemeBudget {
  using T = typename Shape::Scalar;
  using Sides = typename Shape::Sides;
  static constexpr int stages = Form::stages, radius = Form::radius_z;

 public:
  static constexpr int most_steps = Shape::levels / stages;

  RIDGELINE_INLINE explicit SchemeBudget(const SchemeReads<Form>& reads) {
    int held = 0, spared = 0, passing = 0;  // planes: for each step, and once
    int across_x = 0, across_y = 0;
    Slots live = Form::loaded;
    RIDGELINE_UNROLL
    for (int stage = stages - 1; stage >= 0; --stage) {
      live &= ~Form::Scheme::writes(stage);
      int areas = 0, lag = 0, leads = 0, slots = 0;
      Footprint all;
      Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
        const SlotRead& read = reads.of[stage][slot];
        live |= read.is_read() ? only(slot) : 0;
        slots += has_slot(live, slot) ? 1 : 0;
        lag = greater(lag, lead(read)), leads += lead(read), held += read.low.z;
        all.low = all.low.with(read.low), all.high = all.high.with(read.high);
        RIDGELINE_UNROLL
        for (int dz = -radius; dz <= radius; ++dz) areas += is_shown(read, dz) ? 1 : 0;
      });
      lags_[stage] = lag, step_lag_ += lag, areas_ = greater(areas_, areas);
      held += slots * lag, spared = slots * lag - leads, passing = greater(passing, slots);
      across_x += all.low.x + all.high.x, across_y += all.low.y + all.high.y;
    }
    constexpr int patch_words = Shape::rows * Shape::columns * int{sizeof(T)} / 4;
    constexpr int planes = (Shape::registers - addressing) / patch_words - count_of(Form::loaded);
    const int room = planes + spared - passing;
    // A single step may spill some registers, and still beat a launch for each stage.
    depth_ = held <= room + planes && fits(1) ? 1 : 0;
    RIDGELINE_UNROLL
    for (int steps = 2; steps <= most_steps; ++steps) {
      if (fits(1) && steps * held <= room && 5 * steps * across_x <= Shape::tile_width &&
          3 * steps * across_y <= Shape::tile_height)
        depth_ = steps;
    }
  }

  /// How far above the plane that it makes a stage needs a slot. The images of its lower ghosts lie
  /// there too.
  RIDGELINE_INLINE static int lead(const SlotRead& read) {
    return greater(read.high.z, read.high.z > 0 ? read.low.z : read.low.z - 1);
  }
  /// Whether threads get this plane's neighbours through scratch.
  RIDGELINE_INLINE static bool is_shown(const SlotRead& read, int dz) {
    return ((read.other_rows | (Sides::shuffles ? 0 : read.west | read.east)) &
            SlotRead::plane(dz)) != 0;
  }

  /// Zero if not even one step fits.
  RIDGELINE_INLINE int depth() const { return depth_; }
  /// The planes by which a stage trails the one before, and a step.
  RIDGELINE_INLINE int lag(int stage) const { return lags_[stage]; }
  RIDGELINE_INLINE int step_lag() const { return step_lag_; }

  /// Of one level. Where two levels' areas fit, they take turns, and so need half the barriers.
  RIDGELINE_INLINE int areas() const { return areas_; }
  RIDGELINE_INLINE bool alternates() const { return fits(2); }
  RIDGELINE_INLINE int scratch() const { return scratch(alternates() ? 2 : 1); }

 private:
  static constexpr int addressing = Shape::is_flat ? 72 : 36;  // registers

  /// A tile that is being fixed up lies over the areas. The WallLines come last.
  RIDGELINE_INLINE int scratch(int sets) const {
    const int shared =
        greater(sets * areas_ * Sides::area_size, Shape::tile_width * Shape::tile_height);
    return Sides::staging_size + round_up(shared, 4) + WallLines<Shape, Form>::size;
  }
  RIDGELINE_INLINE bool fits(int sets) const {
    return fits_team_scratch(scratch(sets) * sizeof(T), Shape::threads);
  }

  int lags_[stages] = {}, step_lag_ = 0, areas_ = 0, depth_ = 0;
};

/// For passes of `depth` steps.
template <class Backend, class Shape>
RIDGELINE_COLD SchemePlan plan_for_teams(const typename Backend::Space& space,
                                         const SchemeDemand& demand, int depth, int step_lag,
                                         int scratch) {
  SchemePlan plan;
  plan.halo = demand.halo(depth);
  int& west = plan.halo.of[0][low_side];
  west = round_up(west, Shape::columns);
  const int width = Shape::tile_width - plan.halo.across(0);
  const int height = Shape::tile_height - plan.halo.across(1);
  constexpr int granule = round_up(Shape::store_granule, Shape::columns);
  if (!demand.allows(depth) || demand.has_far_images || width < granule || height < 1) return plan;
  plan.x = Cut::of(demand.extents[0], width, granule), plan.y = Cut::of(demand.extents[1], height);
  plan.width = Shape::tile_width, plan.height = Shape::tile_height;
  plan.scratch = scratch;
  const bool has_plain_ends = demand.periodic[0] && demand.extents[0] % Shape::columns == 0;
  if (Shape::is_flat && plan.x.count > 2 && !has_plain_ends) plan.end_parts = 4;

  const Outline& outline = demand.outline;
  const double covered = 1.0 * plan.width * plan.height;
  const double kept = 1.0 * demand.extents[0] * demand.extents[1] / plan.x.count / plan.y.count;
  const double copies = 0.5 * (count_of(outline.loaded) + count_of(outline.stored));
  const double instructions =
      0.6 * outline.work.operations + 14 * outline.work.slow_operations + 0.5 * outline.work.reads;
  const double warming = covered * (0.4 * copies + 0.01 * instructions * depth);
  const double plane = greater(copies * (0.9 * kept + 0.2 * covered), warming);
  const int warm_planes = plan.halo.of[2][low_side] + depth * step_lag;
  const int longest = 12 * (1 + warm_planes);
  cut_runs<Backend, Shape>(
      plan, demand.extents[2], longest, occupancy_of<Backend, Shape>(space, scratch),
      [&](int planes) { return plane * planes + warming * (warm_planes + 1); });
  plan.depth = plan.cost < prohibitive_cost ? depth : 0;
  return plan;
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
