// The last argument of a stencil that `takes_cell`: where it is, and when.
#pragma once

#include "ridgeline/kernels/stencil/boundary.hpp"
#include "ridgeline/kernels/stencil/footprint.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// When one stage runs.
template <class T>
struct Moment {
  Index step = 0;
  double time = 0;
  T dt = 1;
  T weights[4] = {};  ///< An integrator's own.
  /// A step may go through its stages several times. These mark the first time and the last.
  bool starts_step = true, ends_step = true;
};

template <class T>
struct CellTime {
  const Moment<T>& moment;

  RIDGELINE_INLINE Index step() const { return moment.step; }
  RIDGELINE_INLINE double time() const { return moment.time; }
  RIDGELINE_INLINE T dt() const { return moment.dt; }
};

/// The cells of one pack. Those of a wide one may lie outside the grid along x.
template <class Pack, int Axes, bool XFirst>
struct Cell : CellTime<typename Pack::Scalar> {
  using T = typename Pack::Scalar;

  int x, y, z;
  const Axis<T, 1>& x_axis;

  RIDGELINE_INLINE Number<Pack> index(int axis) const {
    return each(axis, [](int at) RIDGELINE_INLINE_LAMBDA { return at; });
  }

  template <class Table>
  RIDGELINE_INLINE Number<Pack> along(int axis, const Table& table) const {
    const auto* const values = table.data();
    return each(axis, [&](int at) RIDGELINE_INLINE_LAMBDA {
      if constexpr (Pack::width == 1 && std::is_same_v<typename Table::non_const_value_type, T>) {
        return Pack::read(values + at)[0];  // which the compiler may move past stores
      } else {
        return values[at];
      }
    });
  }

 private:
  template <class ValueAt>
  RIDGELINE_INLINE Number<Pack> each(int axis, const ValueAt& value_at) const {
    if (axis != (XFirst ? 0 : Axes - 1)) return value_at(Axes == 3 && axis == 1 ? y : z);
    if constexpr (Pack::width == 1) {
      return value_at(x);
    } else {
      T lanes[Pack::width];
      if (x >= 0 && x + Pack::width <= x_axis.extent) {
        RIDGELINE_LANES
        for (int lane = 0; lane < Pack::width; ++lane)
          lanes[lane] = static_cast<T>(value_at(x + lane));
      } else {
        RIDGELINE_LANES
        for (int lane = 0; lane < Pack::width; ++lane)
          lanes[lane] = static_cast<T>(value_at(x_axis.wrapped(x + lane)));
      }
      return Number<Pack>(Pack::load(lanes));
    }
  }
};

/// What a dry run found a stencil to ask of its cell.
struct CellUse {
  int least_axis = 0, greatest_axis = 0;
  Index shortest_table[3] = {INT64_MAX, INT64_MAX, INT64_MAX};
  bool has_strided_table = false;
};

/// The tables must lie where `Space` can reach them, if one is given.
template <class Space = void>
struct DryCell : CellTime<double> {
  OperationCounts* work;
  CellUse* use;

  RIDGELINE_INLINE Number<Tally> index(int axis) const {
    if (use != nullptr) {
      use->least_axis = lesser(use->least_axis, axis);
      use->greatest_axis = greater(use->greatest_axis, axis);
    }
    return Number<Tally>(Tally{work});
  }

  template <class Table>
  RIDGELINE_INLINE Number<Tally> along(int axis, const Table& table) const {
    static_assert(static_cast<int>(Table::rank) == 1, "a table is a view of rank 1");
    if constexpr (!std::is_void_v<Space>) {
      static_assert(Kokkos::SpaceAccessibility<Space, typename Table::memory_space>::accessible,
                    "the execution space cannot reach a table's memory");
    }
    if (use != nullptr && is_below(axis, 3)) {
      const auto length = static_cast<Index>(table.extent(0));
      use->shortest_table[axis] = lesser(use->shortest_table[axis], length);
      if (length > 1 && table.stride(0) != 1) use->has_strided_table = true;
    }
    return index(axis);
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
