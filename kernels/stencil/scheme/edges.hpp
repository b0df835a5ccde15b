// A scheme's walls, sources and receivers as the kernels see them: tables in the space's memory.
// Axes are x, y and z, in that order.
#pragma once

#include "ridgeline/backends/common/strided.hpp"
#include "ridgeline/kernels/stencil/scheme/reads.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// One slot's wall on one face. The ghost at distance d + 1 is
///
///   gains[d] * (the cell images[d] inward of the outermost) + weights[d] * value
template <class T>
struct Face {
  T gains[most_radius], weights[most_radius];
  int images[most_radius];
  int ghosts;  ///< How many any stage reads.
  int held;    ///< The outer cells that the wall sets: to its value, or if frozen to their own.
  bool is_frozen, varies;  ///< In time or place.
  T first_value;
  const T* values;
  Index version_stride, strides[3];

  /// If it does not vary.
  RIDGELINE_INLINE Reflection<T> constant(int gap) const {
    return {gains[gap], weights[gap] * first_value};
  }
  RIDGELINE_INLINE T value(int version, int x, int y, int z) const {
    return values[version * version_stride + x * strides[0] + y * strides[1] + z * strides[2]];
  }
};

/// The index that lies so many cells inward of the outermost.
RIDGELINE_INLINE int inward(int side, int cells, int extent) {
  return side == low_side ? cells : extent - 1 - cells;
}

/// A source or a receiver.
template <class T>
struct Point {
  int x, y, z, slot;
  bool is_source;
  T* series;
  Index stride;  ///< From step to step.

  RIDGELINE_INLINE bool meets(const Point& other) const {
    return x == other.x && y == other.y && slot == other.slot;
  }
};

struct Bounds {
  Span along[3];
};

template <class T>
struct Edges {
  Axis<T, 1> axes[3];  ///< One of a single cell is periodic.
  Face<T> faces[most_arguments][3][2];
  Slots diagonal;  ///< Those that are read beyond corners.

  const Point<T>* points;   ///< By z, y, x and slot, and then sources first.
  const int* plane_starts;  ///< Where each plane's points start, and the last one's end.
  const Bounds* clusters;   ///< Around all points.
  int cluster_count;

  RIDGELINE_INLINE bool has_points(int z) const { return plane_starts[z] != plane_starts[z + 1]; }

  /// The part of a span that no wall of its axis holds. It lies within the span even if it is
  /// empty.
  RIDGELINE_INLINE Span unheld(int slot, int axis, const Span& span) const {
    if (axes[axis].periodic) return span;
    const Face<T>* const sides = faces[slot][axis];
    const int first = lesser(span.last, greater(span.first, sides[low_side].held));
    return {first, greater(first, lesser(span.last, axes[axis].extent - sides[high_side].held))};
  }

  /// Moves a cell that is at most a radius outside to its image, and gives the way back. In a
  /// corner that is the mean over all orders of the walls.
  RIDGELINE_OUT_OF_LINE Reflection<T> locate(int slot, int version, int (&cell)[3]) const {
    int nearest[3];
    for (int axis = 0; axis < 3; ++axis) {
      const int extent = axes[axis].extent;
      if (axes[axis].periodic) cell[axis] -= floor_div(cell[axis], extent) * extent;
      nearest[axis] = axes[axis].wrapped(cell[axis]);
    }
    T gains[3] = {1, 1, 1}, offsets[3] = {};
    for (int axis = 0; axis < 3; ++axis) {
      const int past = cell[axis] - nearest[axis], gap = greater(past, -past) - 1;
      if (past == 0) continue;
      const Face<T>& face = faces[slot][axis][past < 0 ? low_side : high_side];
      gains[axis] = face.gains[gap];
      offsets[axis] = face.weights[gap] * face.value(version, nearest[0], nearest[1], nearest[2]);
      cell[axis] = nearest[axis] + (past < 0 ? face.images[gap] : -face.images[gap]);
    }
    Reflection<T> joint{gains[0] * gains[1] * gains[2], 0};
    for (int axis = 0; axis < 3; ++axis) {
      const T one = gains[(axis + 1) % 3], other = gains[(axis + 2) % 3];
      joint.offset += offsets[axis] * ((2 + one + other + 2 * one * other) / 6);
    }
    return joint;
  }
};

/// What a kernel tests before it looks at the tables.
struct EdgeSummary {
  Slots held[3][2] = {};
  int widest_held = 0;
  /// Whether two walls of x and y hold some cell of a slot in different ways.
  bool has_contested_cells = false;
  Slots varying = 0;  ///< With a wall of x or y that does.
  Slots with_points = 0;
};

/// The operands of one pass. Level l runs stage l modulo their number.
template <class T>
struct SchemePass {
  Axis<T, 1> x, y, z;
  const Edges<T>*edges = nullptr, *edges_on_host = nullptr;
  EdgeSummary summary{};
  PitchedGrid<const T> in[most_arguments] = {};
  PitchedGrid<T> out[most_arguments] = {};
  Moment<T> moments[most_levels + 1] = {};  ///< Of each level, and after the last.

  RIDGELINE_INLINE const Axis<T, 1>& axis(int which) const {
    return which == 0 ? x : which == 1 ? y : z;
  }
  /// The slots whose walls of z set plane `at`.
  RIDGELINE_INLINE Slots held_in_plane(int at) const {
    return (at < summary.widest_held ? summary.held[2][low_side] : 0) |
           (at >= z.extent - summary.widest_held ? summary.held[2][high_side] : 0);
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
