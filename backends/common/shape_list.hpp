// The tile shapes that a back end compiles for one kind of kernel.
#pragma once

#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {

RIDGELINE_SHARED inline int position_among(const std::vector<std::string>& names,
                                           const std::string& name) {
  std::string known;
  int index = 0;
  for (const std::string& candidate : names) {
    if (candidate == name) return index;
    known += (index++ == 0 ? "" : ", ") + candidate;
  }
  throw std::invalid_argument("unknown tile shape '" + name + "'; this back end has " + known);
}

template <class... Shapes>
struct ShapeList {
  static constexpr int size = sizeof...(Shapes);
  using Front = std::tuple_element_t<0, std::tuple<Shapes..., void>>;

  /// Calls `visit(Shape{}, position)` for every shape.
  template <class Visit>
  static void for_each([[maybe_unused]] Visit&& visit) {
    [[maybe_unused]] int position = 0;
    (visit(Shapes{}, position++), ...);
  }

  RIDGELINE_SHARED static const std::vector<std::string>& names() {
    static const std::vector<std::string> list{Shapes::name()...};
    return list;
  }

  /// The position of the shape called `name`, or -1 if the name is empty.
  static int position(const std::string& name) {
    return name.empty() ? -1 : position_among(names(), name);
  }
};

template <bool Condition, class... Shapes>
using ShapesIf = std::conditional_t<Condition, ShapeList<Shapes...>, ShapeList<>>;

}  // namespace ridgeline
