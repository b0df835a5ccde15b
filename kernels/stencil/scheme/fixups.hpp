// All that walls, sources and receivers do to a plane that a stage has made. It works on a tile in
// memory, so that every engine shares it: on a CPU's scratch, a GPU's, or the grid itself.
#pragma once

#include "ridgeline/kernels/stencil/scheme/edges.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

RIDGELINE_INLINE Span overlap(const Span& a, const Span& b) {
  return {greater(a.first, b.first), lesser(a.last, b.last)};
}

/// A part of a plane, with any ghosts. Along a periodic axis it may run past the grid's ends.
template <class T>
struct PlaneTile {
  T* corner;
  Index pitch;
  Span xs, ys;

  RIDGELINE_INLINE T& at(int x, int y) const {
    return corner[(y - ys.first) * pitch + (x - xs.first)];
  }
};

/// Each of `Threads` threads calls a member, and they need a barrier between calls.
template <class T, int Threads>
struct Fixup {
  const Edges<T>& edges;
  PlaneTile<T> tile;
  int z, slot, version, thread;

  /// `old` has the values of frozen cells.
  RIDGELINE_INLINE void hold(const PitchedGrid<const T>& old) const {
    const Span xs = inside(0, tile.xs), ys = inside(1, tile.ys);
    const Span free_xs = edges.unheld(slot, 0, xs), free_ys = edges.unheld(slot, 1, ys);
    const bool is_free = edges.unheld(slot, 2, {z, z + 1}).size() > 0;
    RIDGELINE_UNROLL_BY(1)
    for (int part = 0; part < 4; ++part) {
      const Span columns = part == 2   ? Span{xs.first, free_xs.first}
                           : part == 3 ? Span{free_xs.last, xs.last}
                                       : xs;
      const Span rows = part == 0   ? Span{ys.first, free_ys.first}
                        : part == 1 ? Span{free_ys.last, ys.last}
                                    : free_ys;
      for_cells(is_free ? columns : xs, is_free ? rows : ys,
                [&](int x, int y) RIDGELINE_INLINE_LAMBDA { hold_cell(x, y, old); });
      if (!is_free) break;
    }
  }

  /// Adds the sources, and records the receivers that lie in `kept`.
  RIDGELINE_INLINE void act(Index step, const Bounds& kept) const {
    const int plane = edges.axes[2].wrapped(z), end = edges.plane_starts[plane + 1];
    const int nx = edges.axes[0].extent, ny = edges.axes[1].extent;
    const int begin = edges.plane_starts[plane];
    if (begin == end) return;
    RIDGELINE_UNROLL_BY(1)
    for (int copy = 0; copy < 9; ++copy) {
      const int east = (copy % 3 - 1) * nx, south = (copy / 3 - 1) * ny;
      const Span xs = overlap(inside(0, tile.xs), {east, east + nx});
      const Span ys = overlap(inside(1, tile.ys), {south, south + ny});
      if (xs.size() <= 0 || ys.size() <= 0) continue;
      const int first = first_point(begin, end, xs.first - east, ys.first - south);
      const int last = first_point(first, end, xs.last - east, ys.last - 1 - south);
      for (int at = first + thread; at < last; at += Threads) {
        // One thread takes all of a cell's points, sources first.
        const Point<T>* const points = edges.points;
        const int x = points[at].x + east, y = points[at].y + south;
        if (points[at].slot != slot || !xs.has(x) ||
            (at > first && points[at].meets(points[at - 1])))
          continue;
        const bool is_kept = kept.along[0].has(x) && kept.along[1].has(y) && kept.along[2].has(z);
        for (int next = at; next < last && points[next].meets(points[at]); ++next) {
          T& sample = points[next].series[step * points[next].stride];
          if (points[next].is_source) {
            tile.at(x, y) += sample;
          } else if (is_kept) {
            sample = tile.at(x, y);
          }
        }
      }
    }
  }

  /// The ghosts beyond one wall of x or y.
  RIDGELINE_INLINE void reflect_sides() const {
    const Span xs = inside(0, tile.xs), ys = inside(1, tile.ys);
    RIDGELINE_UNROLL_BY(1)
    for (int wall = 0; wall < 4; ++wall) {
      const int axis = wall / 2, side = wall % 2, extent = edges.axes[axis].extent;
      const Span span = axis == 0 ? tile.xs : tile.ys;
      if (side == low_side ? span.first >= 0 : span.last <= extent) continue;
      const Face<T>& face = edges.faces[slot][axis][side];
      for (int gap = 0; gap < face.ghosts; ++gap) {
        const int ghost = inward(side, -1 - gap, extent);
        const int image = inward(side, face.images[gap], extent);
        if (!span.has(ghost) || !span.has(image)) continue;
        const Span line{ghost, ghost + 1};
        reflect(face, gap, tile.corner + (image - ghost) * (axis == 0 ? 1 : tile.pitch),
                axis == 0 ? line : xs, axis == 0 ? ys : line);
      }
    }
  }

