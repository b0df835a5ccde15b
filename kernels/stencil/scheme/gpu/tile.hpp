// A team's tile and one thread's patch of it: how its planes come from memory and go back, and how
// they pass through scratch to be fixed up. A ghost is a cell of the tile like any other.
#pragma once

#include "ridgeline/kernels/stencil/gpu/patch.hpp"
#include "ridgeline/kernels/stencil/scheme/cuts.hpp"
#include "ridgeline/kernels/stencil/scheme/gpu/lines.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// What a plane needs.
template <class T>
struct Repairs {
  bool holds, acts, reflects;
  Index step;
  PitchedGrid<const T> old;
};

template <class Backend, class Shape, class Form, class Team>
class TeamTile {
  using T = typename Shape::Scalar;
  using Pack = typename Shape::Pack;
  using Cells = PatchCells<Shape>;
  using FixupType = Fixup<T, Shape::threads>;
  static constexpr int rows = Shape::rows, columns = Shape::columns;

 public:
  const Bounds kept;
  const Span xs, ys;  ///< With the halo, in whole patches along x.

  /// `is_aligned`: all rows of all grids are whole, aligned packs.
  RIDGELINE_INLINE TeamTile(const SchemePass<T>& pass, const SchemePlan& plan, bool is_aligned,
                            const Team& team, T* scratch, T* table)
      : kept(plan.kept(team.league_rank())),
        xs{kept.along[0].first - plan.halo.of[0][low_side],
           round_up(kept.along[0].last + plan.halo.of[0][high_side], int{columns})},
        ys(Shape::is_flat ? Span{0, 1} : plan.halo.around(kept.along[1], 1)),
        pass_(pass),
        team_(team),
        scratch_(scratch),
        lines_(pass, {scratch, Shape::tile_width, xs, ys}, table, team.team_rank()),
        is_aligned_(is_aligned),
        x_(xs.first + lane() * columns),
        y_(ys.first + band() * rows),
        // Patches past the tile's edge read its last, which costs no traffic.
        from_x_(greater(
            0, lesser(pass.x.wrapped(lesser(x_, xs.last - columns)), pass.x.extent - columns))) {
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y) {
      from_y_[y] = Shape::is_flat ? 0 : pass.y.wrapped(lesser(y_ + y, ys.last - 1));
      kept_rows_ |= kept.along[1].has(y_ + y) ? 1U << y : 0;
    }
  }

  /// Whether every patch's columns lie side by side in memory.
  RIDGELINE_INLINE bool has_whole_patches() const {
    return is_aligned_ || (xs.first >= 0 && xs.last <= pass_.x.extent);
  }
  /// Whether it comes within `gap` cells of a wall of x or y.
  RIDGELINE_INLINE bool nears(int axis, int side, int gap) const {
    const Span& span = axis == 0 ? xs : ys;
    return !pass_.axis(axis).periodic &&
           (side == low_side ? span.first < gap : span.last > pass_.axis(axis).extent - gap);
  }

  /// The indices of a cell of the patch. `IsWhole`: has_whole_patches().
  template <bool IsWhole>
  RIDGELINE_INLINE int column(int x) const {
    return IsWhole ? from_x_ + x : pass_.x.wrapped(lesser(x_ + x, xs.last - 1));
  }
  /// Along x or y, and maybe outside the grid.
  RIDGELINE_INLINE int patch_start(int axis) const { return axis == 0 ? x_ : y_; }
  RIDGELINE_INLINE int row(int y) const { return from_y_[y]; }
  RIDGELINE_INLINE bool keeps(int x, int y) const {
    return (kept_rows_ >> y & 1U) != 0 && kept.along[0].has(x_ + x);
  }

  RIDGELINE_INLINE bool is_aligned() const { return is_aligned_; }

  RIDGELINE_INLINE void load_packs(Cells& cells, const PitchedGrid<const T>& grid, int z) const {
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y) {
      RIDGELINE_UNROLL
      for (int x = 0; x < columns; x += Pack::width) {
        const Pack pack = Pack::load(grid.data + (offset(grid, z, y) + x));
        RIDGELINE_UNROLL
        for (int at = 0; at < Pack::width; ++at) cells.row(y)[x + at] = pack[at];
      }
    }
  }
  template <bool IsWhole>
  RIDGELINE_INLINE void load_cells(Cells& cells, const PitchedGrid<const T>& grid, int z) const {
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y) {
      const T* const first = grid.data + offset(grid, z, y);
      RIDGELINE_UNROLL
      for (int x = 0; x < columns; ++x)
        cells.row(y)[x] = first[IsWhole ? x : column<false>(x) - from_x_];
    }
  }
  RIDGELINE_INLINE void prefetch(const PitchedGrid<const T>& grid, int z) const {
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y) Pack::prefetch(grid.data + offset(grid, z, y));
  }

  /// Row y of the patch.
  RIDGELINE_INLINE void store_packs(const Cells& cells, const PitchedGrid<T>& grid, int z,
                                    int y) const {
    RIDGELINE_UNROLL
    for (int x = 0; x < columns; x += Pack::width)
      pack_of<Pack>(cells.row(y) + x).stream(grid.data + (offset(grid, z, y) + x));
  }
  /// All of the team's threads call this together.
  RIDGELINE_INLINE void store_cells(const Cells& cells, const PitchedGrid<T>& grid, int z,
                                    const typename Shape::Sides& sides) const {
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y) {
      const bool is_kept = (kept_rows_ >> y & 1U) != 0 && z >= kept.along[2].first;
      sides.store_anywhere(grid.row(z, row(y)) + xs.first + Shape::Sides::stored_column(lane()),
                           cells.row(y), kept.along[0].first - xs.first,
                           is_kept ? kept.along[0].size() : 0);
    }
  }

  /// Whether WallLines can do all that the walls of x and y need here. If so, it makes them.
  RIDGELINE_INLINE bool make_lines() const {
    const auto near_walls = [&](int axis) RIDGELINE_INLINE_LAMBDA {
      return (nears(axis, low_side, most_radius) ? 1 : 0) +
             (nears(axis, high_side, most_radius) ? 1 : 0);
    };
    if (pass_.summary.widest_held > most_radius ||
        (pass_.summary.has_contested_cells && near_walls(0) + near_walls(1) > 1))
      return false;
    lines_.make();
    return true;
  }

  RIDGELINE_INLINE void repair(Cells& cells, int z, int slot, int version,
                               const Repairs<T>& repairs, bool by_lines) const {
    in_scratch(cells, [&]() RIDGELINE_INLINE_LAMBDA {
      Backend::barrier(team_);
      if (by_lines) {
        const int plane = pass_.z.wrapped(z);
        if (repairs.holds) lines_.hold(slot, version, plane), Backend::barrier(team_);
        if (repairs.reflects) lines_.reflect(slot, version, plane), Backend::barrier(team_);
      } else {
        repair_in_scratch(team_, fixup(z, slot, version), repairs, kept);
      }
      if constexpr (Form::is_box && !Shape::is_flat) {
        if (repairs.reflects && meets_wall(0) && meets_wall(1))
          corners_in_scratch(team_, fixup(z, slot, version));
      }
    });
  }
  /// Makes the ghost plane z of its image.
  RIDGELINE_INLINE void reflect(Cells& cells, int z, int slot, int version) const {
    in_scratch(cells, [&]() RIDGELINE_INLINE_LAMBDA {
      reflect_in_scratch(team_, fixup(z, slot, version));
    });
  }

 private:
  RIDGELINE_INLINE bool meets_wall(int axis) const {
    return nears(axis, low_side, 0) || nears(axis, high_side, 0);
  }
  RIDGELINE_INLINE int lane() const { return team_.team_rank() % Shape::lanes; }
  RIDGELINE_INLINE int band() const {
    return Shape::is_flat ? 0 : team_.team_rank() / Shape::lanes;
  }

  /// Grids of the same pitches share this sum.
  template <class Grid>
  RIDGELINE_INLINE Index offset(const Grid& grid, int z, int y) const {
    return z * grid.plane_pitch + (from_y_[y] * grid.row_pitch + from_x_);
  }

  template <class Visit>
  RIDGELINE_INLINE void for_packs(const Visit& visit) const {
    T* const own = scratch_ + band() * rows * Shape::tile_width + lane() * columns;
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y) {
      RIDGELINE_UNROLL
      for (int x = 0; x < columns; x += Pack::width) visit(own + y * Shape::tile_width + x, x, y);
    }
  }

  /// `change` starts and ends with a barrier.
  template <class Change>
  RIDGELINE_INLINE void in_scratch(Cells& cells, const Change& change) const {
    constexpr bool has_areas = !Shape::is_flat || !Shape::Sides::shuffles;
    if constexpr (has_areas) Backend::barrier(team_);
    for_packs([&](T* place, int x, int y)
                  RIDGELINE_INLINE_LAMBDA { pack_of<Pack>(cells.row(y) + x).store(place); });
    change();
    for_packs([&](const T* place, int x, int y) RIDGELINE_INLINE_LAMBDA {
      const Pack pack = Pack::load(place);
      RIDGELINE_UNROLL
      for (int at = 0; at < Pack::width; ++at) cells.row(y)[x + at] = pack[at];
    });
    if constexpr (has_areas) Backend::barrier(team_);
  }

  RIDGELINE_INLINE FixupType fixup(int z, int slot, int version) const {
    return {*pass_.edges,     {scratch_, Shape::tile_width, xs, ys}, z, slot, version,
            team_.team_rank()};
  }

  // Few planes need these, so every level shares one copy. Arguments go by value, or the kernel's
  // own would have to lie in memory.
  RIDGELINE_OUT_OF_LINE static void repair_in_scratch(const Team& team, FixupType fixup,
                                                      Repairs<T> repairs, Bounds own) {
    if (repairs.holds) fixup.hold(repairs.old), Backend::barrier(team);
    if (repairs.acts) fixup.act(repairs.step, own), Backend::barrier(team);
    if (repairs.reflects) fixup.reflect_sides(), Backend::barrier(team);
  }
  RIDGELINE_OUT_OF_LINE static void corners_in_scratch(const Team& team, FixupType fixup) {
    fixup.reflect_corners(fixup.tile.corner), Backend::barrier(team);
  }
  RIDGELINE_OUT_OF_LINE static void reflect_in_scratch(const Team& team, FixupType fixup) {
    Backend::barrier(team);
    if constexpr (Form::is_box) corners_in_scratch(team, fixup);
    fixup.reflect_plane(fixup.tile.corner), Backend::barrier(team);
  }

  const SchemePass<T>& pass_;
  const Team& team_;
  T* scratch_;
  WallLines<Shape, Form> lines_;
  bool is_aligned_;
  int x_, y_;
  int from_x_, from_y_[rows] = {};  // where it reads
  unsigned kept_rows_ = 0;          // a bit for each
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
