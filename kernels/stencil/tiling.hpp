// Cuts x or y into tiles. A tile keeps its own cells, and also computes a halo around them, of
// which each step spoils some more. So tiles need nothing from each other. A wall needs no halo.
#pragma once

#include "ridgeline/kernels/stencil/boundary.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

struct Tiling {
  int extent;
  bool periodic;
  int halo;
  int patch = 1;  ///< A tile is made of patches this long, and a wall never lies inside one.
  int count = 1;
  int advance = extent, lead = 0;  ///< What each tile keeps, and the first one more.

  RIDGELINE_INLINE Span kept(int tile) const {
    return {tile == 0 ? 0 : lead + tile * advance,
            tile + 1 == count ? extent : lead + (tile + 1) * advance};
  }

  /// With the halo. A tile that meets the high wall has its patches counted from there.
  RIDGELINE_INLINE Span covered(int tile) const {
    int first = kept(tile).first - halo, last = kept(tile).last + halo;
    if (!periodic) first = greater(first, 0), last = lesser(last, extent);
    if (first + round_up(last - first, patch) > extent)
      first = extent - round_up(extent - first, patch);
    return {first, first + round_up(last - first, patch)};
  }

  /// Whether all tiles are as the members above promise, and none is longer than `largest`.
  bool fits(int largest) const {
    for (const int tile : {0, lesser(1, count - 1), greater(0, count - 2), count - 1}) {
      const Span span = covered(tile);
      const bool is_cut = span.first < 0 && (!periodic || span.first % patch != 0);
      if (is_cut || span.size() > largest) return false;
    }
    return true;
  }
};

/// At least about `count` equal tiles, which keep cells from multiples of `granule` on. They are at
/// most `largest` long if any such tiles are; see fits().
RIDGELINE_SHARED inline Tiling tile_axis(Tiling axis, int granule, int largest, int count) {
  const bool is_ragged = axis.extent % axis.patch != 0;
  if (axis.periodic) granule = round_up(granule, axis.patch);
  if (granule > 1) axis.halo = round_up(axis.halo, axis.patch);
  const int lead = axis.periodic ? 0 : axis.halo / granule * granule;
  const int length = axis.extent - lead - (axis.periodic ? 0 : axis.halo);
  if (length <= 0 || (count == 1 && axis.fits(largest))) return axis;
  axis.lead = lead;
  // Counting patches from the high wall can make a tile longer.
  for (const int spare : {0, axis.patch}) {
    const int most = (largest - 2 * axis.halo - spare) / granule * granule;
    if (most <= 0) break;
    count = greater(greater(count, is_ragged ? 2 : 1), ceil_div(length, most));
    axis.advance = round_up(ceil_div(length, count), granule);
    axis.count = ceil_div(length, axis.advance);
    if (axis.fits(largest)) break;
  }
  return axis;
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
