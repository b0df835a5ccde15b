// Cuts a pass into tiles and runs of planes, by a small model of its cost. The unit is the time in
// which one processor copies one value.
#pragma once

#include "ridgeline/kernels/common/mapping.hpp"
#include "ridgeline/kernels/stencil/footprint.hpp"
#include "ridgeline/kernels/stencil/step.hpp"
#include "ridgeline/kernels/stencil/tiling.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// A stencil on its grid, as far as a plan depends on them.
struct Demand {
  Tiling x, y, z;  ///< Each as one tile, with the halo of one step.
  Window window;
  int axes, arguments, fields, evolving;
  OperationCounts work;

  double cells() const { return 1.0 * x.extent * y.extent * (window.z_last - window.z_first); }
  /// What a pass of so many steps moves, for each cell.
  double copies(int depth) const { return 0.5 * (arguments + (depth > 1 ? evolving : fields)); }
};

/// What a shape offers a stencil for passes of `depth` steps.
struct Offer {
  int depth;
  int width, height;       ///< Of the largest tile, with its halo.
  int columns, rows;       ///< Of a patch.
  int store_granule;       ///< Tiles keep cells from multiples of this on.
  int longest_run;         ///< Teams that march further drift apart, and then use memory less well.
  bool computes_all;       ///< Even the cells of a tile that nothing depends on.
  double traffic, update;  ///< The cost of a copy that overlaps arithmetic, and of updating a cell.
  std::size_t scratch;     ///< In values.
};

struct PassPlan {
  Tiling x{}, y{};
  Window window{};
  int run = 1;  ///< The planes that a team marches. With one axis, the tiles that it takes in turn.
  int runs = 1;   ///< They are equal, so that neighbours march together and share halos in cache.
  int tiles = 1;  ///< Side by side.
  int depth = 1;
  std::size_t scratch = 0;
  bool streams = false;     ///< Whether the output is too large to stay in cache.
  bool prefetches = false;  ///< Whether the grids are too large for the processors' own caches.
  double cost = prohibitive_cost;

  bool exists() const { return cost < prohibitive_cost; }
  Index teams() const { return Index{tiles} * runs; }
};

/// `Team` has the `threads` of the shape.
template <class Backend, class Team>
RIDGELINE_COLD PassPlan plan_pass(const Demand& demand, const Offer& offer,
                                  const Occupancy& occupancy) {
  const auto deepened = [&](Tiling axis, int patch) {
    axis.halo *= offer.depth, axis.patch = patch;
    return axis;
  };
  const Tiling x = deepened(demand.x, offer.columns), y = deepened(demand.y, offer.rows),
               z = deepened(demand.z, 1);
  PassPlan plan, best;
  // A halo wraps round only once.
  for (const Tiling& axis : {x, y, z}) {
    if (axis.periodic && round_up(axis.halo, axis.patch) > axis.extent) return best;
  }
  plan.window = demand.window, plan.depth = offer.depth, plan.scratch = offer.scratch;
  plan.x = tile_axis(x, offer.store_granule, offer.width, 1);
  if (!plan.x.fits(offer.width)) return best;

  const int length = demand.axes == 1 ? plan.x.count : demand.window.z_last - demand.window.z_first;
  const bool is_shared = occupancy.processors > 1;
  const int fewest = tile_axis(y, 1, offer.height, 1).count;
  const int choices = demand.axes == 3 && !offer.computes_all && is_shared ? 6 : 1;
  for (int count = fewest; count < fewest + choices; ++count) {
    plan.y = tile_axis(y, 1, offer.height, count);
    const Index tiles = demand.axes == 1 ? 1 : Index{plan.x.count} * plan.y.count;
    if (!plan.y.fits(offer.height) || tiles > INT32_MAX) continue;
    plan.tiles = static_cast<int>(tiles);
    const double width = plan.x.covered(plan.x.count / 2).size();
    const double covered = width * plan.y.covered(plan.y.count / 2).size();
    const double kept = 1.0 * x.extent * y.extent / plan.x.count / plan.y.count;
    const double updated = offer.computes_all ? offer.width * offer.height : (covered + kept) / 2;
    const double copies = demand.copies(offer.depth);
    const double warming = copies * offer.traffic * covered + offer.update * updated * offer.depth;
    const double plane = greater(copies * (0.9 * kept + 0.2 * covered), warming);
    const auto consider = [&](Index runs, double discount) {
      plan.run = static_cast<int>(ceil_div<Index>(length, greater<Index>(1, runs)));
      plan.runs = ceil_div(length, plan.run);
      const double team = plane * plan.run + warming * ((offer.computes_all ? 2 : 1) * z.halo + 1);
      plan.cost = discount * team * launch_length<Backend, Team>(plan.teams(), occupancy) +
                  Backend::launch_cell_copies;
      if (plan.cost < best.cost) best = plan;
    };
    const Index at_once = Index{occupancy.processors} * occupancy.teams;
    const Index least = greater<Index>(1, tiles * (length / offer.longest_run) / at_once);
    for (Index waves = least; waves < least + (!is_shared ? 1 : least > 1 ? 2 : 7); ++waves)
      consider(waves * at_once / tiles, 1);
    // In a slab of its own, a CPU thread's prefetches disturb no other.
    if (!offer.computes_all && plan.x.count > 1) consider(occupancy.processors, 0.9);
  }
  return best;
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
