// The commonest walls of x and y, for stars of radius 1: constant ones, whose ghost is a reflection
// of the very cell that reads it. A thread works such a ghost out as it reads, with no barrier.
#pragma once

#include "ridgeline/kernels/stencil/scheme/edges.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Shape, class Form>
struct Mirrors {
  using T = typename Shape::Scalar;
  static constexpr bool are_possible = Form::radius == 1 && !Form::is_box;
  static constexpr int walls = Shape::is_flat ? 2 : 4;

  bool are_used = are_possible;  ///< Only if all walls are such.
  Reflection<T> of[are_possible ? Form::arguments : 1][walls];

  explicit Mirrors(const Edges<T>& edges) {
    for (int slot = 0; slot < Form::arguments && are_used; ++slot) {
      for (int wall = 0; wall < walls; ++wall) {
        const Face<T>& face = edges.faces[slot][wall / 2][wall % 2];
        are_used = are_used && (face.ghosts == 0 || (!face.varies && face.images[0] == 0));
        of[slot][wall] = face.constant(0);
      }
    }
  }
};

/// Which cells of a thread's patch lie at them.
template <class Shape, class Form>
class PatchMirrors {
  using T = typename Shape::Scalar;

 public:
  static constexpr bool are_possible = Mirrors<Shape, Form>::are_possible;

  template <class Tile>
  RIDGELINE_INLINE PatchMirrors(const Mirrors<Shape, Form>& mirrors, const SchemePass<T>& pass,
                                const Tile& tile)
      : mirrors_(mirrors) {
    RIDGELINE_UNROLL
    for (int wall = 0; wall < Mirrors<Shape, Form>::walls; ++wall) {
      const int axis = wall / 2, side = wall % 2;
      const bool is_met = are_used() && tile.nears(axis, side, 0);
      outermost_[wall] =
          is_met ? inward(side, 0, pass.axis(axis).extent) - tile.patch_start(axis) : -1;
      are_met_ = are_met_ || is_met;
    }
  }

  RIDGELINE_INLINE bool are_used() const { return are_possible && mirrors_.are_used; }
  /// By the tile.
  RIDGELINE_INLINE bool are_met() const { return are_met_; }

  /// The neighbour along x or y of the patch's cell (x, y), whose value is `own`.
  RIDGELINE_INLINE T read(int slot, int x, int y, int dx, int dy, T own, T beside) const {
    const int wall = (Shape::is_flat || dx != 0 ? 0 : 2) + (dx + dy > 0 ? high_side : low_side);
    const T ghost = mirrors_.of[slot][wall](own);
    return outermost_[wall] == (dx != 0 ? x : y) ? ghost : beside;
  }

 private:
  const Mirrors<Shape, Form>& mirrors_;
  int outermost_[Mirrors<Shape, Form>::walls] = {};  // counted from the patch's first cell
  bool are_met_ = false;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
