// Several steps in one pass over memory. A team owns a tile in x and y and marches it along z.
//
// Its planes wait in a queue. Time level l has plane z - l in slot 2l and the two before it in
// slots 2l + 1 and 2l + 2. One update makes plane z - l - 1 of level l + 1 from those three and
// writes it over the oldest, which is just where level l + 1 looks for its newest. So a plane
// enters slot 0 from memory, every level updates once, the last slot goes back to memory, and the
// queue shifts.
//
// A zero-flux wall is a mirror, and a mirrored field stays mirrored; so reflecting indices on the
// way in serves every level. Where the planes live, and how neighbours meet, is the back end's
// affair.
#pragma once

#include "ridgeline/kernels/stencil/plan.hpp"

namespace ridgeline::detail {

RIDGELINE_INLINE int mirrored(int index, int extent) {
  const int reflected = index < 0 ? -1 - index : index < extent ? index : 2 * extent - 1 - index;
  return greater(0, lesser(reflected, extent - 1));
}

/// `Packed`: rows may be read and written a pack at a time, as far as they hold whole packs.
template <class Backend, class Shape, bool Packed, bool Uniform>
struct FusedSteps {
  using T = typename Shape::Scalar;
  using Pack = typename Shape::Pack;
  using Patch = typename Shape::Patch;
  using Span = TiledAxis::Span;

  StepOperands<T> step;
  FusedPlan plan;
  int steps;
  Rates<T> rates[Shape::levels];  // zero at levels past `steps`, which so pass their planes on
  bool streaming;

  /// How many of a patch's packs, the first at `x`, end at or before `limit`.
  RIDGELINE_INLINE static int packs_before(const Patch& patch, int x, int limit) {
    return greater(0, lesser(patch.packs(), (limit - x) / Pack::width));
  }

  RIDGELINE_INLINE void read_row(Patch& patch, int slot, int row, const T* source, int x,
                                 const Span& xs) const {
    const auto target = patch.row(slot, row);
    const int whole =
        Packed ? packs_before(patch, x, lesser(step.extents.x, xs.origin + xs.size)) : 0;
    for (int pack = 0; pack < patch.packs(); ++pack) {
      if (pack < whole) {
        target.set(pack, Pack::load(source + x + pack * Pack::width));
      } else if constexpr (!Packed || !Pack::needs_alignment) {
        Pack gathered{};
        RIDGELINE_UNROLL_FIXED
        for (int lane = 0; lane < Pack::width; ++lane) {
          gathered.set(lane, source[mirrored(x + pack * Pack::width + lane, step.extents.x)]);
        }
        target.set(pack, gathered);
      }
    }
  }

  RIDGELINE_INLINE void write_row(Patch& patch, int slot, int row, T* target, int x,
                                  const Span& xs) const {
    const auto source = patch.row(slot, row);
    const bool stream = Shape::always_streams || streaming;
    for (int pack = 0; pack < patch.packs(); ++pack, x += Pack::width) {
      if (x < xs.first || x >= xs.last) continue;
      const Pack values = source.get(pack);
      if (Packed && (Pack::needs_alignment || x + Pack::width <= xs.last)) {
        stream ? values.stream(target + x) : values.store(target + x);
      } else {
        RIDGELINE_UNROLL_FIXED
        for (int lane = 0; lane < Pack::width; ++lane) {
          if (x + lane < xs.last) target[x + lane] = values[lane];
        }
      }
    }
  }

  RIDGELINE_INLINE void update_row(Patch& patch, int level, int row) const {
    const Rates<T> rate = rates[level];
    const int middle = 2 * level + 1;
    const auto above = patch.row(middle - 1, row);
    const auto own = patch.row(middle, row);
    const auto below = patch.row(middle + 1, row);
    const auto north = patch.north(middle, row);
    const auto south = patch.south(middle, row);
    Pack left = patch.west(middle, row);
    Pack centre = own.get(0);
    const auto update = [&](int pack, const Pack& right) RIDGELINE_INLINE_LAMBDA {
      below.set(pack, diffuse_cell<Uniform, Shape::fixed_patch>(
                          rate, centre, own.left_of(pack, centre, left),
                          own.right_of(pack, centre, right), north.get(pack), south.get(pack),
                          below.get(pack), above.get(pack)));
      left = centre;
      centre = right;
    };
    const int last = patch.packs() - 1;
    RIDGELINE_UNROLL_BY(2)
    for (int pack = 0; pack < last; ++pack) update(pack, own.get(pack + 1));
    update(last, patch.east(middle, row));
  }

