// Checks a user's walls and points, and keeps the kernels' tables of them.
#pragma once

#include <algorithm>
#include <optional>

#include "ridgeline/kernels/common/workspace.hpp"
#include "ridgeline/kernels/stencil/scheme/boundaries.hpp"
#include "ridgeline/kernels/stencil/scheme/edges.hpp"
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

/// Values on the host, and their copy in the space's memory.
template <class Space, class Value>
class Uploaded {
 public:
  std::vector<Value> host;

  /// Earlier launches still see the values that they were given.
  Value* room(const Space& space) { return memory_.template borrow<Value>(space, host.size()); }
  Value* upload(const Space& space, std::size_t first = 0) {
    using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
    Value* const target = room(space);
    const std::size_t bytes = (host.size() - first) * sizeof(Value);
    Kokkos::deep_copy(space,
                      Kokkos::View<char*, typename Space::memory_space, Unmanaged>(
                          reinterpret_cast<char*>(target + first), bytes),
                      Kokkos::View<const char*, Kokkos::HostSpace, Unmanaged>(
                          reinterpret_cast<const char*>(host.data() + first), bytes));
    space.fence();
    return target;
  }

 private:
  Workspace<Space> memory_;
};

RIDGELINE_COLD inline void check_boundaries(const Boundaries& boundaries, const Outline& outline) {
  for (const auto& [key, boundary] : boundaries.given()) {
    if (!is_below(key.axis, outline.axes)) {
      reject_stencil("a wall is set on axis " + std::to_string(key.axis) +
                     ", but the views' last axis is " + std::to_string(outline.axes - 1));
    }
    if (key.slot == Boundaries::every_field) continue;
    const std::string slot = "slot " + std::to_string(key.slot);
    if (!has_slot(outline.named, key.slot))
      reject_stencil("a wall is set for " + slot + ", which no stage names");
    if ((boundary.kind == Boundary::Kind::periodic) !=
        (boundaries.of_face(key.axis, key.side).kind == Boundary::Kind::periodic)) {
      reject_stencil(slot + " differs from the others on axis " + std::to_string(key.axis) +
                     ", which must be periodic for all slots or for none");
    }
  }
  for (int axis = 0; axis < outline.axes; ++axis) {
    if ((boundaries.of_face(axis, low_side).kind == Boundary::Kind::periodic) !=
        (boundaries.of_face(axis, high_side).kind == Boundary::Kind::periodic)) {
      reject_stencil("axis " + std::to_string(axis) +
                     " has one periodic face; its twin must be periodic too");
    }
  }
}

/// All of a face but its values.
template <class T>
Face<T> face_of(const Boundary& boundary) {
  using Kind = Boundary::Kind;
  const int shift = boundary.placement == Boundary::Placement::face   ? 0
                    : boundary.placement == Boundary::Placement::node ? 1
                                                                      : -1;
  Face<T> face{};
  for (int gap = 0; gap < most_radius; ++gap) {
    const int image = gap + shift;
    const double distance = gap + 1 + image, k = boundary.biot * distance / 2;
    const auto set = [&](double gain, double weight, int from) {
      face.gains[gap] = static_cast<T>(gain), face.weights[gap] = static_cast<T>(weight);
      face.images[gap] = from;
    };
    if (boundary.kind == Kind::gradient) {
      set(1, distance, image);
    } else if (boundary.kind == Kind::convective) {
      set((1 - k) / (1 + k), 2 * k / (1 + k), image);
    } else if (boundary.kind == Kind::fixed) {
      image < 0 ? set(0, 1, 0) : set(-1, 2, image);
    } else {
      set(1, 0, 0);
    }
  }
  face.is_frozen = boundary.kind == Kind::frozen;
  face.held = face.is_frozen ? boundary.width : boundary.kind == Kind::fixed && shift > 0 ? 1 : 0;
  return face;
}

