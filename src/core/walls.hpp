// What lies beyond the faces of a grid.
#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include "ridgeline/core/finite.hpp"

namespace ridgeline {

/// Beyond an insulated wall lies the mirror image f of the cells before it, and beyond a fixed one
/// 2 value - f. A periodic wall leads to the opposite one.
struct Wall {
  enum class Kind { insulated, periodic, fixed };

  Kind kind = Kind::insulated;
  std::vector<double> values{};  ///< If fixed: one for all evolving fields, or one for each.

  static Wall insulated() { return {}; }
  static Wall periodic() { return {Kind::periodic}; }
  template <class... Values>
  static Wall fixed(double value, Values... others) {
    return {Kind::fixed, {value, static_cast<double>(others)...}};
  }

  double value(int field) const { return values.at(values.size() == 1 ? 0 : field); }
  bool operator==(const Wall& other) const { return kind == other.kind && values == other.values; }
};

/// For each index of a view, the walls before its first cell and after its last.
struct Walls {
  std::array<Wall, 3> low, high;

  // As an aggregate, it makes GCC 12 crash in templates.
  Walls() : Walls(Wall::insulated()) {}
  explicit Walls(const Wall& wall) : low{wall, wall, wall}, high(low), initial_(wall) {}

  static Walls all(const Wall& wall) { return Walls(wall); }
  bool is_periodic(int axis) const { return low.at(axis).kind == Wall::Kind::periodic; }
  bool are_all_insulated() const {
    for (int axis = 0; axis < 3; ++axis) {
      if (low[axis].kind != Wall::Kind::insulated || high[axis].kind != Wall::Kind::insulated)
        return false;
    }
    return true;
  }
  /// Whether a wall of this axis was set by itself.
  bool is_set(int axis) const { return !(low.at(axis) == initial_ && high.at(axis) == initial_); }

 private:
  Wall initial_;
};

/// Throws std::invalid_argument, with `caller` in front. `names` are those of the three axes.
inline void check_walls(const Walls& walls, int fields, const std::string& caller,
                        const std::array<const char*, 3>& names = {"axis 0", "axis 1", "axis 2"}) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto refuse = [&](const std::string& fault) {
      throw std::invalid_argument((caller + ": ").append(names[axis]).append(fault));
    };
    if (walls.is_periodic(axis) != (walls.high[axis].kind == Wall::Kind::periodic))
      refuse(" has one periodic face; its twin must be periodic too");
    for (const Wall* wall : {&walls.low[axis], &walls.high[axis]}) {
      if (wall->kind != Wall::Kind::fixed) continue;
      if (wall->values.size() != 1 && static_cast<int>(wall->values.size()) != fields) {
        refuse(" has a fixed wall with " + std::to_string(wall->values.size()) +
               " values; give 1, or one for each of the " + std::to_string(fields) + " fields");
      }
      for (const double value : wall->values) {
        if (!is_finite(value))
          refuse(" has a wall fixed at " + std::to_string(value) + "; it must be finite");
      }
    }
  }
}

/// The same for the views of a stencil, which may have fewer than three axes.
inline void check_stencil_walls(const Walls& walls, int axes, int fields,
                                const std::string& caller) {
  for (int axis = axes; axis < 3; ++axis) {
    if (!walls.is_set(axis)) continue;
    throw std::invalid_argument(caller + ": a wall is set on axis " + std::to_string(axis) +
                                ", but the views' last axis is " + std::to_string(axes - 1));
  }
  check_walls(walls, fields, caller);
}

}  // namespace ridgeline
