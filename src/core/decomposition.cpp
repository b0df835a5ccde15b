#include "ridgeline/core/decomposition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <tuple>

#include "ridgeline/core/error.hpp"

namespace ridgeline {
namespace {

/// Cuts across z leave whole planes to send. Those across x leave short, unaligned rows.
constexpr std::array<double, 3> cut_costs{1, 1.1, 4};

Triple least_surface(const Triple& extents, int ranks) {
  Triple best{};
  double least = HUGE_VAL;
  for (int z = ranks; z >= 1; --z) {
    for (int y = ranks / z; y >= 1 && ranks % z == 0; --y) {
      const Triple parts{z, y, ranks / z / y};
      double cost = parts[0] * parts[1] * parts[2] == ranks ? 0 : HUGE_VAL;
      for (int axis = 0; axis < 3; ++axis) {
        if (parts[axis] > extents[axis]) cost = HUGE_VAL;
        cost += cut_costs.at(axis) * static_cast<double>(parts[axis] - 1) /
                static_cast<double>(extents[axis]);
      }
      if (cost < least) std::tie(least, best) = std::pair(cost, parts);
    }
  }
  return best;
}

Triple given_parts(const std::vector<std::int64_t>& grid, int ranks) {
  const auto fits = [&](std::int64_t part) { return part <= ranks; };
  if (grid.size() != 3 || !std::all_of(grid.begin(), grid.end(), fits) ||
      grid[0] * grid[1] * grid[2] != ranks) {
    throw UsageError(fmt::format("--grid {} is not three numbers whose product is the {} ranks",
                                 fmt::join(grid, "x"), ranks));
  }
  return {grid[2], grid[1], grid[0]};
}

std::int64_t cut(std::int64_t extent, std::int64_t parts, std::int64_t index) {
  return extent / parts * index + std::min(index, extent % parts);
}

}  // namespace

Decomposition::Decomposition(const Triple& extents, int ranks,
                             const std::vector<std::int64_t>& grid)
    : extents_(extents),
      parts_(grid.empty() ? least_surface(extents, ranks) : given_parts(grid, ranks)) {
  for (int axis = 0; axis < 3; ++axis) {
    if (parts_[axis] >= 1 && parts_[axis] <= extents[axis]) continue;
    throw UsageError(fmt::format(
        "a grid of {}x{}x{} cells cannot be cut into {} blocks; use fewer ranks", extents[2],
        extents[1], extents[0], grid.empty() ? std::to_string(ranks) : text()));
  }
}

std::string Decomposition::text() const {
  return fmt::format("{}x{}x{}", parts_[2], parts_[1], parts_[0]);
}

Box Decomposition::block(int rank) const {
  const Triple place{rank / parts_[2] / parts_[1], rank / parts_[2] % parts_[1], rank % parts_[2]};
  Box box{};
  for (int axis = 0; axis < 3; ++axis) {
    box.first[axis] = cut(extents_[axis], parts_[axis], place[axis]);
    box.last[axis] = cut(extents_[axis], parts_[axis], place[axis] + 1);
  }
  return box;
}

Box Decomposition::with_halo(const Box& box, int depth) const {
  Box grown = box;
  for (int axis = 0; axis < 3; ++axis) grown.first[axis] -= depth, grown.last[axis] += depth;
  Box limit{{}, extents_};
  for (int axis = 0; axis < 3; ++axis) {
    if (wraps_[axis]) limit.first[axis] -= depth, limit.last[axis] += depth;
  }
  return grown.intersection(limit);
}

Decomposition Decomposition::between(const Walls& walls) const {
  Decomposition wrapped = *this;
  for (int axis = 0; axis < 3; ++axis)
    wrapped.wraps_[axis] = walls.is_periodic(axis) && extents_[axis] > 1;
  return wrapped;
}

Walls Decomposition::walls_of(const Box& stored, const Walls& walls) const {
  Walls own;
  for (int axis = 0; axis < 3; ++axis) {
    if (walls.is_periodic(axis)) continue;
    if (stored.first[axis] == 0) own.low[axis] = walls.low[axis];
    if (stored.last[axis] == extents_[axis]) own.high[axis] = walls.high[axis];
  }
  return own;
}

// A slab needs its own neighbours' halos and those of the slabs beside it, so with neighbours in x
// or y it takes three for the first of a pass not to wait on the last of the pass before. Blocks
// alternate in direction along z, so that early slabs face early ones.
std::vector<Box> Decomposition::slabs(int rank, int depth) const {
  const Box whole = block(rank);
  const std::int64_t count =
      std::clamp<std::int64_t>(whole.extent(0) / depth / 2, 1, parts_[1] * parts_[2] > 1 ? 3 : 2);
  std::vector<Box> list(count, whole);
  for (std::int64_t index = 0; index < count; ++index) {
    list[index].first[0] = whole.first[0] + cut(whole.extent(0), count, index);
    list[index].last[0] = whole.first[0] + cut(whole.extent(0), count, index + 1);
  }
  if (rank / parts_[2] / parts_[1] % 2 == 1) std::reverse(list.begin(), list.end());
  return list;
}

std::vector<std::int64_t> weakly_scaled(std::vector<std::int64_t> size, int ranks,
                                        const std::vector<std::int64_t>& grid) {
  if (size.size() == 1) size.assign(3, size.front());
  if (size.size() != 3 || ranks == 1) return size;
  const Triple parts = Decomposition({ranks, ranks, ranks}, ranks, grid).parts();
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] > INT32_MAX)
      throw UsageError(fmt::format("size {} is too large for a rank", size[axis]));
    size[axis] *= parts.at(2 - axis);
  }
  return size;
}

}  // namespace ridgeline
