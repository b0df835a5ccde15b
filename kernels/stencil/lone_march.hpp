// The march of a team of one thread. It takes a band of a few rows through all levels, so that most
// of their reads find the first cache, and skips what no kept cell depends on.
#pragma once

#include "ridgeline/kernels/stencil/queue.hpp"
#include "ridgeline/kernels/stencil/rows.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Shape, class Step>
class LoneMarch : Queue<Shape, Step> {
  using Base = Queue<Shape, Step>;
  using T = typename Shape::Scalar;
  using Pack = typename Shape::Pack;
  using Base::for_fields, Base::patches_, Base::step_, Base::xs_, Base::ys_, Base::z_first_;

 public:
  RIDGELINE_FLAT static void march(const Step& step, const FusedPlan& plan, int steps, int tile,
                                   T* scratch, int field_size, bool streaming) {
    const FlushSubnormals flush;
    const Step own = step;  // which no store can change
    LoneMarch(own, plan, steps, tile, scratch, field_size).run(streaming);
  }

 private:
  RIDGELINE_INLINE LoneMarch(const Step& step, const FusedPlan& plan, int steps, int tile,
                             T* scratch, int field_size)
      : Base(step, plan, steps, tile, 0, scratch, field_size),
        levels_(steps),
        held_(this->held_edges()) {
    ys_.first = greater(ys_.first, plan.window.y_first);
    ys_.last = lesser(ys_.last, plan.window.y_last);
  }

  RIDGELINE_INLINE void run(bool streaming) {
    for (int z = this->z_start_; z < this->z_last_ + levels_; ++z, this->shift()) {
      for (int first = 0; first < ys_.size; first += band) {
        const int last = lesser(first + band, ys_.size);
        for (int level = 0; level < levels_; ++level) {
          for (int row = first; row < last; ++row) {
            if (level == 0 && exists(z)) read(z, row);
            prefetch(z, level, row + band);
            advance(z, level, row);
            if (level + 1 == levels_ && z - levels_ >= z_first_) write(z - levels_, row, streaming);
          }
        }
      }
    }
    if (streaming) Pack::finish_streaming();
  }

  static constexpr int band = Shape::is_flat ? 1 : 4;

  RIDGELINE_INLINE bool exists(int plane) const {
    return step_.z.periodic || (plane >= 0 && plane < step_.z.extent);
  }

  RIDGELINE_INLINE const T* source_row(int field, int z, int y) const {
    return step_.in_seam.row(step_.in[field], field, step_.z.wrapped(z), step_.y.wrapped(y));
  }

  RIDGELINE_INLINE void read(int z, int row) {
    for_fields([&](int field) {
      read_long_row<Pack>(patches_[field].row(0, row), source_row(field, z, ys_.origin + row), xs_,
                          step_.x);
    });
  }

  RIDGELINE_INLINE void write(int z, int row, bool streaming) {
    const int y = ys_.origin + row;
    if (y < ys_.first || y >= ys_.last) return;
    for_fields([&](int field) {
      write_long_row<Pack>(patches_[field].row(2 * levels_, row),
                           step_.out_seam.row(step_.out[field], field, z, y), xs_, streaming);
    });
  }

  RIDGELINE_INLINE void advance(int z, int level, int row) {
    const int y = ys_.origin + row, reach = levels_ - 1 - level, plane = z - level - 1;
    if (plane < z_first_ - reach || y < ys_.first - reach || y >= ys_.last + reach ||
        !exists(plane))
      return;
    if (!step_.x.periodic && xs_.origin + xs_.size > step_.x.extent) make_ghost_lane(level, row);
    for (int side = 0; side < 2; ++side) {
      if (this->is_on_wall(side, plane)) this->make_ghost_plane(side, level, row);
    }
    const bool north = held_.north && row == 0, south = held_.south && row + 1 == ys_.size;
    // Apart, so that the usual loop has no test in it.
    if (!Shape::is_flat && (north || south)) {
      this->update(level, row, {held_.west, held_.east, north, south});
    } else {
      this->update(level, row, {held_.west, held_.east});
    }
  }

  /// Asks for one level's share of a row that is to come, so that memory works while the levels
  /// compute.
  RIDGELINE_INLINE void prefetch(int z, int level, int row) const {
    constexpr int line = 64 / sizeof(T);
    const bool wraps = row >= ys_.size;
    const int end = lesser(step_.x.extent, xs_.origin + lesser(xs_.size, (level + 1) * share_));
    for_fields([&](int field) {
      const T* const coming = source_row(field, z + (Shape::is_flat ? 2 : wraps),
                                         ys_.origin + row - (wraps ? ys_.size : 0));
      for (int x = greater(0, xs_.origin + level * share_); x < end; x += line)
        Pack::prefetch(coming + x);
    });
  }

  /// For a wall within the row's last pack.
  RIDGELINE_INLINE void make_ghost_lane(int level, int row) {
    Pack lanes{};
    RIDGELINE_UNROLL
    for (int lane = 0; lane < Pack::width; ++lane) lanes.set(lane, static_cast<T>(lane));
    const Pack count = Pack::all(static_cast<T>(step_.x.extent % Pack::width));
    for_fields([&](int field) {
      const auto own = patches_[field].row(2 * level + 1, row);
      const Pack values = own.get(patches_[0].packs() - 1);
      own.set(
          patches_[0].packs() - 1,
          Pack::where_less(lanes, count, values, step_.x.ghost(1, field, values.after(values))));
    });
  }

  int levels_;
  HeldEdges held_;
  int share_ = round_up<int>(ceil_div(xs_.size, levels_), 64 / sizeof(T));
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
