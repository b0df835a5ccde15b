// Gives a patch the cells around it: those of its neighbours, or the ghosts beyond a wall. Walls of
// x and y lie between patches, so a patch holds the images of its own ghosts along x. Ghost rows
// are shown in scratch by whoever holds their images, and are then fetched like any others.
#pragma once

#include "ridgeline/kernels/stencil/gpu/patch.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Shape, class Rule, bool IsAligned>
struct Halo {
  using T = typename Shape::Scalar;
  static constexpr int rows = Shape::rows, columns = Shape::columns;
  static constexpr int radius = Rule::radius, radius_y = Rule::radius_y;
  using Rimmed = PatchCells<Shape, radius, radius_y>;

  const Step<T, typename Rule::Functor>& step;
  const Patch<Shape, IsAligned>& patch;
  const typename Shape::Sides& sides;

  template <class Cells>
  RIDGELINE_INLINE void show(const Cells& cells, int area) const {
    if (!patch.is_in_tile) return;
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y) sides.show(area, 0, y, cells.row(y));
  }

  RIDGELINE_INLINE bool holds_images() const {
    return lesser(patch.north_gap, patch.south_gap) < radius_y;
  }

  template <class Cells>
  RIDGELINE_INLINE void show_ghosts(const Cells& cells, int area, int argument) const {
    const auto mirror = [&](int y, int bands_away, Side side) RIDGELINE_INLINE_LAMBDA {
      T ghosts[columns];
      RIDGELINE_UNROLL
      for (int x = 0; x < columns; ++x)
        ghosts[x] = step.y.reflection(side, argument)(cells.row(y)[x]);
      sides.show(area, bands_away, rows - 1 - y, ghosts);
    };
    constexpr int outer_rows = lesser(rows, radius_y);
    RIDGELINE_UNROLL
    for (int y = 0; y < outer_rows; ++y) {
      if (patch.north_gap + y < radius_y) mirror(y, -1 - bands(patch.north_gap) * 2, low_side);
      if (patch.south_gap + y < radius_y)
        mirror(rows - 1 - y, 1 + bands(patch.south_gap) * 2, high_side);
    }
  }

  /// Fills as much of the rim as is read. A barrier lies between show() and this.
  RIDGELINE_INLINE void gather(Rimmed& cells, int area, int argument, const Footprint& read) const {
    RIDGELINE_UNROLL
    for (int y = -radius_y; y < rows + radius_y; ++y) {
      const bool is_own = y >= 0 && y < rows;
      if (y < -read.low.y || y >= rows + read.high.y) continue;
      T* const row = cells.row(y);
      if (!is_own) sides.fetch(area, y, row);
      if (!is_own && !(Rule::is_box && read.is_diagonal)) continue;
      const auto ghost = [&](Side side, T image) RIDGELINE_INLINE_LAMBDA {
        const Reflection<T> wall = step.x.reflection(side, argument);
        if (is_own) return wall(image);
        const T at_corner =
            wall.past(step.y.reflection(y < 0 ? low_side : high_side, argument)).offset;
        return Reflection<T>{wall.sign, is_ghost_row(y) ? at_corner : wall.offset}(image);
      };
      RIDGELINE_UNROLL
      for (int away = 1; away <= radius; ++away) {
        const int west = -away, east = columns - 1 + away;
        if (away <= read.low.x) {
          const T other = sides.beside(area, y, west, row), own = ghost(low_side, row[away - 1]);
          row[west] = patch.at_west_wall ? own : other;
        }
        if (away <= read.high.x) {
          const T other = sides.beside(area, y, east, row),
                  own = ghost(high_side, row[columns - away]);
          row[east] = patch.at_east_wall ? own : other;
        }
      }
    }
  }

  /// A plane beyond a wall of z, with a rim if its image has one.
  template <int RimX, int RimY>
  RIDGELINE_INLINE void reflect(PatchCells<Shape, RimX, RimY>& ghosts,
                                const PatchCells<Shape, RimX, RimY>& images, Side side,
                                int argument) const {
    const Reflection<T> wall = step.z.reflection(side, argument);
    RIDGELINE_UNROLL
    for (int y = -RimY; y < rows + RimY; ++y) {
      RIDGELINE_UNROLL
      for (int x = -RimX; x < columns + RimX; ++x) {
        const bool is_own = x >= 0 && x < columns && y >= 0 && y < rows;
        ghosts.row(y)[x] =
            (is_own ? wall : corner_at(x, y, argument).onward(wall))(images.row(y)[x]);
      }
    }
  }

 private:
  RIDGELINE_INLINE static int bands(int gap) { return rows >= radius_y ? 0 : gap / rows; }

  RIDGELINE_INLINE bool is_ghost_row(int y) const {
    return y < 0 ? patch.north_gap < -y : y >= rows && patch.south_gap <= y - rows;
  }

  /// The walls between the patch and a cell of its rim.
  RIDGELINE_INLINE Corner<T> corner_at(int x, int y, int argument) const {
    Corner<T> corner;
    if (is_ghost_row(y))
      corner = corner.with(step.y.reflection(y < 0 ? low_side : high_side, argument));
    if (x < 0 && patch.at_west_wall) corner = corner.with(step.x.reflection(low_side, argument));
    if (x >= columns && patch.at_east_wall)
      corner = corner.with(step.x.reflection(high_side, argument));
    return corner;
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
