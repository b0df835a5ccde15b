// The views and walls of a tested scheme, made from plain types.
#pragma once

#include "ridgeline/kernels/stencil/stencil.hpp"
#include "ridgeline/tests/support/schemes.hpp"

namespace ridgeline::test {

/// Cells in the default space's memory, where any view may have left them.
template <class T>
struct Cells {
  using Span = Kokkos::View<T*, Kokkos::DefaultExecutionSpace>;
  T* data;
  Triple extents{1, 1, 1}, strides{};

  template <class View>
  explicit Cells(const View& view) : data(view.data()) {
    for (int axis = 0; axis < static_cast<int>(View::rank); ++axis)
      extents[axis] = view.extent(axis), strides[axis] = view.stride(axis);
  }

  Long offset(const Triple& cell) const {
    return cell[0] * strides[0] + cell[1] * strides[1] + cell[2] * strides[2];
  }
  Long offset(Long at) const {
    return offset({at / extents[2] / extents[1], at / extents[2] % extents[1], at % extents[2]});
  }
  Long count() const { return Box{{}, extents}.cells(); }
  Span span() const { return Span(data, count() == 0 ? 0 : offset(count() - 1) + 1); }

  std::vector<double> read() const {
    Kokkos::fence();
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), span());
    std::vector<double> values(count());
    for (Long at = 0; at < count(); ++at) values[at] = host(offset(at));
    return values;
  }
  void write(const std::vector<double>& values) const {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), span());
    for (Long at = 0; at < count(); ++at) host(offset(at)) = static_cast<T>(values.at(at));
    Kokkos::deep_copy(span(), host);
  }
  void write(const Triple& cell, double value) const {
    Kokkos::deep_copy(Span(data + offset(cell), 1), static_cast<T>(value));
  }
};

/// Owns the memory of the views that it hands out, all of which starts as NaN.
template <class T>
class PoisonedMemory {
  using Space = Kokkos::DefaultExecutionSpace;

 public:
  /// Only strides can pad three axes, so the other layouts just start off alignment there.
  template <int Axes, class Layout>
  auto grid(const Triple& n, int padding) {
    using View = Kokkos::View<detail::DataOf<T, Axes>, Layout, Space>;
    const Triple wide{n[0] + 2 * padding, n[1] + 2 * padding, n[2] + 2 * padding};
    const auto inner = [&](int axis) { return std::pair<Long, Long>(padding, n[axis] + padding); };
    if constexpr (Axes == 1) {
      return View(allocate(wide[0], n[0]) + padding, n[0]);
    } else if constexpr (Axes == 2) {
      const View whole(allocate(wide[0] * wide[1], n[0] * n[1]), wide[0], wide[1]);
      return View(Kokkos::subview(whole, inner(0), inner(1)));
    } else if constexpr (std::is_same_v<Layout, Kokkos::LayoutStride>) {
      return View(allocate(Box{{}, wide}.cells(), Box{{}, n}.cells()) + padding,
                  Layout(n[0], wide[1] * wide[2], n[1], wide[2], n[2], 1));
    } else {
      return View(allocate(Box{{}, wide}.cells(), Box{{}, n}.cells()) + padding, n[0], n[1], n[2]);
    }
  }

  Kokkos::View<T**, Kokkos::LayoutStride, Space> series(const Points& points) {
    const Long count = points.rows * points.columns;
    return Kokkos::View<T**, Kokkos::LayoutStride, Space>(
        allocate(count, count),
        Kokkos::LayoutStride(points.rows, points.is_column_major ? 1 : points.columns,
                             points.columns, points.is_column_major ? points.rows : 1));
  }

  /// Whether each allocation has at least as many NaN as it has padding.
  bool is_padding_untouched() const {
    return std::all_of(allocations_.begin(), allocations_.end(), [](const auto& allocation) {
      const std::vector<double> values = Cells<T>(allocation.first).read();
      const auto is_number = [](double value) { return !std::isnan(value); };
      return std::count_if(values.begin(), values.end(), is_number) <= allocation.second;
    });
  }

 private:
  T* allocate(Long count, Long used) {
    const typename Cells<T>::Span memory("poisoned", count);
    Kokkos::deep_copy(memory, std::numeric_limits<T>::quiet_NaN());
    return allocations_.emplace_back(memory, used).first.data();
  }

  std::vector<std::pair<typename Cells<T>::Span, Long>> allocations_;
};

/// `make` gets the rule's value in the simplest of the four forms that a Boundary takes.
template <class Make>
Boundary with_value_of(const FaceRule& rule, const Make& make) {
  if (rule.varies_in_time && rule.varies_in_place)
    return make([rule](double time, const Place& place) { return rule.value_at(time, place); });
  if (rule.varies_in_time) return make([rule](double time) { return rule.value_at(time, {}); });
  if (rule.varies_in_place)
    return make([rule](const Place& place) { return rule.value_at(0, place); });
  return make(rule.value);
}

inline Boundary boundary_about_the_face(const FaceRule& rule) {
  switch (rule.kind) {
    case FaceRule::odd:
      return Boundary::odd();
    case FaceRule::fixed:
      return with_value_of(rule, [](const auto& value) { return Boundary::fixed(value); });
    case FaceRule::gradient:
      return with_value_of(rule, [](const auto& value) { return Boundary::gradient(value); });
    case FaceRule::convective:
      return with_value_of(
          rule, [&](const auto& ambient) { return Boundary::convective(rule.biot, ambient); });
    case FaceRule::outflow:
      return Boundary::outflow();
    case FaceRule::frozen:
      return Boundary::frozen(rule.width);
    case FaceRule::periodic:
      return Boundary::periodic();
    default:
      return Boundary::even();
  }
}

inline Boundaries boundaries_of(const SchemeSetup& setup) {
  if (setup.walls) return Boundaries(*setup.walls);
  Boundaries box;
  for (const FaceRule& rule : setup.faces) {
    Boundary wall = boundary_about_the_face(rule);
    if (rule.placement == FaceRule::node) wall = wall.at_node();
    if (rule.placement == FaceRule::outer_node) wall = wall.at_outer_node();
    if (rule.slot == FaceRule::every_field) {
      (rule.side == 0 ? box.low(rule.axis) : box.high(rule.axis)) = wall;
    } else {
      (rule.side == 0 ? box.low(rule.axis, rule.slot) : box.high(rule.axis, rule.slot)) = wall;
    }
  }
  return box;
}

}  // namespace ridgeline::test