template <class Space, class T>
class EdgeTables {
 public:
  RIDGELINE_COLD EdgeTables(const Space& space, const Geometry& geometry, const Outline& outline,
                            const Boundaries& boundaries)
      : space_(space), geometry_(geometry) {
    check_boundaries(boundaries, outline);
    edges_.host.resize(1);
    std::vector<Table> tables;
    for (int axis = 0; axis < 3; ++axis) {
      const int index = geometry.index_of(axis), extent = geometry.extent(axis);
      Axis<T, 1>& along = edges().axes[axis];
      along.extent = extent;
      along.periodic =
          extent <= 1 || boundaries.of_face(index, low_side).kind == Boundary::Kind::periodic;
      for (int slot = 0; slot < outline.slots; ++slot) {
        for (const Side side : {low_side, high_side})
          tables.push_back(add_face(outline, boundaries, slot, axis, side));
      }
    }
    // Those that change come last, and are uploaded in one piece.
    std::stable_partition(tables.begin(), tables.end(),
                          [](const Table& table) { return !table.value.has_time(); });
    for (Table& table : tables) lay_out(table);
    const T* const values = values_.room(space);
    for (const Table& table : tables) {
      face(table).values = values + table.first;
      table.value.has_time() ? timed_.push_back(table) : fill(table, 0, 0);
      face(table).first_value = values_.host[table.first];
    }
    for (const Table& one : tables) {
      for (const Table& other : tables)
        summary_.has_contested_cells = summary_.has_contested_cells || contest(one, other);
    }
    values_.upload(space);
    on_space_ = edges_.upload(space);
  }

  const Edges<T>& on_host() const { return edges_.host[0]; }

  SchemePass<T> blank_pass() const {
    SchemePass<T> pass;
    pass.x = on_host().axes[0], pass.y = on_host().axes[1], pass.z = on_host().axes[2];
    pass.edges = on_space_, pass.edges_on_host = &on_host(), pass.summary = summary_;
    return pass;
  }

  /// Evaluates the walls that vary, for a pass. `time_of(version, slot)` gives a time, or none if
  /// there is no such version.
  template <class TimeOf>
  void set_times(int versions, const TimeOf& time_of) {
    if (timed_.empty()) return;
    for (const Table& table : timed_) {
      for (int version = 0; version < versions; ++version) {
        if (const std::optional<double> time = time_of(version, table.slot))
          fill(table, version, *time);
      }
    }
    values_.upload(space_, timed_.front().first);
  }

  /// `series` has a column for each cell.
  RIDGELINE_COLD void add_points(int slot, const std::vector<Place>& cells, bool are_sources,
                                 const StridedMatrix<T>& series) {
    std::vector<Point<T>> added;
    added.reserve(cells.size());
    for (const Place& cell : cells) {
      const auto column = static_cast<Index>(added.size());
      added.push_back(checked_point(slot, cell, are_sources, column));
      added.back().series = series.at(0, column), added.back().stride = series.row_stride;
    }
    if (added.empty()) return;
    add_clusters(added);
    std::vector<Point<T>>& points = points_.host;
    points.insert(points.end(), added.begin(), added.end());
    std::stable_sort(points.begin(), points.end(), [](const Point<T>& a, const Point<T>& b) {
      return std::tie(a.z, a.y, a.x, a.slot, b.is_source) <
             std::tie(b.z, b.y, b.x, b.slot, a.is_source);
    });
    std::vector<int>& starts = plane_starts_.host;
    starts.assign(geometry_.extent(2) + 1, 0);
    for (const Point<T>& point : points) ++starts[point.z + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());

    summary_.with_points |= only(slot);
    edges().points = points_.upload(space_), edges().plane_starts = plane_starts_.upload(space_);
    edges().clusters = clusters_.upload(space_);
    edges().cluster_count = static_cast<int>(clusters_.host.size());
    edges_.upload(space_);
  }

 private:
  /// The values of one face.
  struct Table {
    int slot, axis;
    Side side;
    WallValue value;
    std::size_t first = 0;
    std::array<int, 3> extents{1, 1, 1};
  };

  Edges<T>& edges() { return edges_.host[0]; }
  Face<T>& face(const Table& table) { return edges().faces[table.slot][table.axis][table.side]; }

  std::string name_of(const Table& table) const {
    return std::string(table.side == low_side ? "the low" : "the high") + " wall of axis " +
           std::to_string(geometry_.index_of(table.axis)) + " for slot " +
           std::to_string(table.slot);
  }

