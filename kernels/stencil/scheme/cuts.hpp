// How a scheme's pass is cut into tiles and runs of planes, and the halos that its stages need.
#pragma once

#include "ridgeline/kernels/common/mapping.hpp"
#include "ridgeline/kernels/stencil/scheme/edges.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Cells before and after, along x, y and z.
struct Margins {
  int of[3][2] = {};

  RIDGELINE_INLINE int across(int axis) const { return of[axis][low_side] + of[axis][high_side]; }
  RIDGELINE_INLINE Span around(const Span& span, int axis) const {
    return {span.first - of[axis][low_side], span.last + of[axis][high_side]};
  }
  void add(const Margins& other, int times = 1) {
    for (int wall = 0; wall < 6; ++wall)
      of[wall / 2][wall % 2] += times * other.of[wall / 2][wall % 2];
  }
};

/// A scheme between its walls, as far as a plan depends on them.
struct SchemeDemand {
  const Outline& outline;
  std::array<int, 3> extents{};
  std::array<bool, 3> periodic{};
  /// What a stage's cell depends on. A ghost's image may lie on the cell's other side.
  std::vector<Margins> stages;
  Margins step;
  /// Whether a stage that reads to one side of z has a ghost there whose image lies past that
  /// reach.
  bool has_far_images = false;

  template <class T>
  RIDGELINE_COLD SchemeDemand(const Outline& given, const Edges<T>& edges) : outline(given) {
    for (int axis = 0; axis < 3; ++axis)
      extents[axis] = edges.axes[axis].extent, periodic[axis] = edges.axes[axis].periodic;
    for (const Outline::Stage& stage : outline.stages) {
      Margins margins;
      for (int slot = 0; slot < outline.slots; ++slot) {
        for (int wall = 0; wall < 6; ++wall) {
          const int axis = wall / 2, side = wall % 2, reach = stage.reads[slot].toward(axis, side);
          if (reach == 0) continue;
          const int image = periodic[axis] ? 0 : edges.faces[slot][axis][side].images[reach - 1];
          int(&own)[2] = margins.of[axis];
          own[side] = greater(own[side], reach), own[1 - side] = greater(own[1 - side], image);
          if (axis == 2 && image == reach && stage.reads[slot].toward(2, 1 - side) == 0)
            has_far_images = true;
        }
      }
      stages.push_back(margins), step.add(margins);
    }
  }

  Margins halo(int steps) const {
    Margins all;
    all.add(step, steps);
    return all;
  }
  /// A halo wraps round only once.
  bool allows(int steps) const {
    const Margins all = halo(steps);
    for (int wall = 0; wall < 6; ++wall) {
      if (periodic[wall / 2] && all.of[wall / 2][wall % 2] > extents[wall / 2]) return false;
    }
    return true;
  }
  double cells() const { return 1.0 * extents[0] * extents[1] * extents[2]; }
};

/// Equal parts of an axis.
struct Cut {
  int extent = 1, advance = 1, count = 1;

  /// The fewest that are at most `longest`, and start at multiples of `granule`.
  static Cut of(int extent, int longest, int granule = 1) {
    const int count = ceil_div(extent, longest / granule * granule);
    const int advance = round_up(ceil_div(extent, count), granule);
    return {extent, advance, ceil_div(extent, advance)};
  }
  RIDGELINE_INLINE Span part(int number) const {
    return {number * advance, lesser(extent, (number + 1) * advance)};
  }
};

struct SchemePlan {
  Cut x, y, z;
  Margins halo;
  int depth = 0;              ///< Steps a pass; none if there is no such plan.
  int width = 0, height = 0;  ///< Of a tile in scratch or registers.
  std::size_t scratch = 0;
  double cost = prohibitive_cost;  ///< In the time in which one processor copies one value.

  /// If above 1, the first and the last tile of a flat grid have runs so many times shorter. They
  /// take longer over a plane, and so go first too.
  int end_parts = 1;

  RIDGELINE_INLINE Cut end_runs() const {
    const int advance = ceil_div(z.advance, end_parts);
    return {z.extent, advance, ceil_div(z.extent, advance)};
  }
  Index teams() const {
    if (end_parts > 1) return Index{x.count - 2} * z.count + Index{2} * end_runs().count;
    return Index{x.count} * y.count * z.count;
  }
  /// The cells that a team writes.
  RIDGELINE_INLINE Bounds kept(int team) const {
    if (end_parts == 1) {
      return {{x.part(team % x.count), y.part(team / x.count % y.count),
               z.part(team / x.count / y.count)}};
    }
    const int inner = team - 2 * end_runs().count;
    if (inner < 0)
      return {{x.part(team % 2 * (x.count - 1)), y.part(0), end_runs().part(team / 2)}};
    return {{x.part(1 + inner % (x.count - 2)), y.part(0), z.part(inner / (x.count - 2))}};
  }
};

/// Takes the cheapest of some numbers of runs along z. `run_cost(planes)` is a team's, and runs are
/// at most about `longest`.
template <class Backend, class Shape, class RunCost>
void cut_runs(SchemePlan& plan, int extent, int longest, const Occupancy& occupancy,
              const RunCost& run_cost) {
  const Index tiles = Index{plan.x.count} * plan.y.count + 2 * (plan.end_parts - 1);
  const Index at_once = Index{occupancy.processors} * occupancy.teams;
  const Index least = greater<Index>(1, tiles * (extent / longest) / at_once);
  SchemePlan trial = plan;
  for (Index waves = least; waves < least + 8; ++waves) {
    const Index runs = greater<Index>(1, waves * at_once / tiles);
    trial.z = Cut::of(extent, static_cast<int>(ceil_div<Index>(extent, runs)));
    trial.cost =
        run_cost(trial.z.advance) * launch_length<Backend, Shape>(trial.teams(), occupancy) +
        Backend::launch_cell_copies;
    if (trial.teams() <= INT32_MAX && trial.cost < plan.cost) plan = trial;
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
