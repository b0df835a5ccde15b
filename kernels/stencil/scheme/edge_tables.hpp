// Checks a user's walls, and keeps the kernels' tables of them and of the points.
#pragma once

#include <algorithm>
#include <optional>

#include "ridgeline/kernels/stencil/scheme/point_tables.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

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
    std::partition(tables.begin(), tables.end(),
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
  void add_points(int slot, const std::vector<Place>& cells, bool are_sources,
                  const StridedMatrix<T>& series) {
    points_.add(edges(), slot, cells, are_sources, series);
    summary_.with_points |= only(slot);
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

  Space space_;
  Geometry geometry_;
  EdgeSummary summary_;
  std::vector<Table> timed_;
  Uploaded<Space, Edges<T>> edges_;
  Uploaded<Space, T> values_;
  PointTables<Space, T> points_{space_, geometry_};
  const Edges<T>* on_space_ = nullptr;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
