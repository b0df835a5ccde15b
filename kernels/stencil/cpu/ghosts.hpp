// Makes the ghost cells around the rows in scratch, each of which is indexed by x.
#pragma once

#include "ridgeline/kernels/stencil/plan.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Which walls of x a tile meets.
struct RowEnds {
  bool west, east;
};

/// Sets the ghosts at the ends of `row` from those of `images`, which may be the same.
template <int Radius, class T, class Axis, class ReflectionIn>
RIDGELINE_INLINE void reflect_ends(T* row, const T* images, const Axis& axis, const RowEnds& ends,
                                   const ReflectionIn& reflection_in) {
  const int last = axis.extent - 1;
  RIDGELINE_UNROLL
  for (int gap = 0; gap < Radius; ++gap) {
    const int inward = gap == 0 ? 0 : lesser(gap, last);
    if (ends.west) row[-1 - gap] = reflection_in(low_side)(images[inward]);
    if (ends.east) row[last + 1 + gap] = reflection_in(high_side)(images[last - inward]);
  }
}

/// One argument's ghost rows, beyond the walls of y and z. Few rows need any, so this stays out of
/// line.
template <class Pack, class Form>
struct RowGhosts {
  using T = typename Pack::Scalar;
  static constexpr int lag = Form::radius_z;

  Axis<T, Form::fields> x_axis, y_axis,
      z_axis;  // copies, or the kernel's own could change at any store
  Footprint read;
  Span xs;  ///< Whole packs.
  RowEnds ends;
  int argument, pitch;
  T* planes[2 * lag + 1] = {};  ///< The first of the rows, in each plane from the lowest.

  /// Those that these rows of the middle plane z read.
  RIDGELINE_OUT_OF_LINE void make(int z, const Span& rows) const {
    for (int dz = -read.low.z; dz <= read.high.z; ++dz) {
      const bool reads_beside = dz == 0 || read.is_diagonal;
      const int last = rows.last + (reads_beside ? read.high.y : 0);
      for (int y = rows.first - (reads_beside ? read.low.y : 0); y < last; ++y) {
        if (z_axis.has(z + dz) && y_axis.has(y)) continue;
        reflect(
            planes[lag + dz] + (y - rows.first) * pitch,
            planes[lag + z_axis.mirrored(z + dz) - z] + (y_axis.mirrored(y) - rows.first) * pitch,
            Corner<T>{}
                .with(z_axis.reflection_at(z + dz, argument))
                .with(y_axis.reflection_at(y, argument)));
      }
    }
  }

 private:
  RIDGELINE_INLINE void reflect(T* ghosts, const T* images, const Corner<T>& corner) const {
    const Reflection<T> reflection = corner.reflection();
    for (int x = xs.first; x < xs.last; x += Pack::width)
      reflection(Pack::load(images + x)).store(ghosts + x);
    if constexpr (Form::is_box) {
      reflect_ends<Form::radius>(ghosts, images, x_axis, ends, [&](Side side) {
        return corner.with(x_axis.reflection(side, argument)).reflection();
      });
    }
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
