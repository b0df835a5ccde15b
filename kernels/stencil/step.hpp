// The operands of one pass over a grid.
#pragma once

#include "ridgeline/backends/common/subnormals.hpp"
#include "ridgeline/backends/traits.hpp"
#include "ridgeline/kernels/stencil/boundary.hpp"
#include "ridgeline/kernels/stencil/rule.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

struct GridExtents {
  int x, y, z;
  Index cells() const { return Index{x} * y * z; }
};

template <class T>
PitchedGrid<T> dense_grid(T* data, const GridExtents& n) {
  return {data, n.x, Index{n.x} * n.y};
}

/// The planes that a pass writes; the others are only read, as a halo. Rows outside it need not be
/// computed either, though they may be.
struct Window {
  int y_first, y_last, z_first, z_last;
  int sharers = 1;  // of the caches: processes that each work on a grid like this one
};

template <class T, class Functor>
struct Step {
  Functor functor;
  Axis<T, Functor::fields> x, y, z;
  PitchedGrid<const T> in[argument_count<Functor>] = {};
  /// A pass of one step writes only the fields, and may write them over their earlier levels.
  PitchedGrid<T> out[Rule<Functor>::evolving] = {};

  GridExtents extents() const { return {x.extent, y.extent, z.extent}; }
  Window whole() const { return {0, y.extent, 0, z.extent}; }

  /// Whether all rows start on a pack, and are a whole number of patches with so many columns.
  template <class Pack>
  bool has_packs(int columns) const {
    bool aligned = x.extent % columns == 0;
    for (const auto& grid : in) aligned = aligned && grid.template rows_start_packs<Pack>();
    for (const auto& grid : out) aligned = aligned && grid.template rows_start_packs<Pack>();
    return aligned;
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
