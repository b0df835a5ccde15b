// Checks a user's sources and receivers, and keeps the kernels' tables of them.
#pragma once

#include <algorithm>
#include <numeric>

#include "ridgeline/kernels/stencil/scheme/boundaries.hpp"
#include "ridgeline/kernels/stencil/scheme/edges.hpp"
#include "ridgeline/kernels/stencil/scheme/geometry.hpp"
#include "ridgeline/kernels/stencil/scheme/uploaded.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Space, class T>
class PointTables {
 public:
  PointTables(const Space& space, const Geometry& geometry) : space_(space), geometry_(geometry) {}

  /// `series` has a column for each cell. It points `edges` to the new tables.
  RIDGELINE_COLD void add(Edges<T>& edges, int slot, const std::vector<Place>& cells,
                          bool are_sources, const StridedMatrix<T>& series) {
    std::vector<Point<T>> added;
    added.reserve(cells.size());
    for (const Place& cell : cells) {
      const auto column = static_cast<Index>(added.size());
      added.push_back(checked_point(edges, slot, cell, are_sources, column));
      added.back().series = series.at(0, column), added.back().stride = series.row_stride;
    }
    add_clusters(added);
    std::vector<Point<T>>& points = points_.host;
    points.insert(points.end(), added.begin(), added.end());
    std::sort(points.begin(), points.end(), [](const Point<T>& a, const Point<T>& b) {
      return std::tie(a.z, a.y, a.x, a.slot, b.is_source) <
             std::tie(b.z, b.y, b.x, b.slot, a.is_source);
    });
    std::vector<int>& starts = plane_starts_.host;
    starts.assign(geometry_.extent(2) + 1, 0);
    for (const Point<T>& point : points) ++starts[point.z + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());

    edges.points = points_.upload(space_), edges.plane_starts = plane_starts_.upload(space_);
    edges.clusters = clusters_.upload(space_);
    edges.cluster_count = static_cast<int>(clusters_.host.size());
  }

 private:
  Point<T> checked_point(const Edges<T>& edges, int slot, const Place& place, bool is_source,
                         Index number) const {
    const auto refuse = [&](const std::string& fault) {
      std::string indices = std::to_string(place[0]);
      for (int index = 1; index < 3; ++index) {
        if (index < geometry_.axes || place[index] != 0)
          indices += ", " + std::to_string(place[index]);
      }
      reject_stencil((is_source ? "source " : "receiver ") + std::to_string(number) + " at (" +
                     indices + ") " + fault);
    };
    for (int index = 0; index < 3; ++index) {
      if (place[index] >= 0 && place[index] < geometry_.extents[index]) continue;
      refuse("is outside the grid, whose index " + std::to_string(index) + " goes from 0 to " +
             std::to_string(geometry_.extents[index] - 1));
    }
    int cell[3] = {};
    for (int axis = 0; axis < 3; ++axis) {
      const int index = geometry_.index_of(axis);
      if (index < 0) continue;
      cell[axis] = static_cast<int>(place.at(index));
      const Face<T>* const faces = edges.faces[slot][axis];
      const Span unheld{faces[low_side].held, geometry_.extent(axis) - faces[high_side].held};
      if (is_source && !unheld.has(cell[axis])) refuse("is on a cell that a wall holds");
    }
    return {cell[0], cell[1], cell[2], slot, is_source, nullptr, 0};
  }

  /// Neighbours in a user's list mostly lie near each other.
  void add_clusters(const std::vector<Point<T>>& points) {
    const std::size_t each = ceil_div<std::size_t>(points.size(), 16);
    for (std::size_t at = 0; at < points.size(); ++at) {
      const int cell[] = {points[at].x, points[at].y, points[at].z};
      if (at % each == 0) clusters_.host.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        Span& span = clusters_.host.back().along[axis];
        span = {at % each == 0 ? cell[axis] : lesser(span.first, cell[axis]),
                greater(span.last, cell[axis] + 1)};
      }
    }
  }

  Space space_;
  Geometry geometry_;
  Uploaded<Space, Point<T>> points_;
  Uploaded<Space, int> plane_starts_;
  Uploaded<Space, Bounds> clusters_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
