// A block of a 3D array. Axes are in the array's order, z, y, x, with x contiguous.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace ridgeline {

using Triple = std::array<std::int64_t, 3>;

/// A shape of up to three axes, with axes of one cell in front.
inline Triple as_triple(const std::vector<std::int64_t>& shape) {
  Triple extents{1, 1, 1};
  for (std::size_t back = 1; back <= shape.size(); ++back)
    extents.at(3 - back) = shape[shape.size() - back];
  return extents;
}

/// From `first` up to but not including `last`.
struct Box {
  Triple first, last;

  std::int64_t extent(int axis) const {
    return std::max<std::int64_t>(0, last[axis] - first[axis]);
  }
  Triple extents() const { return {extent(0), extent(1), extent(2)}; }
  std::int64_t cells() const { return extent(0) * extent(1) * extent(2); }

  /// Where a cell lies in a dense array of this box.
  std::int64_t offset(const Triple& cell) const {
    return ((cell[0] - first[0]) * extent(1) + cell[1] - first[1]) * extent(2) + cell[2] - first[2];
  }

  Box shifted(const Triple& by) const {
    Box box = *this;
    for (int axis = 0; axis < 3; ++axis) box.first[axis] += by[axis], box.last[axis] += by[axis];
    return box;
  }

  Box intersection(const Box& other) const {
    Box box{};
    for (int axis = 0; axis < 3; ++axis) {
      box.first[axis] = std::max(first[axis], other.first[axis]);
      box.last[axis] = std::min(last[axis], other.last[axis]);
    }
    return box;
  }
};

/// The shifts from a grid to itself, and to its images beside it along the axes that wrap round.
inline std::vector<Triple> images_of(const Triple& extents, const std::array<bool, 3>& wraps) {
  std::vector<Triple> shifts{{0, 0, 0}};
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t at = wraps[axis] ? shifts.size() : 0; at-- > 0;) {
      for (const int side : {-1, 1})
        shifts.emplace_back(Triple(shifts[at]))[axis] = side * extents[axis];
    }
  }
  return shifts;
}

/// The cells `box` of an array, within memory that holds the cells `stored` densely.
template <class T>
struct Region {
  T* data;
  Box stored, box;

  /// The first of the region's cells in a row.
  T* row(std::int64_t z, std::int64_t y) const {
    return data + stored.offset({z, y, box.first[2]});
  }
};

template <class T>
Region<T> whole_region(T* data, const Triple& extents) {
  return {data, {{}, extents}, {{}, extents}};
}

}  // namespace ridgeline
