// The neighbours of one pack of cells, wherever it lies. Every axis has one cell, or at least as
// many as the radius, so that a neighbour lies beyond one wall at most.
#pragma once

#include "ridgeline/kernels/stencil/step.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// The sources of `Count` cells from `first` on, and of `Radius` more at either end.
template <int Count, int Radius>
struct Sources {
  int all[Count + 2 * Radius];

  template <class Walls>
  RIDGELINE_INLINE Sources(const Walls& walls, int first) {
    RIDGELINE_UNROLL
    for (int at = 0; at < Count + 2 * Radius; ++at) all[at] = walls.source(first + at - Radius);
  }
  RIDGELINE_INLINE const int* around(int cell) const { return all + Radius + cell; }
};

/// `Ragged`: the pack may reach past the end of its row. `Held`: a wall may be fixed.
template <class Step, class Pack, bool Ragged, bool Held = true>
class Surround {
  using T = typename Step::Scalar;
  using Rule = typename Step::Rule;
  using One = ArrayPack<T, 1>;
  static constexpr int width = Pack::width, radius = Rule::radius;
  static constexpr int lines = Rule::is_box ? 9 : 1;

 public:
  // ys[dy] and zs[dz] are the sources of the rows and planes around it.
  // What a stencil never reads is never loaded, since the compiler drops it.
  RIDGELINE_INLINE Surround(const Step& step, int x, int y, int z, const int* ys, const int* zs)
      : step_(step), x_(x), y_(y), z_(z), ys_(ys), zs_(zs) {
    RIDGELINE_UNROLL
    for (int argument = 0; argument < Rule::arguments; ++argument) {
      RIDGELINE_UNROLL
      for (int line = 0; line < lines; ++line) {
        const int dy = Rule::is_box ? line % 3 - 1 : 0, dz = Rule::is_box ? line / 3 - 1 : 0;
        if (!Rule::is_earlier(argument) && (dy == 0 || Rule::axes == 3))
          fill(lines_[argument][line] + radius, argument, row(argument, dy, dz));
      }
    }
  }

  RIDGELINE_INLINE Pack operator()(int argument, int dx, int dy, int dz) const {
    Pack values;
    if (dx == 0) {
      const T* const source = row(argument, dy, dz) + x_;
      values = Ragged                       ? Pack::load_first(source, count())
               : Rule::is_earlier(argument) ? Pack::load(source)
                                            : Pack::read(source);
    } else {
      const T* const line = lines_[argument][Rule::is_box ? 3 * dz + dy + 4 : 0] + radius + dx;
      if constexpr (Ragged) {
        values = Pack::load(line);
      } else {
        RIDGELINE_UNROLL
        for (int lane = 0; lane < width; ++lane) values.set(lane, line[lane]);
      }
    }
    if constexpr (!Held) {
      return values;
    } else if constexpr (Rule::is_box) {
      return box_ghosts(argument, dx, dy, dz, values);
    } else {
      return step_.z.mended(argument, z_, dz, step_.y.mended(argument, y_, dy, values));
    }
  }

  RIDGELINE_INLINE int count() const { return lesser(int{width}, step_.x.extent - x_); }

 private:
  /// Only the lane at the pack's end can lie beyond a wall of x as well.
  RIDGELINE_INLINE Pack box_ghosts(int argument, int dx, int dy, int dz, const Pack& images) const {
    const Corner<T> across =
        Corner<T>{}.with(step_.y, argument, y_, dy).with(step_.z, argument, z_, dz);
    Pack ghosts = across.ghost(images);
    const int lane = dx < 0 ? 0 : Ragged ? count() - 1 : width - 1;
    if (step_.x.crosses_fixed(argument, x_ + lane, dx))
      ghosts.set(lane, across.with(step_.x, argument, x_ + lane, dx).ghost(One{{images[lane]}})[0]);
    return ghosts;
  }

  RIDGELINE_INLINE const T* row(int argument, int dy, int dz) const {
    return step_.in[argument].row(zs_[dz], Rule::axes == 3 ? ys_[dy] : 0);
  }

  /// The pack's cells go to line[0] and on, with `radius` more at either end.
  RIDGELINE_INLINE void fill(T* line, int argument, const T* source) const {
    constexpr bool mends = Held && !Rule::is_box;  // a box minds all walls together, as it reads
    const auto& walls = step_.x;
    const int last = Ragged ? count() - 1 : width - 1;
    if constexpr (Ragged) {
      Pack::all(0).store(line + radius);
      Pack::load_first(source + x_, count()).store(line);
    } else {
      const Pack own = Pack::read(source + x_);
      RIDGELINE_UNROLL
      for (int lane = 0; lane < width; ++lane) line[lane] = own[lane];
    }
    const auto image = [&](int index, int lane) RIDGELINE_INLINE_LAMBDA {
      if constexpr (Ragged || radius == 1 || width == 1) {
        return Ragged ? source[walls.source(index)]
                      : Pack::read_one(source + walls.source(index))[0];
      } else {
        // A whole pack, which a mirror turns round.
        const int start = index - lane;
        const Pack pack = Pack::read(source + (walls.source(start) & -width));
        return !walls.periodic && (start < 0 || start >= walls.extent) ? pack[width - 1 - lane]
                                                                       : pack[lane];
      }
    };
    RIDGELINE_UNROLL
    for (int away = 1; away <= radius; ++away) {
      line[-away] = walls.mended(argument, x_, mends ? -away : 0,
                                 One{{image(x_ - away, (radius * width - away) % width)}})[0];
      line[last + away] = walls.mended(argument, x_ + last, mends ? away : 0,
                                       One{{image(x_ + last + away, (away - 1) % width)}})[0];
    }
  }

  const Step& step_;
  int x_, y_, z_;
  const int *ys_, *zs_;
  T lines_[Rule::arguments][lines][width + 2 * radius];
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
