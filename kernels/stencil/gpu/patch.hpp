// One thread's part of a tile: where it lies, and how its planes come from memory and go back.
#pragma once

#include "ridgeline/kernels/stencil/plan.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// A patch's cells in one plane, with room for a rim of neighbours.
template <class Shape, int RimX = 0, int RimY = 0>
struct PatchCells {
  using T = typename Shape::Scalar;
  T values[Shape::rows + 2 * RimY][Shape::columns + 2 * RimX] = {};

  RIDGELINE_INLINE T* row(int y) { return values[RimY + y] + RimX; }
  RIDGELINE_INLINE const T* row(int y) const { return values[RimY + y] + RimX; }

  /// Takes the patch's own cells.
  template <class Other>
  RIDGELINE_INLINE void take(const Other& other) {
    RIDGELINE_UNROLL
    for (int y = 0; y < Shape::rows; ++y) {
      RIDGELINE_UNROLL
      for (int x = 0; x < Shape::columns; ++x) row(y)[x] = other.row(y)[x];
    }
  }
};

/// `IsAligned`: all rows of all grids are whole, aligned packs.
template <class Shape, bool IsAligned>
class Patch {
  using T = typename Shape::Scalar;
  using Pack = typename Shape::Pack;
  static constexpr int rows = Shape::rows, columns = Shape::columns, far = 1 << 20;

 public:
  bool is_in_tile;  ///< A tile may be lower than its team.
  bool at_west_wall, at_east_wall;
  int north_gap, south_gap;  ///< Rows to each wall of y, if the tile meets it.

  template <class Step>
  RIDGELINE_INLINE Patch(const Step& step, const PassPlan& plan, int across, int down, int thread)
      : lane_(thread % Shape::lanes) {
    const Span xs = plan.x.covered(across), kept_xs = plan.x.kept(across);
    const Span ys = Shape::is_flat ? Span{0, 1} : plan.y.covered(down);
    const Span kept_ys = Shape::is_flat ? ys : plan.y.kept(down);
    const int x = xs.first + lane_ * columns;
    y_ = Shape::is_flat ? 0 : ys.first + thread / Shape::lanes * rows;
    is_in_tile = y_ < ys.last;
    at_west_wall = !step.x.has(x - 1), at_east_wall = !step.x.has(x + columns);
    north_gap = is_in_tile && !step.y.has(ys.first - 1) ? y_ : int{far};
    south_gap = is_in_tile && !step.y.has(ys.last) ? ys.last - y_ - rows : int{far};
    // Patches past the tile's edge read its last, which costs no traffic.
    from_x_ = step.x.wrapped(lesser(x, xs.last - columns));
    from_y_ = Shape::is_flat ? 0 : step.y.wrapped(lesser(y_, ys.last - rows));
    origin_ = xs.first;
    kept_ = {kept_xs.first - origin_, kept_xs.last - origin_};
    keeps_columns_ = x + columns > kept_xs.first && x < kept_xs.last;
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y) kept_rows_ |= kept_ys.has(y_ + y) ? 1U << y : 0;
  }

  /// Whether it keeps any of its cells.
  RIDGELINE_INLINE bool keeps() const { return kept_rows_ != 0 && keeps_columns_; }

  /// Where it loads a plane from, and stores one to.
  RIDGELINE_INLINE const T* source(const PitchedGrid<const T>& grid, int z) const {
    return grid.row(z, from_y_) + from_x_;
  }
  RIDGELINE_INLINE T* target(const PitchedGrid<T>& grid, int z) const {
    return grid.row(z, y_) + origin_ +
           (IsAligned ? lane_ * columns : Shape::Sides::stored_column(lane_));
  }

  RIDGELINE_INLINE static void load(PatchCells<Shape>& cells, const T* source, Index row_pitch) {
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y, source += row_pitch) {
      RIDGELINE_UNROLL
      for (int x = 0; x < columns; x += Pack::width) {
        const Pack pack = IsAligned ? Pack::load(source + x) : pack_of<Pack>(source + x);
        RIDGELINE_UNROLL
        for (int lane = 0; lane < Pack::width; ++lane) cells.row(y)[x + lane] = pack[lane];
      }
    }
  }

  /// Neighbouring threads take different rows, and between them cover the tile.
  RIDGELINE_INLINE void prefetch(const T* source, Index row_pitch) const {
    Pack::prefetch(source + lane_ % rows * row_pitch);
  }

  /// All of the team's threads call this together.
  RIDGELINE_INLINE void store(const PatchCells<Shape>& cells, T* target, Index row_pitch,
                              bool is_wanted, const typename Shape::Sides& sides) const {
    const unsigned kept_rows = is_wanted && (keeps_columns_ || !IsAligned) ? kept_rows_ : 0;
    RIDGELINE_UNROLL
    for (int y = 0; y < rows; ++y, target += row_pitch) {
      const bool is_kept = (kept_rows >> y & 1U) != 0;
      if constexpr (IsAligned) {
        RIDGELINE_UNROLL
        for (int x = 0; x < columns; x += Pack::width) {
          if (is_kept) pack_of<Pack>(cells.row(y) + x).stream(target + x);
        }
      } else {
        sides.store_anywhere(target, cells.row(y), kept_.first, is_kept ? kept_.size() : 0);
      }
    }
  }

 private:
  int lane_, origin_, y_;
  int from_x_, from_y_;  // where it reads
  Span kept_;            // the tile's columns, from its origin
  bool keeps_columns_;
  unsigned kept_rows_ = 0;  // a bit for each
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
