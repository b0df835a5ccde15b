// A scheme's pipeline for a team of many threads, with a level for each stage of each step. A
// thread keeps its patch of every level's planes in registers. Each level hands all slots on, and
// the compiler drops the planes that nothing reads.
//
// Most turns meet no wall, source or receiver, and most others only Mirrors. Each kind
// has code of its own.
#pragma once

#include "ridgeline/kernels/stencil/scheme/gpu/budget.hpp"
#include "ridgeline/kernels/stencil/scheme/gpu/mirrors.hpp"
#include "ridgeline/kernels/stencil/scheme/gpu/tile.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// It takes the budget's depth if `Fuses`, and else one step. `visit(read, cell, is_kept)` gets
/// the cells of the last level.
template <class Backend, class Shape, class Form, bool Fuses, class Team, class Visit>
class TeamSchemeMarch {
  using T = typename Shape::Scalar;
  using Scheme = typename Form::Scheme;
  using Budget = SchemeBudget<Shape, Form>;
  using Tile = TeamTile<Backend, Shape, Form, Team>;
  using MirrorsType = PatchMirrors<Shape, Form>;
  using One = typename Shape::Pack::Single;
  using Cells = PatchCells<Shape>;
  using Rimmed = PatchCells<Shape, Form::radius, Form::radius_y>;
  static constexpr int stages = Form::stages, slots = Form::arguments;
  static constexpr int most = Fuses ? Budget::most_steps * stages : stages;  // levels
  /// A level's planes go from the oldest, and it makes the middle one.
  static constexpr int middle = Form::radius_z, rimmed = Form::is_box ? middle : 0;
  static constexpr int rows = Shape::rows, columns = Shape::columns;
  /// Within so many turns, planes change places by name, and need not be moved.
  static constexpr int turns_at_once = slots > 3 ? 1 : Form::radius == 1 && Shape::is_flat ? 3 : 2;
  /// What a turn may meet.
  enum Meets { nothing, only_mirrors, anything };

 public:
  /// They lie apart, since their indices fold only once this object has been broken up.
  using Windows = Cells[most][slots][2 * middle + 1];

  RIDGELINE_INLINE TeamSchemeMarch(const Scheme& scheme, const SchemePass<T>& pass,
                                   const SchemeReads<Form>& reads, const Budget& budget,
                                   const Tile& tile, const MirrorsType& mirrors,
                                   const typename Shape::Sides& meeting, const Team& team,
                                   const Visit& visit, Windows& windows)
      : scheme_(scheme),
        pass_(pass),
        reads_(reads),
        budget_(budget),
        tile_(tile),
        mirrors_(mirrors),
        sides_(meeting),
        team_(team),
        visit_(visit),
        window_(windows),
        levels_(Fuses ? budget.depth() * stages : stages),
        delay_(levels_ / stages * budget.step_lag()) {}

  /// `below` is the halo of z.
  RIDGELINE_INLINE void run(int below) {
    const Span& planes = tile_.kept.along[2];
    int z = pass_.z.widened(planes, below).first;
    const int end = planes.last + delay_;
    last_loaded_ = lesser(end, pass_.z.extent) - 1;
    find_edges({z, end});
    has_lines_ = (held_ | reflected_) != 0 && tile_.make_lines();
    load<anything>(z);
    if constexpr (middle == 0) {
      turn<anything>(z);
    } else {
      const bool needs_repairs = (held_ | reflected_) != 0;
      const bool is_clear = !needs_repairs && !mirrors_.are_met() && tile_.has_whole_patches();
      // The turns in which no plane under way is near a wall of z.
      const int held = pass_.summary.widest_held;
      const Span inner{delay_ + greater(1, held), lesser(end, pass_.z.extent - 1 - held)};
      while (z < end) {
        turn<anything>(z++);
        if (needs_repairs || z < inner.first) continue;
        const int last = z < points_.last + delay_ ? lesser(inner.last, points_.first) : inner.last;
        for (; is_clear && z + turns_at_once <= last; z += turns_at_once) {
          RIDGELINE_UNROLL
          for (int more = 0; more < turns_at_once; ++more) turn<nothing>(z + more);
        }
        if constexpr (MirrorsType::are_possible) {
          RIDGELINE_UNROLL_BY(1)
          for (; z < last; ++z) turn<only_mirrors>(z);
        }
      }
    }
  }