  /// In a ghost plane, and else in the tile's own: the ghosts that lie beyond several walls.
  /// `images` is the corner of a tile like this one.
  RIDGELINE_INLINE void reflect_corners(const T* images) const {
    if (!has_slot(edges.diagonal, slot)) return;
    const Span xs = inside(0, tile.xs), ys = inside(1, tile.ys);
    const bool is_ghost_plane = !edges.axes[2].has(z);
    RIDGELINE_UNROLL_BY(1)
    for (int part = 0; part < 9; ++part) {
      const int across = part % 3, down = part / 3;
      if ((across != 1 ? 1 : 0) + (down != 1 ? 1 : 0) < (is_ghost_plane ? 1 : 2)) continue;
      for_cells(across == 1 ? xs : ghosts(0, across / 2, tile.xs),
                down == 1 ? ys : ghosts(1, down / 2, tile.ys),
                [&](int x, int y) RIDGELINE_INLINE_LAMBDA {
                  int cell[3] = {x, y, z};
                  const Reflection<T> back = edges.locate(slot, version, cell);
                  const int from_x = across == 1 ? x : cell[0], from_y = down == 1 ? y : cell[1];
                  if (tile.xs.has(from_x) && tile.ys.has(from_y))
                    tile.at(x, y) = back(images[&tile.at(from_x, from_y) - tile.corner]);
                });
    }
  }

  /// The rest of a ghost plane. It may lie where its image does.
  RIDGELINE_INLINE void reflect_plane(const T* images) const {
    const Side side = z < 0 ? low_side : high_side;
    reflect(edges.faces[slot][2][side], z < 0 ? -1 - z : z - edges.axes[2].extent, images,
            inside(0, tile.xs), inside(1, tile.ys));
  }

 private:
  template <class Visit>
  RIDGELINE_INLINE void for_cells(const Span& xs, const Span& ys, const Visit& visit) const {
    if (xs.size() <= 0 || ys.size() <= 0) return;
    if constexpr (Threads == 1) {
      for (int y = ys.first; y < ys.last; ++y) {
        for (int x = xs.first; x < xs.last; ++x) visit(x, y);
      }
    } else {
      const auto width = static_cast<unsigned>(xs.size()),
                 height = static_cast<unsigned>(ys.size());
      unsigned x = thread % width, y = thread / width;
      RIDGELINE_UNROLL_BY(1)
      while (y < height) {
        visit(xs.first + static_cast<int>(x), ys.first + static_cast<int>(y));
        x += Threads, y += x / width, x %= width;
      }
    }
  }

  RIDGELINE_INLINE Span inside(int axis, const Span& span) const {
    return edges.axes[axis].widened(span, 0);
  }
  RIDGELINE_INLINE Span ghosts(int axis, int side, const Span& span) const {
    const int count = edges.faces[slot][axis][side].ghosts, extent = edges.axes[axis].extent;
    return overlap(span, side == low_side ? Span{-count, 0} : Span{extent, extent + count});
  }

  RIDGELINE_INLINE void hold_cell(int x, int y, const PitchedGrid<const T>& old) const {
    const int cell[] = {edges.axes[0].wrapped(x), edges.axes[1].wrapped(y),
                        edges.axes[2].wrapped(z)};
    T sum = 0;
    int count = 0;
    bool is_frozen = false;
    RIDGELINE_UNROLL
    for (int wall = 0; wall < 6; ++wall) {
      const int axis = wall / 2;
      const Face<T>& face = edges.faces[slot][axis][wall % 2];
      const int depth = inward(wall % 2, cell[axis], edges.axes[axis].extent);
      if (depth >= face.held) continue;
      is_frozen = is_frozen || face.is_frozen;
      sum += face.value(version, cell[0], cell[1], cell[2]), ++count;
    }
    tile.at(x, y) = is_frozen    ? old.row(cell[2], cell[1])[cell[0]]
                    : count == 1 ? sum
                                 : sum / static_cast<T>(count);
  }

  /// The first point that does not come before a cell.
  RIDGELINE_INLINE int first_point(int first, int last, int x, int y) const {
    while (first < last) {
      const int middle = first + (last - first) / 2;
      const Point<T>& point = edges.points[middle];
      if (point.y < y || (point.y == y && point.x < x)) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    return first;
  }

  RIDGELINE_INLINE void reflect(const Face<T>& face, int gap, const T* images, const Span& xs,
                                const Span& ys) const {
    const T gain = face.gains[gap], weight = face.weights[gap];
    const Index away = images - tile.corner;
    const int plane = edges.axes[2].wrapped(z);
    const bool varies = face.strides[0] != 0 || face.strides[1] != 0;
    const T offset = weight * face.value(version, 0, 0, plane);
    if (Threads == 1 && !varies) {
      for_cells(xs, ys, [&](int x, int y) RIDGELINE_INLINE_LAMBDA {
        tile.at(x, y) = gain * (&tile.at(x, y))[away] + offset;
      });
      return;
    }
    for_cells(xs, ys, [&](int x, int y) RIDGELINE_INLINE_LAMBDA {
      tile.at(x, y) = gain * (&tile.at(x, y))[away] +
                      (!varies ? offset
                               : weight * face.value(version, edges.axes[0].wrapped(x),
                                                     edges.axes[1].wrapped(y), plane));
    });
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
