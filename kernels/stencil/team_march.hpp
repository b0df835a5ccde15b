// The march of a team of many threads, each with a patch in registers. Few such threads fit on a
// processor, so the levels must have no branch between them, and addresses little arithmetic.
#pragma once

#include "ridgeline/kernels/stencil/queue.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// What a march must mind along x and y. In the first three, patches are consecutive rows of the
/// grid. `plain`: whole, aligned packs, and no fixed wall. `fixed` and `unaligned` each drop one of
/// those conditions. `any` takes everything, but more slowly.
enum class Edges { plain, fixed, unaligned, any };

template <class Shape, class Step, Edges Kind>
class TeamMarch : Queue<Shape, Step> {
  using Base = Queue<Shape, Step>;
  using T = typename Shape::Scalar;
  using Pack = typename Shape::Pack;
  using Base::for_fields, Base::patches_, Base::step_, Base::x_, Base::y_;
  static constexpr int levels = Shape::levels, rows = Shape::row_granule, width = Pack::width;
  static constexpr bool has_ragged_rows = Kind == Edges::any;
  static constexpr bool is_ragged = has_ragged_rows || Kind == Edges::unaligned;
  static constexpr bool may_be_held = has_ragged_rows || Kind == Edges::fixed;

 public:
  RIDGELINE_INLINE TeamMarch(const Step& step, const FusedPlan& plan, int steps, int tile,
                             int thread, T* scratch)
      : Base(step, plan, levels, tile, thread, scratch,
             Shape::scratch_size(plan.x.size, plan.y.size)),
        steps_(steps),
        held_(may_be_held ? this->held_edges() : HeldEdges{}) {
    const auto& xs = this->xs_;
    const auto& ys = this->ys_;
    // Patches past the tile's edge read its last, which costs no traffic.
    const int x = lesser(x_, xs.origin + xs.size - width),
              y = lesser(y_, ys.origin + ys.size - rows);
    from_x_ = is_ragged ? x : step.x.wrapped(x) & -width;
    from_y_ = has_ragged_rows ? y : lesser(step.y.wrapped(y), step.y.extent - rows);
    kept_columns_ = x_ < xs.first ? 0 : lesser(int{width}, xs.last - x_);
    kept_rows_ = 0;
    for_rows([&](int row) {
      kept_rows_ |= y_ + row >= ys.first && y_ + row < ys.last && kept_columns_ > 0 ? 1U << row : 0;
    });
  }

  template <class Barrier>
  RIDGELINE_INLINE void run(const Barrier& barrier) {
    const int end = this->z_last_ + steps_;
    // Most planes are far from the walls of z, and take a leaner loop.
    [[maybe_unused]] const int calm_end =
        steps_ == levels ? lesser(end, step_.z.extent - Shape::prefetch_planes) : 0;
    for (int z = this->z_start_ - Shape::lookahead; z < end;) {
      advance<false>(z++, end, barrier);
      if constexpr (!has_ragged_rows) {
        // After two planes, the queue's values are back in the registers where they began.
        for (; z > levels && z + 1 < calm_end; z += 2) {
          advance<true>(z, end, barrier);
          advance<true>(z + 1, end, barrier);
        }
      }
    }
  }

 private:
  template <class Visit>
  RIDGELINE_INLINE static void for_rows(const Visit& visit) {
    RIDGELINE_UNROLL
    for (int row = 0; row < rows; ++row) visit(row);
  }

  template <bool Calm, class Barrier>
  RIDGELINE_INLINE void advance(int z, int end, const Barrier& barrier) {
    // Reads that look ahead start before the barrier, or the compiler would put them off.
    read(Calm ? lesser(z + Shape::lookahead, end - 1) : plane_for(z + Shape::lookahead, end));
    if (z + Shape::prefetch_planes < end)
      prefetch(Calm ? z + Shape::prefetch_planes : plane_for(z + Shape::prefetch_planes, end));
    if constexpr (Shape::shares_edges) barrier();
    if (columns_before_wall() > 0 && columns_before_wall() < width) make_ghost_lanes();
    if (!Calm && meets_wall(z)) make_ghosts(z);
    if constexpr (Shape::shares_edges) {
      for_fields([&](int field) { patches_[field].share_edges(); });
      barrier();
    }
    RIDGELINE_UNROLL
    for (int level = 0; level < levels; ++level) {
      // The plane above comes from the level before, so its ghost cannot be made any sooner.
      const bool is_last = !Calm && level > 0 && this->is_on_wall(1, z - level - 1);
      for_rows([&](int row) {
        this->update(
            level, row,
            {held_.west, held_.east, held_.north && row == 0, held_.south && row + 1 == rows},
            is_last);
      });
    }
    // Levels past the pass's steps are computed in vain, which is cheaper than a branch.
    if (!Calm && steps_ != levels) {
      RIDGELINE_UNROLL
      for (int level = 1; level < levels; ++level) {
        if (level != steps_) continue;
        for_cells([&](int field, int row) {
          patches_[field].row(2 * levels, row).set(0, patches_[field].row(2 * level, row).get(0));
        });
      }
    }
    write(z - (Calm ? levels : steps_));
    this->shift();
  }

  template <class Visit>
  RIDGELINE_INLINE static void for_cells(const Visit& visit) {
    for_fields([&](int field) { for_rows([&](int row) { visit(field, row); }); });
  }