 private:
  RIDGELINE_INLINE const SlotRead& read_of(int level, int slot) const {
    return reads_.of[level % stages][slot];
  }
  /// How far above the middle a slot enters a level. From memory it comes only when it is needed.
  RIDGELINE_INLINE int entry(int level, int slot) const {
    return level == 0 ? Budget::lead(read_of(0, slot)) : budget_.lag(level % stages);
  }

  /// What the walls of x and y do to this tile, and which of its planes have points.
  RIDGELINE_INLINE void find_edges(const Span& planes) {
    RIDGELINE_UNROLL
    for (int wall = 0; wall < (Shape::is_flat ? 2 : 4); ++wall) {
      const int axis = wall / 2, side = wall % 2;
      if (tile_.nears(axis, side, pass_.summary.widest_held))
        held_ |= pass_.summary.held[axis][side];
      Slots crossing = 0;
      RIDGELINE_UNROLL
      for (int stage = 0; stage < stages; ++stage) {
        Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
          crossing |= read_of(stage, slot).toward(axis, side) > 0 ? only(slot) : 0;
        });
      }
      if (!mirrors_.are_used() && tile_.nears(axis, side, 0)) reflected_ |= crossing;
    }
    if (pass_.summary.with_points == 0) return;
    for (int at = 0; at < pass_.edges->cluster_count; ++at) {
      const Bounds& cluster = pass_.edges->clusters[at];
      const auto meets = [&](int axis, const Span& span) RIDGELINE_INLINE_LAMBDA {
        const Axis<T, 1>& along = pass_.axis(axis);
        return overlap(cluster.along[axis], span).size() > 0 ||
               (along.periodic && (span.first < 0 || span.last > along.extent));
      };
      if (!meets(0, tile_.xs) || !meets(1, tile_.ys) ||
          overlap(cluster.along[2], planes).size() <= 0)
        continue;
      points_ = {lesser(points_.first, cluster.along[2].first),
                 greater(points_.last, cluster.along[2].last)};
    }
  }

  /// Plane z enters, and every level makes one.
  template <Meets What>
  RIDGELINE_INLINE void turn(int z) {
    Cells flow[slots];
    Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA { flow[slot] = loaded_[slot]; });
    const int next = z + 1;
    if constexpr (middle > 0) prefetch<What>(next);
    if constexpr (What == anything) {
      Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
        if (has_slot(Form::loaded, slot))
          repair(flow[slot], z - budget_.lag(0) + entry(0, slot), slot, 0, false);
      });
    }
    for_constants<most>([&](auto constant) RIDGELINE_INLINE_LAMBDA {
      constexpr int level = decltype(constant)::value;
      if (level >= levels_) return;
      z -= budget_.lag(level % stages);
      this->template take<level, What>(flow, z);
    });
    if (budget_.areas() > 0 && budget_.alternates() && levels_ % 2 == 1) Backend::barrier(team_);
    // Any earlier, these would hold registers, and keep a table's loads waiting behind them.
    if constexpr (middle > 0) load<What>(next);
    store<What>(flow, z);
  }

  /// One level makes plane z.
  template <int Level, Meets What>
  RIDGELINE_INLINE void take(Cells (&flow)[slots], int z) {
    constexpr Slots written = Scheme::writes(Level % stages),
                    finished = Form::finished(Level % stages);
    auto& window = window_[Level];
    Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
      window[slot][middle + entry(Level, slot)] = flow[slot];
      if constexpr (What == anything && middle > 0)
        make_ghost_planes(Level, slot, Form::template version<Level>(slot), z);
      flow[slot] = window[slot][middle];
    });
    Rimmed around[slots][2 * rimmed + 1];
    surround(Level, around);

    const int plane = What != anything ? z : pass_.z.wrapped(z);
    for_cells([&](int x, int y) RIDGELINE_INLINE_LAMBDA {
      Number<One> made[slots];
      scheme_.template run<Level % stages, Form::x_first>(
          [&](int slot, int dx, int dy, int dz) RIDGELINE_INLINE_LAMBDA {
            if (dx == 0 && dy == 0) return One{{window[slot][middle + dz].row(y)[x]}};
            const T beside = around[slot][Form::is_box ? rimmed + dz : 0].row(y + dy)[x + dx];
            if constexpr (What == nothing || !MirrorsType::are_possible) {
              return One{{beside}};
            } else {
              return One{
                  {mirrors_.read(slot, x, y, dx, dy, window[slot][middle].row(y)[x], beside)}};
            }
          },
          cell_at<What>(Level, x, y, plane), made);
      Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
        if (has_slot(written, slot)) flow[slot].row(y)[x] = made[slot].pack()[0];
      });
    });
    Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
      RIDGELINE_UNROLL
      for (int at = 0; at < 2 * middle; ++at) window[slot][at] = window[slot][at + 1];
      if (What == anything && has_slot(written, slot))
        repair(flow[slot], z, slot, Level + 1, has_slot(finished, slot));
    });
  }

  template <class Each>
  RIDGELINE_INLINE static void for_cells(const Each& each) {
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y) {
      RIDGELINE_UNROLL
      for (int x = 0; x < columns; ++x) each(x, y);
    }
  }

  template <Meets What>
  RIDGELINE_INLINE Cell<One, Form::axes, Form::x_first> cell_at(int level, int x, int y,
                                                                int z) const {
    return {{pass_.moments[level]},
            tile_.template column<What == nothing>(x),
            tile_.row(y),
            z,
            pass_.x};
  }

  /// Gives the planes of a level as much of a rim as it reads.
  RIDGELINE_INLINE void surround(int level, Rimmed (&around)[slots][2 * rimmed + 1]) const {
    const auto for_planes = [&](const auto& each) RIDGELINE_INLINE_LAMBDA {
      int area = budget_.alternates() ? level % 2 * budget_.areas() : 0;
      Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
        RIDGELINE_UNROLL
        for (int dz = -rimmed; dz <= rimmed; ++dz) {
          each(around[slot][rimmed + dz], read_of(level, slot), slot, dz, area);
          area += Budget::is_shown(read_of(level, slot), dz) ? 1 : 0;
        }
      });
    };
    if (budget_.areas() > 0 && !budget_.alternates()) Backend::barrier(team_);
    for_planes([&](Rimmed& cells, const SlotRead& read, int slot, int dz, int area)
                   RIDGELINE_INLINE_LAMBDA {
                     cells.take(window_[level][slot][middle + dz]);
                     if (!Budget::is_shown(read, dz)) return;
                     RIDGELINE_UNROLL
                     for (int y = 0; y < rows; ++y) {
                       if (!Shape::Sides::shuffles || y < read.high.y || y >= rows - read.low.y)
                         sides_.show(area, 0, y, cells.row(y));
                     }
                   });
    if (budget_.areas() > 0) Backend::barrier(team_);
    for_planes([&](Rimmed& cells, const SlotRead& read, int /*slot*/, int dz, int area)
                   RIDGELINE_INLINE_LAMBDA { gather(cells, read, SlotRead::plane(dz), area); });
  }

  RIDGELINE_INLINE void gather(Rimmed& cells, const SlotRead& read, unsigned plane,
                               int area) const {
    RIDGELINE_UNROLL
    for (int y = -Form::radius_y; y < rows + Form::radius_y; ++y) {
      T* const row = cells.row(y);
      if (y < 0 || y >= rows) {
        if ((read.other_rows & plane) == 0 || y < -read.low.y || y >= rows + read.high.y) continue;
        sides_.fetch(area, y, row);
        if (!Form::is_box || !read.is_diagonal) continue;
      }
      RIDGELINE_UNROLL
      for (int away = 1; away <= Form::radius; ++away) {
        const int west = -away, east = columns - 1 + away;
        if ((read.west & plane) != 0 && away <= read.low.x)
          row[west] = sides_.beside(area, y, west, row);
        if ((read.east & plane) != 0 && away <= read.high.x)
          row[east] = sides_.beside(area, y, east, row);
      }
    }
  }

  /// Whether any level reads a version beside the cell, along x or y.
  RIDGELINE_INLINE bool is_read_sideways(int slot, int version) const {
    bool is_read = false, lasts = true;
    RIDGELINE_UNROLL
    for (int later = 0; later < stages; ++later) {
      const int level = version + later;
      const Reach reach = read_of(level, slot).reach();
      is_read = is_read || (lasts && level < levels_ && reach.x + reach.y > 0);
      lasts = lasts && !has_slot(Scheme::writes(level % stages), slot);
    }
    return is_read;
  }

  RIDGELINE_INLINE void repair(Cells& cells, int z, int slot, int version, bool is_finished) const {
    if (!pass_.z.has(z)) return;
    const Moment<T>& moment = pass_.moments[greater(0, version - 1)];
    const bool has_points = points_.has(z) || !is_below(z, pass_.z.extent);
    const bool is_held_plane = version > 0 && has_slot(pass_.held_in_plane(z), slot);
    const Repairs<T> repairs{
        is_held_plane || (version > 0 && has_slot(held_, slot)),
        is_finished && moment.ends_step && has_points && has_slot(pass_.summary.with_points, slot),
        is_read_sideways(slot, version) && has_slot(reflected_, slot), moment.step, pass_.in[slot]};
    if (repairs.holds || repairs.acts || repairs.reflects)
      tile_.repair(cells, z, slot, version, repairs, has_lines_ && !is_held_plane && !repairs.acts);
  }

  RIDGELINE_INLINE static T either(bool is_first, T first, T second) {
    return is_first ? first : second;
  }

  /// The level is about to make plane z. Its low ghosts are made at once, and each high one as it
  /// enters.
  RIDGELINE_INLINE void make_ghost_planes(int level, int slot, int version, int z) {
    const SlotRead& read = read_of(level, slot);
    if (read.reach().z == 0 || pass_.z.periodic) return;
    const int top = entry(level, slot), gap = z + top - pass_.z.extent;
    const int bottom = lesser(-read.low.z, top - 2 * read.high.z + (read.low.z > 0 ? 0 : 1));
    // Registers have no index, so every plane that might be meant is looked at.
    const auto for_planes = [&](const auto& each) RIDGELINE_INLINE_LAMBDA {
      RIDGELINE_UNROLL
      for (int dz = -middle; dz <= middle; ++dz) {
        if (dz < bottom || dz > top) continue;
        for_cells([&](int x, int y) RIDGELINE_INLINE_LAMBDA {
          each(dz, window_[level][slot][middle + dz].row(y)[x], x, y);
        });
      }
    };
    const int lows = z == 0 ? read.low.z : 0, count = lows + (is_below(gap, read.high.z) ? 1 : 0);
    RIDGELINE_UNROLL_BY(1)
    for (int one = 0; one < count; ++one) {
      const Face<T>* const faces = pass_.edges->faces[slot][2];
      const int ghost = one < lows ? -1 - one : top;
      const int image =
          one < lows ? faces[low_side].images[one] : top - gap - 1 - faces[high_side].images[gap];
      Cells cells;
      for_planes([&](int dz, T held, int x, int y) RIDGELINE_INLINE_LAMBDA {
        cells.row(y)[x] = either(dz == image, held, cells.row(y)[x]);
      });
      const Face<T>& face = faces[one < lows ? low_side : high_side];
      if (face.varies || (read.is_diagonal && has_slot(reflected_, slot))) {
        tile_.reflect(cells, z + ghost, slot, version);
      } else {
        const Reflection<T> wall = face.constant(one < lows ? one : gap);
        for_cells([&](int x, int y)
                      RIDGELINE_INLINE_LAMBDA { cells.row(y)[x] = wall(cells.row(y)[x]); });
      }
      for_planes([&](int dz, T& held, int x, int y) RIDGELINE_INLINE_LAMBDA {
        held = either(dz == ghost, cells.row(y)[x], held);
      });
    }
  }

  /// The views that it writes all have the same pitches, which spares registers.
  template <class Grid>
  RIDGELINE_INLINE static Grid grid_of(const Grid* grids, int slot) {
    constexpr Slots alike = Form::stored & Form::views;
    constexpr int first = count_of((alike & ~(alike - 1)) - 1);
    const Grid& model = grids[has_slot(alike, slot) ? first : slot];
    return {grids[slot].data, model.row_pitch, model.plane_pitch};
  }

  template <class Each>
  RIDGELINE_INLINE static void for_slots(Slots chosen, const Each& each) {
    Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
      if (has_slot(chosen, slot)) each(slot);
    });
  }

  /// The planes that enter with plane z.
  template <Meets What>
  RIDGELINE_INLINE void load(int z) {
    const auto plane = [&](int slot) RIDGELINE_INLINE_LAMBDA {
      const int at = z - budget_.lag(0) + entry(0, slot);
      return What != anything ? at : pass_.z.wrapped(at);
    };
    if (tile_.is_aligned()) {
      for_slots(Form::loaded, [&](int slot) RIDGELINE_INLINE_LAMBDA {
        tile_.load_packs(loaded_[slot], grid_of(pass_.in, slot), plane(slot));
      });
    } else {
      for_slots(Form::loaded, [&](int slot) RIDGELINE_INLINE_LAMBDA {
        tile_.template load_cells<What == nothing>(loaded_[slot], grid_of(pass_.in, slot),
                                                   plane(slot));
      });
    }
  }

  /// Hints at the planes that enter some turns after plane z.
  template <Meets What>
  RIDGELINE_INLINE void prefetch(int z) const {
    constexpr int ahead = count_of(Form::loaded) > 2 ? 1 : 5;
    const int coming = lesser(z + ahead, last_loaded_) - budget_.lag(0);
    if (What == anything && coming < 0) return;
    for_slots(Form::loaded, [&](int slot) RIDGELINE_INLINE_LAMBDA {
      tile_.prefetch(grid_of(pass_.in, slot), coming + entry(0, slot));
    });
  }

  template <Meets What>
  RIDGELINE_INLINE void store(const Cells (&flow)[slots], int z) const {
    if (tile_.is_aligned()) {
      RIDGELINE_UNROLL
      for (int y = 0; y < rows; ++y) {
        if (z < tile_.kept.along[2].first || !tile_.keeps(0, y)) continue;
        for_slots(Form::stored, [&](int slot) RIDGELINE_INLINE_LAMBDA {
          tile_.store_packs(flow[slot], grid_of(pass_.out, slot), z, y);
        });
      }
    } else {
      for_slots(Form::stored, [&](int slot) RIDGELINE_INLINE_LAMBDA {
        tile_.store_cells(flow[slot], grid_of(pass_.out, slot), z, sides_);
      });
    }
    for_cells([&](int x, int y) RIDGELINE_INLINE_LAMBDA {
      visit_([&](int slot, int /*dx*/, int /*dy*/, int /*dz*/)
                 RIDGELINE_INLINE_LAMBDA { return One{{flow[slot].row(y)[x]}}; },
             cell_at<What>(levels_, x, y, What != anything ? z : pass_.z.wrapped(z)),
             z >= tile_.kept.along[2].first && tile_.keeps(x, y));
    });
  }

  const Scheme& scheme_;
  const SchemePass<T>& pass_;
  const SchemeReads<Form>& reads_;
  const Budget& budget_;
  const Tile& tile_;
  const MirrorsType& mirrors_;
  const typename Shape::Sides& sides_;
  const Team& team_;
  const Visit& visit_;
  Windows& window_;
  const int levels_, delay_;  // the planes by which its output trails its input
  int last_loaded_ = 0;
  bool has_lines_ = false;
  Slots held_ = 0, reflected_ = 0;  // by the walls of x and y
  Span points_{INT32_MAX / 2, INT32_MIN / 2};
  Cells loaded_[slots];
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
