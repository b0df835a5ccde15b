// What a user says of walls, for each field and face. docs/stencil-reference.md has the formulas.
#pragma once

#include <functional>
#include <map>

#include "ridgeline/backends/common/portability.hpp"
#include "ridgeline/core/walls.hpp"

namespace ridgeline {

/// A cell's indices, in the order of the views'.
using Place = std::array<Index, 3>;

inline namespace RIDGELINE_ISA {

/// A constant, or a function on the host of the time, of the outermost cell's place, or of both.
class WallValue {
 public:
  WallValue(double value = 0) : constant_(value) {}  // NOLINT(google-explicit-constructor)

  template <class Function, class = std::enable_if_t<!std::is_convertible_v<Function, double> &&
                                                     !std::is_same_v<Function, WallValue>>>
  WallValue(Function function) {  // NOLINT(google-explicit-constructor)
    if constexpr (std::is_invocable_v<Function, double, const Place&>) {
      function_ = function, has_time_ = has_place_ = true;
    } else if constexpr (std::is_invocable_v<Function, const Place&>) {
      function_ = [function](double /*time*/, const Place& place) { return function(place); };
      has_place_ = true;
    } else if constexpr (std::is_invocable_v<Function, double>) {
      function_ = [function](double time, const Place& /*place*/) { return function(time); };
      has_time_ = true;
    } else {
      static_assert(sizeof(Function) == 0,
                    "a wall's value is a number, or a function of (double time), of (Place) or of "
                    "(double time, Place)");
    }
  }

  bool has_time() const { return has_time_; }
  bool has_place() const { return has_place_; }
  double at(double time, const Place& place) const {
    return function_ ? function_(time, place) : constant_;
  }

 private:
  double constant_ = 0;
  std::function<double(double, const Place&)> function_;
  bool has_time_ = false, has_place_ = false;
};

/// One field's wall on one face.
struct Boundary {
  enum class Kind { gradient, fixed, convective, outflow, frozen, periodic };
  /// The wall lies outside the outermost cell, goes through it, or goes through the first ghost.
  enum class Placement { face, node, outer_node };

  Kind kind = Kind::gradient;
  std::vector<WallValue> values{0.0};  ///< One for all evolving fields, or one for each.
  double biot = 0;
  int width = 0;
  Placement placement = Placement::face;

  static Boundary even() { return {}; }
  static Boundary odd() { return fixed(0); }
  static Boundary fixed(const WallValue& value) { return {Kind::fixed, {value}}; }
  /// The change for each cell outward.
  static Boundary gradient(const WallValue& slope) { return {Kind::gradient, {slope}}; }
  /// `biot` is H dx / kappa.
  static Boundary convective(double biot, const WallValue& ambient) {
    return {Kind::convective, {ambient}, biot};
  }
  static Boundary outflow() { return {Kind::outflow}; }
  /// So many of the outer cells keep their values.
  static Boundary frozen(int width = 1) { return {Kind::frozen, {0.0}, 0, width}; }
  static Boundary periodic() { return {Kind::periodic}; }

  static Boundary of(const Wall& wall) {
    if (wall.kind == Wall::Kind::fixed)
      return {Kind::fixed, std::vector<WallValue>(wall.values.begin(), wall.values.end())};
    return wall.kind == Wall::Kind::periodic ? periodic() : even();
  }

  Boundary at_node() const { return {kind, values, biot, width, Placement::node}; }
  Boundary at_outer_node() const { return {kind, values, biot, width, Placement::outer_node}; }
};

/// A face's wall holds for all evolving fields there, unless one has its own. All other slots are
/// even, unless they have their own.
class Boundaries {
 public:
  static constexpr int every_field = INT32_MIN;
  struct Key {
    int axis, side, slot;
    bool operator<(const Key& other) const {
      return std::tie(axis, side, slot) < std::tie(other.axis, other.side, other.slot);
    }
  };

  Boundaries() = default;
  explicit Boundaries(Boundary everywhere) : everywhere_(std::move(everywhere)) {}
  explicit Boundaries(const Walls& walls) {
    for (int axis = 0; axis < 3; ++axis) {
      if (walls.is_set(axis)) {
        low(axis) = Boundary::of(walls.low[axis]), high(axis) = Boundary::of(walls.high[axis]);
      } else {
        everywhere_ = Boundary::of(walls.low[axis]);
      }
    }
  }

  Boundary& low(int axis, int slot = every_field) { return entry({axis, 0, slot}); }
  Boundary& high(int axis, int slot = every_field) { return entry({axis, 1, slot}); }

  /// Those that were set one by one.
  const std::map<Key, Boundary>& given() const { return given_; }
  const Boundary& of_face(int axis, int side) const {
    const auto found = given_.find({axis, side, every_field});
    return found == given_.end() ? everywhere_ : found->second;
  }

 private:
  Boundary& entry(const Key& key) {
    return given_.try_emplace(key, of_face(key.axis, key.side)).first->second;
  }

  Boundary everywhere_;
  std::map<Key, Boundary> given_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