  /// Asks for one level's share of a row, so that memory works while the levels compute.
  RIDGELINE_INLINE static void prefetch_share(const T* row, const Span& xs, int level, int levels) {
    constexpr int line = 64 / sizeof(T);
    const int share = ceil_div(xs.size, levels * line) * line;
    const int end = lesser(xs.last - xs.origin, (level + 1) * share);
    for (int x = level * share; x < end; x += line) Pack::prefetch(row + xs.origin + x);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const GridExtents n = step.extents;
    const int levels = Shape::fixed_patch ? Shape::levels : steps;
    const int tile = team.league_rank();
    const Span xs = plan.x.span(tile % plan.x.count);
    Span ys = plan.y.span(tile / plan.x.count % plan.y.count);
    if constexpr (!Shape::fixed_patch) {
      ys.first = greater(ys.first, plan.window.y_first);
      ys.last = lesser(ys.last, plan.window.y_last);
    }
    const int z_first = plan.window.z_first + tile / plan.x.count / plan.y.count * plan.run_planes;
    const int z_last = lesser(plan.window.z_last, z_first + plan.run_planes);

    T* const scratch =
        Backend::template scratch<T>(team, Shape::scratch_size(plan.x.size, plan.y.size));
    Patch patch(team.team_rank(), scratch, xs.size, ys.size, levels);
    const int x = xs.origin + patch.first_column();
    const int y0 = ys.origin + patch.first_row();
    const auto source_row = [&](int z, int y) {
      return step.in.row(mirrored(z, n.z), mirrored(y, n.y));
    };

    RIDGELINE_UNROLL_BY(2)
    for (int z = z_first - levels - Shape::lookahead; z < z_last + levels; ++z) {
      const int z_read = lesser(z + Shape::lookahead, z_last + levels - 1);
      const int z_done = z - levels;
      const auto read = [&](int row) {
        const int y = lesser(y0 + row, ys.origin + ys.size - 1);
        read_row(patch, -Shape::lookahead, row, source_row(z_read, y), x, xs);
      };
      // Reads that look ahead start before the barrier, or the compiler would put them off.
      if constexpr (Shape::lookahead > 0) {
        RIDGELINE_UNROLL_FIXED
        for (int row = 0; row < patch.rows(); ++row) read(row);
      }
      if constexpr (Shape::prefetch_planes > 0) {
        // Neighbouring threads take different rows, and between them cover the tile.
        const int y = y0 + patch.first_column() / Pack::width % patch.rows();
        if (z + Shape::prefetch_planes < z_last + levels) {
          Pack::prefetch(source_row(z + Shape::prefetch_planes, y) + lesser(x, n.x - 1));
        }
      }
      patch.share_edges([&] { Backend::barrier(team); });
      T* target = step.out.row(greater(z_done, 0), y0);
      RIDGELINE_UNROLL_FIXED
      for (int row = 0; row < patch.rows(); ++row, target += step.out.row_pitch) {
        const int y = y0 + row;
        if constexpr (Shape::lookahead == 0) read(row);
        RIDGELINE_UNROLL_FIXED
        for (int level = 0; level < levels; ++level) {
          if constexpr (!Shape::fixed_patch) {
            const bool wraps = row + 2 >= patch.rows();
            prefetch_share(source_row(z + wraps, wraps ? y + 2 - patch.rows() : y + 2), xs, level,
                           levels);
            // Skip what no kept cell depends on; a fixed patch is cheaper without the branches.
            const int reach = levels - 1 - level;
            if (z - level - 1 < z_first - reach || y < ys.first - reach || y >= ys.last + reach) {
              continue;
            }
          }
          update_row(patch, level, row);
        }
        if (z_done >= z_first && y >= ys.first && y < ys.last) {
          write_row(patch, 2 * levels, row, target, x, xs);
        }
      }
      patch.shift();
    }
    if (streaming) Pack::finish_streaming();
  }
};

template <class Backend, class Shape, bool Packed, bool Uniform, class Space, class T>
void launch_fused(const Space& space, const StepOperands<T>& step, const FusedPlan& plan,
                  int steps) {
  require_plane_shape<Shape>();
  FusedSteps<Backend, Shape, Packed, Uniform> kernel{
      step,
      plan,
      steps,
      {},
      should_stream<Backend, typename Shape::Pack>(step, plan.window.sharers)};
  for (int level = 0; level < steps; ++level) kernel.rates[level] = step.rates;
  Backend::template launch_teams<Shape>(
      "ridgeline::diffusion::tuned", space, league_size(plan.teams()),
      Shape::scratch_size(plan.x.size, plan.y.size) * sizeof(T), kernel);
}

/// One pass of `steps` steps, at most plan.levels.
template <class Backend, class Shape, class Space, class T>
void fused_pass(const Space& space, const StepOperands<T>& step, const FusedPlan& plan, int steps) {
  if constexpr (Shape::Pack::needs_alignment) {
    if (!has_packs<typename Shape::Pack>(step)) {
      return launch_fused<Backend, Shape, false, false>(space, step, plan, steps);
    }
  }
  if (step.rates.uniform())
    return launch_fused<Backend, Shape, true, true>(space, step, plan, steps);
  launch_fused<Backend, Shape, true, false>(space, step, plan, steps);
}

}  // namespace ridgeline::detail