  /// A plane past the last that is needed is read as that one, which is still in cache.
  RIDGELINE_INLINE int plane_for(int z, int end) const {
    return step_.z.wrapped(lesser(z, (step_.z.periodic ? end : lesser(end, step_.z.extent)) - 1));
  }

  RIDGELINE_INLINE const T* in_row(int field, int z, int y) const {
    return is_ragged ? step_.in_seam.row(step_.in[field], field, z, y) : step_.in[field].row(z, y);
  }
  RIDGELINE_INLINE T* out_row(int field, int z, int y) const {
    return is_ragged ? step_.out_seam.row(step_.out[field], field, z, y)
                     : step_.out[field].row(z, y);
  }

  RIDGELINE_INLINE void read(int z) {
    const auto each = [&](const auto& load) RIDGELINE_INLINE_LAMBDA {
      for_cells([&](int field, int row) {
        const T* const source = has_ragged_rows
                                    ? in_row(field, z, step_.y.wrapped(from_y_ + row))
                                    : in_row(field, z, from_y_) + row * step_.in[field].row_pitch;
        patches_[field].row(-Shape::lookahead, row).set(0, load(source));
      });
    };
    if (!is_ragged || (!has_ragged_rows && step_.in_is_padded && !step_.x.periodic)) {
      each([&](const T* source) { return Pack::load(source + from_x_); });
    } else {
      int from[width];
      RIDGELINE_UNROLL
      for (int lane = 0; lane < width; ++lane) from[lane] = step_.x.source(from_x_ + lane);
      each([&](const T* source) {
        Pack gathered;
        RIDGELINE_UNROLL
        for (int lane = 0; lane < width; ++lane) gathered.set(lane, source[from[lane]]);
        return gathered;
      });
    }
  }

  /// Neighbouring threads take different rows, and between them cover the tile.
  RIDGELINE_INLINE void prefetch(int z) const {
    const int y = from_y_ + patches_[0].first_column() / width % rows;
    for_fields([&](int field) {
      Pack::prefetch(in_row(field, z, has_ragged_rows ? step_.y.wrapped(y) : y) +
                     (is_ragged ? step_.x.source(from_x_) : from_x_));
    });
  }

  // Streaming is only a hint here, and a choice would cost more.
  RIDGELINE_INLINE void write(int z) {
    const unsigned kept = z >= this->z_first_ && z < this->z_last_ ? kept_rows_ : 0;
    const auto each = [&](const auto& store) RIDGELINE_INLINE_LAMBDA {
      for_cells([&](int field, int row) {
        T* const target = out_row(field, z, y_) + x_ + row * step_.out[field].row_pitch;
        if ((kept >> row & 1U) != 0) store(patches_[field].row(2 * levels, row).get(0), target);
      });
    };
    if (!is_ragged || step_.out_is_padded) {
      each([](const Pack& values, T* target) { values.stream(target); });
    } else {
      each([&](const Pack& values, T* target) { values.store_anywhere(target, kept_columns_); });
    }
  }

  /// How many of the patch's columns, or of its rows, lie before a wall that is within it.
  RIDGELINE_INLINE int columns_before_wall() const {
    return is_ragged && !step_.x.periodic ? step_.x.extent - x_ : 0;
  }
  RIDGELINE_INLINE int rows_before_wall() const {
    return has_ragged_rows && !step_.y.periodic ? step_.y.extent - y_ : 0;
  }

  RIDGELINE_INLINE bool meets_wall(int z) const {
    return (!step_.z.periodic && (z <= levels || z == step_.z.extent)) ||
           (rows_before_wall() > 0 && rows_before_wall() < rows);
  }

  RIDGELINE_INLINE void make_ghost_lanes() {
    RIDGELINE_UNROLL
    for (int lane = 1; lane < width; ++lane) {
      if (lane != columns_before_wall()) continue;
      RIDGELINE_UNROLL
      for (int level = 0; level < levels; ++level) {
        for_cells([&](int field, int row) {
          const auto own = patches_[field].row(2 * level + 1, row);
          Pack values = own.get(0);
          values.set(lane,
                     may_be_held ? step_.x.ghost(1, field, values[lane - 1]) : values[lane - 1]);
          own.set(0, values);
        });
      }
    }
  }

  /// Those of y and z that can be made before the levels begin.
  RIDGELINE_INLINE void make_ghosts(int z) {
    RIDGELINE_UNROLL
    for (int level = 0; level < levels; ++level) {
      if (this->is_on_wall(0, z - level - 1))
        for_rows([&](int row) { this->make_ghost_plane(0, level, row); });
      if (rows_before_wall() <= 0 || rows_before_wall() >= rows) continue;
      for_cells([&](int field, int row) {
        auto& patch = patches_[field];
        if (row > 0 && row == rows_before_wall())
          patch.row(2 * level + 1, row)
              .set(0, step_.y.ghost(1, field, patch.row(2 * level + 1, row - 1).get(0)));
      });
    }
    if (this->is_on_wall(1, z - 1)) for_rows([&](int row) { this->make_ghost_plane(1, 0, row); });
  }

  int steps_;
  HeldEdges held_;
  int from_x_, from_y_;  // where it reads
  int kept_columns_;
  unsigned kept_rows_;  // a bit for each
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
