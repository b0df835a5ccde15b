// Where a team of one thread keeps a scheme's planes: in a ring of scratch for each version of each
// slot. A stage that reads a slot only at the cell writes over it, and so needs no new ring.
#pragma once

#include "ridgeline/kernels/stencil/scheme/cuts.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Version 0 comes from memory, and level l makes version l + 1.
struct SchemeRings {
  struct Ring {
    int first = 0, length = 0;  ///< In planes.
  };
  /// Of a slot as it is at one version.
  struct Entry {
    std::uint16_t ring = 0;
    std::uint8_t ghosts[2] = {};  ///< The planes that later levels read beyond the walls of z.
    bool is_read_sideways = false;
  };

  int levels = 0, planes = 0, count = 0;
  /// The planes of a turn. With two axes each is one row, and a level that makes several in turn
  /// finds most of what it reads in the first cache.
  int stride = 1;
  int delays[most_levels + 1] = {};  ///< The planes by which a version trails the first.
  Margins halos[most_levels + 1];    ///< What later levels need of it.
  Entry entries[most_levels + 1][most_arguments];
  std::vector<Ring> rings;

  SchemeRings() = default;
  RIDGELINE_COLD SchemeRings(const SchemeDemand& demand, int depth)
      : levels(depth * demand.outline.stage_count()), stride(demand.outline.axes == 2 ? 8 : 1) {
    const auto margins = [&](int level) { return demand.stages[level % demand.stages.size()]; };
    for (int level = 0; level < levels; ++level) {
      delays[level + 1] = delays[level] + margins(level).of[2][high_side];
      halos[levels - 1 - level] = halos[levels - level];
      halos[levels - 1 - level].add(margins(levels - 1 - level));
    }
    for (int slot = 0; slot < demand.outline.slots; ++slot) {
      // The current version, when its ring's planes are first written, and when last read.
      int version = 0, born = 0, last_read = 0;
      if (has_slot(demand.outline.loaded, slot)) entries[0][slot].ring = add_ring();
      bool has_ring = has_slot(demand.outline.loaded, slot);
      const auto keep_until = [&](int delay) {
        last_read = greater(last_read, delay);
        rings.back().length = greater(rings.back().length, delay - born + 1);
      };
      for (int level = 0; level < levels; ++level) {
        const Outline::Stage& stage = demand.outline.at_level(level);
        const SlotRead& read = stage.reads[slot];
        const int delay = delays[level + 1];
        const bool is_pointwise = read.reach().most() == 0;
        if (read.is_read())
          keep_until(delay + (read.reach().z > 0 ? margins(level).of[2][low_side] : 0));
        Entry& entry = entries[version][slot];
        for (const Side side : {low_side, high_side})
          entry.ghosts[side] = greater<int>(entry.ghosts[side], read.toward(2, side));
        entry.is_read_sideways = entry.is_read_sideways || read.reach().x + read.reach().y > 0;

        entries[level + 1][slot].ring = entry.ring;
        if (!has_slot(stage.writes, slot)) continue;
        if (!has_ring || !is_pointwise || !read.is_read() || last_read > delay)
          entries[level + 1][slot].ring = add_ring(), born = last_read = delay;
        has_ring = true, version = level + 1;
        keep_until(delay);
      }
      if (has_slot(demand.outline.loaded, slot)) keep_until(delays[levels]);
    }
    for (Ring& ring : rings) ring.length += stride - 1, ring.first = planes, planes += ring.length;
  }

 private:
  std::uint16_t add_ring() {
    rings.push_back({0, 1});
    return static_cast<std::uint16_t>(count++);
  }
};

/// Rows and planes are odd numbers of lines apart, to stay out of each other's cache sets.
template <class T>
struct SchemeLayout {
  static constexpr int line = 64 / static_cast<int>(sizeof(T));

  RIDGELINE_INLINE static int pitch(int width) { return ((ceil_div(width, line) + 3) | 1) * line; }
  RIDGELINE_INLINE static int plane_size(int width, int height) {
    return ((pitch(width) / line * height) | 1) * line;
  }
};

/// The rows that a step takes from the second cache for each one that it makes.
inline int rows_from_afar(const Outline& outline, int row_bytes) {
  constexpr int first_cache_bytes = 32 << 10;
  int all = 0;
  for (const Outline::Stage& stage : outline.stages) {
    int newest = count_of(stage.writes), older = 0;
    for (const SlotRead& read : stage.reads)
      newest += read.is_read() ? 1 : 0, older += read.low.z + read.high.z;
    all += newest +
           (outline.axes == 2 && (newest + older) * row_bytes <= first_cache_bytes ? 0 : older);
  }
  return all;
}

/// For passes of `depth` steps: the cheapest of some tiles whose rings fit in cache.
template <class Backend, class Shape>
RIDGELINE_COLD SchemePlan plan_for_cpu(const typename Backend::Space& space,
                                       const SchemeDemand& demand, int depth, int ring_planes) {
  using T = typename Shape::Scalar;
  using Layout = SchemeLayout<T>;
  SchemePlan best;
  if (!demand.allows(depth)) return best;
  const Outline& outline = demand.outline;
  const Margins halo = demand.halo(depth);
  const int cache_values = Shape::cache_bytes / int{sizeof(T)};
  const int loaded = count_of(outline.loaded), stored = count_of(outline.stored);
  const double instructions =
      outline.work.reads + 0.6 * outline.work.operations + 12 * outline.work.slow_operations;
  const Occupancy occupancy{Backend::processors(space), 1};
  for (int bytes = 512; bytes <= 16384; bytes *= 2) {
    SchemePlan plan;
    plan.halo = halo;
    plan.x = Cut::of(demand.extents[0], bytes / int{sizeof(T)}, Layout::line);
    plan.width = plan.x.advance + halo.across(0);
    const int rows = cache_values / ring_planes / Layout::pitch(plan.width) - halo.across(1);
    if (rows < 1 && best.depth > 0) break;
    plan.y = Cut::of(demand.extents[1], greater(rows, greater(1, halo.across(1) / 2)));
    plan.height = plan.y.advance + halo.across(1);
    plan.scratch =
        static_cast<std::size_t>(ring_planes) * Layout::plane_size(plan.width, plan.height) +
        2 * Layout::line;

    // A row costs as much as some lines, both from memory and in a level's loop.
    const double covered = (plan.width + 6.0 * Layout::line) * plan.height;
    const double kept = (plan.x.advance + 6.0 * Layout::line) * plan.y.advance;
    const double far_rows = rows_from_afar(outline, plan.width * int{sizeof(T)});
    const double update = 0.01 * (instructions + 2 * far_rows);
    const double warming = 0.4 * loaded * covered + update * depth * (covered + kept) / 2;
    cut_runs<Backend, Shape>(plan, demand.extents[2], INT32_MAX, occupancy, [&](int planes) {
      return (warming + 0.4 * stored * kept) * planes + warming * (halo.across(2) + 1);
    });
    plan.depth = depth;
    if (plan.cost < best.cost) best = plan;
    if (plan.x.count == 1) break;
  }
  return best;
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
