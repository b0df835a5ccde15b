// A grid of cells shared among a grid of ranks, in blocks whose sides differ by at most one cell.
#pragma once

#include <string>

#include "ridgeline/core/box.hpp"
#include "ridgeline/core/walls.hpp"

namespace ridgeline {

class Decomposition {
 public:
  /// `grid` gives the ranks along x, y and z. If it is empty, the blocks get the least surface.
  /// Throws UsageError if a rank would have no cell.
  Decomposition(const Triple& extents, int ranks, const std::vector<std::int64_t>& grid = {});

  const Triple& extents() const { return extents_; }
  const Triple& parts() const { return parts_; }
  /// "1x2x4", in the order x, y, z.
  std::string text() const;

  /// Makes the halos go on past the periodic walls, into the grid's images.
  Decomposition between(const Walls& walls) const;
  std::vector<Triple> images() const { return images_of(extents_, wraps_); }
  /// The walls of a box with its halos: the grid's where it ends on one, and otherwise insulated.
  Walls walls_of(const Box& stored, const Walls& walls) const;

  Box block(int rank) const;
  /// The cells that `depth` steps of `box` depend on.
  Box with_halo(const Box& box, int depth) const;
  /// A block's runs of planes, in the order in which a pass computes them. Each one's halos travel
  /// while the others are computed.
  std::vector<Box> slabs(int rank, int depth) const;

 private:
  Triple extents_, parts_{};
  std::array<bool, 3> wraps_{};
};

/// The size in which each of `ranks` has a block of `size`; both are in the order x, y, z.
std::vector<std::int64_t> weakly_scaled(std::vector<std::int64_t> size, int ranks,
                                        const std::vector<std::int64_t>& grid);

}  // namespace ridgeline
