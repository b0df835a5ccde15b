// The walls of x and y as a team's own table of lines of cells. It does what Fixup does at those
// walls, but waits for memory only where a value varies, so a tile can afford it at every turn.
#pragma once

#include "ridgeline/kernels/stencil/scheme/fixups.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Shape, class Form>
class WallLines {
  using T = typename Shape::Scalar;
  static constexpr int walls = Shape::is_flat ? 2 : 4, pitch = Shape::tile_width;
  static constexpr int longest = Shape::is_flat ? 1 : greater(pitch, int{Shape::tile_height});
  /// A wall's held lines come first, and then its ghosts.
  static constexpr int depths = most_radius + Form::radius,
                       count = Form::arguments * depths * walls;

  /// Held cells, or ghosts, at one distance from a wall.
  struct alignas(16) Line {
    int across = 0, away = 0;  // its x or y, and the way to its images in the tile
    Span along{0, 0};
    T gain = 0, offset = 0;
    const Face<T>* varying = nullptr;  // if the offset is only the weight of its value
  };

 public:
  static constexpr int size = count * sizeof(Line) / sizeof(T);

  RIDGELINE_INLINE WallLines(const SchemePass<T>& pass, const PlaneTile<T>& tile, T* scratch,
                             int thread)
      : pass_(pass), tile_(tile), lines_(reinterpret_cast<Line*>(scratch)), thread_(thread) {}

  /// All of the team's threads call each member together, with barriers between.
  RIDGELINE_INLINE void make() const {
    RIDGELINE_UNROLL_BY(1)
    for (int at = thread_; at < count; at += Shape::threads)
      lines_[at] = line_of(*pass_.edges, tile_.xs, tile_.ys, at / walls / depths,
                           at / walls % depths, at % walls);
  }

  RIDGELINE_INLINE void hold(int slot, int version, int z) const {
    RIDGELINE_UNROLL_BY(1)
    for (int depth = 0; depth < pass_.summary.widest_held; ++depth) {
      for_cells<1>(slot, depth, [&](const Line& line, int x, int y) RIDGELINE_INLINE_LAMBDA {
        tile_.at(x, y) = line.varying != nullptr && line.varying->is_frozen
                             ? pass_.in[slot].row(z, pass_.y.wrapped(y))[pass_.x.wrapped(x)]
                             : offset_at(line, version, x, y, z);
      });
    }
  }

  RIDGELINE_INLINE void reflect(int slot, int version, int z) const {
    for_cells<Form::radius>(
        slot, most_radius, [&](const Line& line, int x, int y) RIDGELINE_INLINE_LAMBDA {
          T& ghost = tile_.at(x, y);
          ghost = line.gain * (&ghost)[line.away] + offset_at(line, version, x, y, z);
        });
  }

 private:
  RIDGELINE_INLINE static Line line_of(const Edges<T>& edges, const Span& xs, const Span& ys,
                                       int slot, int depth, int wall) {
    const int axis = wall / 2, side = wall % 2, gap = depth - most_radius;
    const Face<T>& face = edges.faces[slot][axis][side];
    const int extent = edges.axes[axis].extent;
    if (gap < 0 ? depth >= face.held : gap >= face.ghosts) return {};
    Line line;
    line.across = inward(side, gap < 0 ? depth : -1 - gap, extent);
    const int image = gap < 0 ? line.across : inward(side, face.images[gap], extent);
    // A choice between the spans themselves would keep the whole tile out of registers.
    const auto span_of = [&](bool is_x) {
      const int x_first = xs.first, x_last = xs.last, y_first = ys.first, y_last = ys.last;
      return Span{is_x ? x_first : y_first, is_x ? x_last : y_last};
    };
    const Span span = span_of(axis == 0);
    if (!span.has(line.across) || !span.has(image)) return {};
    line.away = (image - line.across) * (axis == 0 ? 1 : pitch);
    line.along = edges.axes[1 - axis].widened(span_of(axis != 0), 0);
    // Rows take the cells that columns would hold too.
    if (gap < 0 && axis == 0) line.along = edges.unheld(slot, 1, line.along);
    line.gain = gap < 0 ? 0 : face.gains[gap], line.offset = gap < 0 ? 1 : face.weights[gap];
    if (face.varies || (gap < 0 && face.is_frozen)) {
      line.varying = &face;
    } else {
      line.offset *= face.first_value;
    }
    return line;
  }

  template <int Depths, class Visit>
  RIDGELINE_INLINE void for_cells(int slot, int first_depth, const Visit& visit) const {
    constexpr unsigned cells = Depths * walls * longest;
    RIDGELINE_UNROLL
    for (unsigned first = 0; first < cells; first += Shape::threads) {
      const unsigned at = first + thread_;
      const Line line =
          lines_[(slot * depths + first_depth) * walls + lesser(at, cells - 1) / longest];
      const int along = line.along.first + static_cast<int>(at % longest);
      const bool is_column = at / longest % walls < 2;
      if (at < cells && along < line.along.last)
        visit(line, is_column ? line.across : along, is_column ? along : line.across);
    }
  }

  RIDGELINE_INLINE T offset_at(const Line& line, int version, int x, int y, int z) const {
    if (line.varying == nullptr) return line.offset;
    return line.offset * line.varying->value(version, pass_.x.wrapped(x), pass_.y.wrapped(y), z);
  }

  const SchemePass<T>& pass_;
  PlaneTile<T> tile_;
  Line* lines_;
  int thread_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
