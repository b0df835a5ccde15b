// Cuts a grid into overlapping tiles and runs of planes, by a small model of their cost.
#pragma once

#include "ridgeline/kernels/common/mapping.hpp"
#include "ridgeline/kernels/stencil/step.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Overlapping tiles along x or y. Each fused step spoils one more cell at a tile's edge, so a tile
/// keeps only what lies a halo inside it. An edge on a wall needs no halo, unless that is periodic.
struct TiledAxis {
  int extent;   // of the grid
  int covered;  // where the last tile ends
  int halo, advance, size, count;
  int shift;              // every tile but the first starts this much early
  bool periodic = false;  // then the first does too, as that has a halo
  int pull = 0;           // the last starts this much earlier still, so as to end on the wall

  struct Span {
    int origin, size;  // the tile
    int first, last;   // the cells that it keeps
  };

  RIDGELINE_INLINE Span span(int tile) const {
    const int start = tile * advance - shift;
    const int origin = periodic ? start : greater(start, 0);
    return {origin - (tile + 1 == count ? pull : 0), lesser(start + size, covered) - origin,
            tile == 0 ? 0 : start + halo,
            tile + 1 == count ? extent : lesser(extent, start + advance + halo)};
  }
};

/// At least about `count` equal tiles of at most `largest` cells. They start at multiples of
/// `granule` and keep cells from multiples of `boundary` on, which is 1 or a multiple of the
/// granule.
RIDGELINE_SHARED inline TiledAxis tile_axis(int extent, bool periodic, int levels, int granule,
                                            int boundary, int largest, int count) {
  const int covered = round_up(extent, granule);
  const int halo = round_up(levels, lesser(granule, boundary));
  const int overlap = round_up(2 * halo, granule);
  const int unit = greater(granule, boundary);
  if (periodic) {
    count = greater(count, ceil_div(extent, (largest - overlap) / unit * unit));
    const int advance = round_up(ceil_div(extent, count), unit);
    return {extent,
            covered + overlap - halo,
            halo,
            advance,
            advance + overlap,
            ceil_div(extent, advance),
            halo,
            true};
  }
  if (covered <= largest && (count == 1 || covered <= overlap)) {
    return {extent, covered, halo, covered, covered, 1, 0};
  }
  const int shift = halo % boundary;
  const int length = covered + shift - overlap;
  count = greater(count, ceil_div(length, (largest - overlap) / unit * unit));
  const int advance = round_up(ceil_div(length, count), unit);
  return {extent,
          covered,
          halo,
          advance,
          advance + overlap,
          ceil_div(length, advance),
          shift,
          false,
          boundary == 1 && length > advance ? covered - extent : 0};
}

struct FusedPlan {
  int shape;
  TiledAxis x, y;
  int run_planes,
      runs;     // along z; equal, so that neighbours march together and share halos in cache
  int levels;   // steps a pass
  double cost;  // of all passes, in one processor's cell copies
  Window window;

  /// Whether every patch is whole rows of the grid that follow each other.
  RIDGELINE_INLINE bool has_whole_patches(int rows) const {
    return y.periodic ? y.extent % rows == 0 && y.halo % rows == 0 : y.covered - y.pull == y.extent;
  }
  Index teams() const { return Index{x.count} * y.count * runs; }
};

/// What a plan goes by.
struct Sketch {
  GridExtents n;
  bool periodic_x, periodic_y, periodic_z;
  double effort;  // a cell's arithmetic, for each of its fields, over that of plain diffusion
};

/// The cost of one unfused step, in the same units.
template <class Backend>
double single_step_cost(const Sketch& grid, int processors) {
  return greater(1.1, 0.2 * grid.effort) * static_cast<double>(grid.n.cells()) / processors +
         Backend::launch_cell_copies;
}

template <class Backend, class Shape>
FusedPlan plan_fused(const Sketch& grid, const Window& window, Index steps,
                     const Occupancy& occupancy) {
  const GridExtents& n = grid.n;
  const int planes = window.z_last - window.z_first;
  FusedPlan plan{};
  plan.window = window;
  plan.levels = static_cast<int>(lesser<Index>(Shape::levels, steps));
  // A periodic halo wraps round once, which covers as many steps as the axis has cells.
  if (grid.periodic_x) plan.levels = lesser(plan.levels, n.x);
  if (grid.periodic_y) plan.levels = lesser(plan.levels, n.y);
  if (grid.periodic_z) plan.levels = lesser(plan.levels, n.z);
  const Index passes = ceil_div<Index>(steps, plan.levels);
  const int depth = Shape::fixed_patch ? Shape::levels : plan.levels;
  constexpr int pack = Shape::Pack::width;
  plan.x = tile_axis(n.x, grid.periodic_x, depth, pack, greater(pack, Shape::store_granule),
                     Shape::tile_width, 1);
  const auto rows = [&](int count) {
    return Shape::is_flat ? TiledAxis{1, 1, 0, 1, 1, 1, 0}
                          : tile_axis(n.y, grid.periodic_y, depth, Shape::row_granule, 1,
                                      Shape::tile_height, count);
  };

  FusedPlan best{};
  best.cost = prohibitive_cost;
  const int fewest = rows(1).count;
  for (int count = fewest; count < fewest + (Shape::fixed_patch || Shape::is_flat ? 1 : 8);
       ++count) {
    plan.y = rows(count);
    const Index tiles = Index{plan.x.count} * plan.y.count;
    const double cells = static_cast<double>(plan.x.size) * plan.y.size;
    // A fixed patch computes all of its tile; a flexible one skips the spoilt rows.
    const double updated = Shape::fixed_patch
                               ? Shape::tile_width * Shape::tile_height
                               : cells - (plan.y.count > 1 ? plan.x.size * (depth + 1) : 0);
    const double plane =
        Shape::traffic_cost * cells + Shape::update_cost * grid.effort * updated * depth;
    for (int waves = 1; waves <= 8; ++waves) {
      const Index runs =
          greater<Index>(1, Index{waves} * occupancy.processors * occupancy.teams / tiles);
      plan.run_planes = static_cast<int>(ceil_div<Index>(planes, runs));
      plan.runs = ceil_div(planes, plan.run_planes);
      const double team = plane * (plan.run_planes + 2 * depth + Shape::lookahead);
      plan.cost = static_cast<double>(passes) *
                  (team * launch_length<Backend, Shape>(plan.teams(), occupancy) +
                   Backend::launch_cell_copies);
      if (plan.cost < best.cost) best = plan;
    }
  }
  return best;
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
