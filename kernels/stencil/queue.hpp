// One thread's patch of every field's plane queue, and the update of one row of it.
#pragma once

#include "ridgeline/kernels/stencil/plan.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Which of a patch's edges lie on a fixed wall. Past its tile's edge a patch gives the cell
/// itself, which is right for an insulated one.
struct HeldEdges {
  bool west = false, east = false, north = false, south = false;
};

template <class Shape, class Step>
class Queue {
 protected:
  using T = typename Shape::Scalar;
  using Pack = typename Shape::Pack;
  using Patch = typename Shape::Patch;
  static constexpr int fields = Step::Rule::fields;

  /// `scratch` has `field_size` values for each field.
  RIDGELINE_INLINE Queue(const Step& step, const FusedPlan& plan, int levels, int tile, int thread,
                         T* scratch, int field_size)
      : step_(step),
        xs_(plan.x.span(tile % plan.x.count)),
        ys_(plan.y.span(tile / plan.x.count % plan.y.count)),
        z_first_(plan.window.z_first + tile / plan.x.count / plan.y.count * plan.run_planes),
        z_last_(lesser(plan.window.z_last, z_first_ + plan.run_planes)),
        z_start_(step.z.periodic ? z_first_ - levels : greater(0, z_first_ - levels)) {
    for_fields([&](int field) {
      patches_[field] = Patch(thread, scratch + field * field_size, xs_.size, ys_.size, levels);
    });
    x_ = xs_.origin + patches_[0].first_column();
    y_ = ys_.origin + patches_[0].first_row();
  }

  template <class Visit>
  RIDGELINE_INLINE static void for_fields(const Visit& visit) {
    RIDGELINE_UNROLL
    for (int field = 0; field < fields; ++field) visit(field);
  }

  RIDGELINE_INLINE HeldEdges held_edges() const {
    return {step_.x.fixed[0] && x_ == 0,
            step_.x.fixed[1] && x_ + patches_[0].packs() * Pack::width == step_.x.extent,
            step_.y.fixed[0] && y_ == 0,
            step_.y.fixed[1] && y_ + patches_[0].rows() == step_.y.extent};
  }

  /// Whether `plane` lies on the low or the high wall of z.
  RIDGELINE_INLINE bool is_on_wall(int side, int plane) const {
    return !step_.z.periodic && plane == (side == 0 ? 0 : step_.z.extent - 1);
  }

  /// Sets a row of the plane beyond such a wall.
  RIDGELINE_INLINE void make_ghost_plane(int side, int level, int row) {
    for_fields([&](int field) {
      const auto own = patches_[field].row(2 * level + 1, row);
      const auto beyond = patches_[field].row(2 * level + 2 - 2 * side, row);
      for (int pack = 0; pack < patches_[0].packs(); ++pack)
        beyond.set(pack, step_.z.ghost(side, field, own.get(pack)));
    });
  }

  /// `held.north` and `held.south` are of this row. `is_last`: the plane above is beyond a wall,
  /// and has not been made.
  RIDGELINE_INLINE void update(int level, int row, const HeldEdges& held,
                               [[maybe_unused]] bool is_last = false) {
    struct Around {
      decltype(patches_[0].row(0, 0)) own, above, below;
      decltype(patches_[0].north(0, 0)) north, south;
      Pack left, centre, right;
    } lines[fields];
    const int middle = 2 * level + 1, last = patches_[0].packs() - 1;
    const auto rule = step_.rule;
    const auto ghost = [](bool is_held, const auto& walls, int side,
                          int field) RIDGELINE_INLINE_LAMBDA {
      return [is_held, twice = walls.twice[side][field]](const Pack& image)
                 RIDGELINE_INLINE_LAMBDA { return is_held ? Pack::all(twice) - image : image; };
    };
    for_fields([&](int field) {
      Patch& patch = patches_[field];
      Around& line = lines[field];
      line.own = patch.row(middle, row), line.above = patch.row(middle - 1, row),
      line.below = patch.row(middle + 1, row);
      if constexpr (!Shape::is_flat)
        line.north = patch.north(middle, row), line.south = patch.south(middle, row);
      line.left = patch.west(middle, row, ghost(held.west, step_.x, 0, field));
      line.centre = line.own.get(0);
      if constexpr (Shape::fixed_patch)
        line.above.set(0, is_last ? step_.z.ghost(1, field, line.centre) : line.above.get(0));
    });
    const auto update_pack = [&](int pack) RIDGELINE_INLINE_LAMBDA {
      const auto next =
          rule.template apply<Pack>([&](int field, int dx, int dy, int dz) RIDGELINE_INLINE_LAMBDA {
            const Around& line = lines[field];
            if (dx != 0)
              return dx < 0 ? line.own.left_of(pack, line.centre, line.left)
                            : line.own.right_of(pack, line.centre, line.right);
            if (dz < 0) return line.below.get(pack);
            if (dz > 0) return line.above.get(pack);
            if (dy == 0 || Shape::is_flat) return line.centre;
            return dy < 0 ? ghost(held.north, step_.y, 0, field)(line.north.get(pack))
                          : ghost(held.south, step_.y, 1, field)(line.south.get(pack));
          });
      for_fields([&](int field) {
        lines[field].below.set(pack, next.of[field].pack());
        lines[field].left = lines[field].centre;
        lines[field].centre = lines[field].right;
      });
    };
    RIDGELINE_UNROLL_BY(2)
    for (int pack = 0; pack < last; ++pack) {
      for_fields([&](int field) { lines[field].right = lines[field].own.get(pack + 1); });
      update_pack(pack);
    }
    for_fields([&](int field) {
      lines[field].right = patches_[field].east(middle, row, ghost(held.east, step_.x, 1, field));
    });
    update_pack(last);
  }

  RIDGELINE_INLINE void shift() {
    for_fields([&](int field) { patches_[field].shift(); });
  }

  const Step& step_;
  TiledAxis::Span xs_, ys_;
  int z_first_, z_last_;  // the planes that it writes
  int z_start_;           // the first that it reads
  int x_, y_;             // of the patch
  Patch patches_[fields];
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