  Table add_face(const Outline& outline, const Boundaries& boundaries, int slot, int axis,
                 Side side) {
    Table table{slot, axis, side, {}};
    if (edges().axes[axis].periodic) return table;
    const int index = geometry_.index_of(axis), extent = geometry_.extent(axis);
    const auto own = boundaries.given().find({index, side, slot});
    const Boundary boundary = own != boundaries.given().end()  ? own->second
                              : has_slot(outline.fields, slot) ? boundaries.of_face(index, side)
                                                               : Boundary::even();
    const auto refuse = [&](const std::string& fault) {
      reject_stencil(name_of(table) + " " + fault);
    };
    const auto count = static_cast<int>(boundary.values.size());
    if (count != 1 && (count != count_of(outline.fields) || !has_slot(outline.fields, slot))) {
      refuse("has " + std::to_string(count) + " values; give 1, or one for each of the " +
             std::to_string(count_of(outline.fields)) + " fields");
    }
    table.value = boundary.values[count == 1 ? 0 : count_of(outline.fields & first_slots(slot))];
    const bool is_input = has_slot(outline.loaded & ~outline.stored, slot);
    if (is_input && table.value.has_time()) refuse("varies in time, but that slot is an input");
    if (!is_finite(boundary.biot) || boundary.biot < 0)
      refuse("needs a Biot number that is finite and not negative");
    if (boundary.placement == Boundary::Placement::outer_node &&
        boundary.kind != Boundary::Kind::fixed)
      refuse("is at the outer node, where only fixed and odd walls can be");
    if (boundary.kind == Boundary::Kind::frozen && boundary.width < 1)
      refuse("is frozen, and needs a width of at least 1");
    if (boundary.kind == Boundary::Kind::frozen && !has_slot(outline.loaded, slot))
      refuse("is frozen, but that slot is a temporary");
    check_room(geometry_, axis, outline.radius);

    Face<T>& made = face(table) = face_of<T>(boundary);
    made.held = is_input ? 0 : lesser(made.held, extent);
    for (const Outline::Stage& stage : outline.stages) {
      made.ghosts = greater(made.ghosts, stage.reads[slot].toward(axis, side));
      if (stage.reads[slot].is_diagonal) edges().diagonal |= only(slot);
    }
    if (made.held > 0) summary_.held[axis][side] |= only(slot);
    summary_.widest_held = greater(summary_.widest_held, made.held);
    return table;
  }

  bool contest(const Table& one, const Table& other) {
    const Face<T>&a = face(one), &b = face(other);
    if (&a == &b || one.slot != other.slot || one.axis == 2 || other.axis == 2) return false;
    if (a.held == 0 || b.held == 0) return false;
    if (one.axis == other.axis) return a.held + b.held > geometry_.extent(one.axis);
    return a.varies || b.varies || a.is_frozen != b.is_frozen || a.first_value != b.first_value;
  }

  void lay_out(Table& table) {
    face(table).varies = table.value.has_time() || table.value.has_place();
    if (face(table).varies && table.axis < 2) summary_.varying |= only(table.slot);
    Index size = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == table.axis || !table.value.has_place()) continue;
      face(table).strides[axis] = size;
      size *= table.extents[axis] = geometry_.extent(axis);
    }
    face(table).version_stride = table.value.has_time() ? size : 0;
    table.first = values_.host.size();
    values_.host.resize(table.first + size * (table.value.has_time() ? most_levels + 1 : 1));
  }

  RIDGELINE_SHARED void fill(const Table& table, int version, double time) {
    T* target = values_.host.data() + table.first + version * face(table).version_stride;
    const auto [nx, ny, nz] = table.extents;
    for (Index at = 0; at < Index{nx} * ny * nz; ++at) {
      std::array<Index, 3> cell{at % nx, at / nx % ny, at / nx / ny};
      if (table.side == high_side) cell[table.axis] = geometry_.extent(table.axis) - 1;
      Place place{};
      for (int axis = 0; axis < 3; ++axis) {
        if (const int index = geometry_.index_of(axis); index >= 0) place.at(index) = cell[axis];
      }
      const double value = table.value.at(time, place);
      if (!is_finite(value) || std::abs(value) > std::numeric_limits<T>::max()) {
        reject_stencil(name_of(table) + " has the value " + std::to_string(value) + " at time " +
                       std::to_string(time) + "; it must be finite");
      }
      target[at] = static_cast<T>(value);
    }
  }

  Point<T> checked_point(int slot, const Place& place, bool is_source, Index number) const {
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
      const Face<T>* const faces = on_host().faces[slot][axis];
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
  EdgeSummary summary_;
  std::vector<Table> timed_;
  Uploaded<Space, Edges<T>> edges_;
  Uploaded<Space, T> values_;
  Uploaded<Space, Point<T>> points_;
  Uploaded<Space, int> plane_starts_;
  Uploaded<Space, Bounds> clusters_;
  const Edges<T>* on_space_ = nullptr;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
