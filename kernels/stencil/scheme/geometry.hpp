// How the views' indices map to the engines' axes.
#pragma once

#include "ridgeline/kernels/stencil/checks.hpp"
#include "ridgeline/kernels/stencil/step.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// The views' extents, and which of their indices is x, y and z.
struct Geometry {
  int axes;
  bool x_first;
  std::array<Index, 3> extents;

  /// -1 for an axis that the views lack.
  int index_of(int axis) const {
    if (axis == 1) return axes == 3 ? 1 : -1;
    if (axis == 2 && axes == 1) return -1;
    return (axis == 0) == x_first ? 0 : axes - 1;
  }
  int extent(int axis) const {
    const int index = index_of(axis);
    return index < 0 ? 1 : static_cast<int>(extents.at(index));
  }
  GridExtents grid() const { return {extent(0), extent(1), extent(2)}; }
};

/// Between walls, every ghost's image must be a cell.
RIDGELINE_COLD inline void check_room(const Geometry& geometry, int axis, int radius) {
  if (geometry.extent(axis) > radius) return;
  reject_stencil("axis " + std::to_string(geometry.index_of(axis)) + " has " +
                 std::to_string(geometry.extent(axis)) +
                 " cells; between walls it needs more than the radius, " + std::to_string(radius) +
                 ", or just 1");
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
