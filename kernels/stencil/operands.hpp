// A Stepper's views: the checks on their types, and the grids that they are.
#pragma once

#include <tuple>

#include "ridgeline/kernels/stencil/engine.hpp"
#include "ridgeline/kernels/stencil/scheme/edge_tables.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class T, int Axes>
using DataOf = std::conditional_t<Axes == 1, T*, std::conditional_t<Axes == 2, T**, T***>>;

/// A layout names the contiguous index. For views that have only strides, those decide.
template <int Axes, class... Views>
bool is_x_first(const Views&... views) {
  if (Axes == 1 || any_has_layout<Kokkos::LayoutRight, Views...>) return false;
  // An axis of one cell counts as contiguous, but makes rows of one cell.
  const auto merit = [&](int axis) {
    return (0 + ... + (views.extent(axis) == 1 ? 1 : views.stride(axis) == 1 ? 2 : -32));
  };
  return any_has_layout<Kokkos::LayoutLeft, Views...> || merit(0) > merit(Axes - 1);
}

/// The first mistake in a stencil or scheme, or in its views, is the only compile error.
// NOLINTBEGIN(bugprone-branch-clone)
template <class Space, class Given, class... Views>
constexpr bool can_step() {
  using Scheme = SchemeOf<Given>;
  constexpr int count = sizeof...(Views);
  if constexpr (std::is_same_v<Scheme, MistakenScheme>) {
    return false;
  } else if constexpr (std::is_base_of_v<Stencil, Given> && count != Scheme::slots) {
    static_assert(is_mistaken<Given>, "a stencil takes one view for each of its arguments");
    return false;
  } else if constexpr (count == 0 || (first_slots(count) & ~Scheme::named) != 0) {
    static_assert(is_mistaken<Given>, "a scheme takes views, each of which some stage names");
    return false;
  } else if constexpr (Scheme::needs_dt && (Scheme::fields & ~first_slots(count)) != 0) {
    static_assert(is_mistaken<Given>, "each field that is integrated needs a view");
    return false;
  } else if constexpr (Scheme::needs_dt &&
                       (written_from<Scheme>(0) & first_slots(count)) != Scheme::fields) {
    static_assert(is_mistaken<Given>,
                  "a right-hand side's stages before the last write only temporaries");
    return false;
  } else if constexpr (Scheme::stages > most_levels) {
    static_assert(is_mistaken<Given>,
                  "a step has at most 16 stages; ssp_rk3 takes its right-hand side's 3 times, and "
                  "rk4 4 times");
    return false;
  } else {
    return are_operands<Space, Scheme, written_from<Scheme>(0), Views...>();
  }
}
// NOLINTEND(bugprone-branch-clone)

RIDGELINE_COLD inline void check_evolving(int slot, Slots evolving) {
  if (has_slot(evolving, slot)) return;
  std::string all;
  for (int one = 0; one < most_arguments; ++one) {
    if (has_slot(evolving, one)) all += (all.empty() ? "" : ", ") + std::to_string(one);
  }
  const int count = count_of(evolving);
  reject_stencil("there is no field " + std::to_string(slot) + "; fields and earlier levels are " +
                 (evolving == first_slots(count) ? "0 to " + std::to_string(count - 1) : all));
}

/// Throws unless the views match, and those in `Written` have memory of their own.
template <int Axes, Slots Written, class First, class... Others>
class Operands {
  using Layout = std::conditional_t<
      (std::is_same_v<typename First::array_layout, typename Others::array_layout> && ...),
      typename First::array_layout, Kokkos::LayoutStride>;
  using Views = std::tuple<First, Others...>;
  static constexpr int count = 1 + sizeof...(Others);

 public:
  using T = typename First::non_const_value_type;
  /// Of the views' layout, if they all have the same.
  using Field = Kokkos::View<DataOf<T, Axes>, Layout, typename First::device_type>;

  /// The orders of indices that the views' types allow.
  static constexpr bool may_be_first =
      Axes > 1 && !any_has_layout<Kokkos::LayoutRight, First, Others...>;
  static constexpr bool may_be_last =
      !may_be_first || !any_has_layout<Kokkos::LayoutLeft, First, Others...>;

  Operands(const Views& views, bool either_order)
      : views_(views),
        geometry_{
            Axes,
            either_order &&
                std::apply([](const auto&... each) { return is_x_first<Axes>(each...); }, views),
            lattice_of(std::get<0>(views)).extents} {
    check(views);
    home_ = grids_of(views);
  }

  const Geometry& geometry() const { return geometry_; }
  const Grids<T>& home() const { return home_; }

  /// Those of further views, which are checked against these.
  template <class... More>
  Grids<T> beside(const std::tuple<More...>& more) const {
    check(std::tuple_cat(views_, more));
    return grids_of(more);
  }

  /// One of the written views, or one like them on a dense grid.
  template <int Slot = 0>
  Field field(T* data) const {
    if constexpr (Slot == count) {
      return dense_field(data);
    } else {
      if constexpr (has_slot(Written, Slot)) {
        if (data == home_[Slot].data) return std::get<Slot>(views_);
      }
      return field<Slot + 1>(data);
    }
  }

 private:
  template <class Tuple>
  void check(const Tuple& views) const {
    const auto lattices =
        std::apply([](const auto&... each) { return std::array{lattice_of(each)...}; }, views);
    check_grids(lattices.data(), lattices.size(), Written, Axes, geometry_.index_of(0));
  }

  template <class Tuple>
  Grids<T> grids_of(const Tuple& views) const {
    const auto grid = [&](const auto& view) {
      return PitchedGrid<T>{const_cast<T*>(view.data()),
                            Axes == 3 ? static_cast<Index>(view.stride(1)) : 0,
                            Axes > 1 ? static_cast<Index>(view.stride(geometry_.index_of(2))) : 0};
    };
    return std::apply([&](const auto&... each) { return Grids<T>{grid(each)...}; }, views);
  }

  Field dense_field(T* data) const {
    Layout layout;
    std::size_t stride = 1;
    for (int axis = 0; axis < Axes; ++axis) {
      const int index = geometry_.x_first ? axis : Axes - 1 - axis;
      layout.dimension[index] = geometry_.extents[index];
      if constexpr (std::is_same_v<Layout, Kokkos::LayoutStride>) layout.stride[index] = stride;
      stride *= layout.dimension[index];
    }
    return Field(data, layout);
  }

  Views views_;  // which so outlive it
  Geometry geometry_;
  Grids<T> home_{};
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
