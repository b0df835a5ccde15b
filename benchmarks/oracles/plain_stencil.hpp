// A stencil's steps by the plainest loop, in any precision. It shares the functor with the library,
// and nothing else.
#pragma once

#include <vector>

#include "ridgeline/backends/generic/pack.hpp"
#include "ridgeline/benchmarks/oracles/twofold.hpp"
#include "ridgeline/core/box.hpp"
#include "ridgeline/core/walls.hpp"
#include "ridgeline/kernels/stencil/rule.hpp"

namespace ridgeline {

template <class T>
using WiderValue = std::conditional_t<std::is_same_v<T, float>, ArrayPack<double, 1>, Twofold>;

/// `Value` is a pack of one lane. Extents and walls are in the order z, y, x, and a stencil of two
/// axes has z and x.
template <class Functor, class Value>
class PlainStencil {
  using Rule = detail::Rule<Functor>;

 public:
  /// `start(argument, z, y, x)` gives each argument's cells.
  template <class Start>
  PlainStencil(const Triple& extents, const Walls& walls, const Start& start)
      : extents_(extents), walls_(walls) {
    const Box box{{}, extents};
    for (int argument = 0; argument < Rule::arguments; ++argument) {
      grids_.emplace_back();
      for (Index at = 0; at < box.cells(); ++at) {
        grids_.back().push_back(Value::all(start(argument, at / extents[2] / extents[1],
                                                 at / extents[2] % extents[1], at % extents[2])));
      }
    }
  }

  void advance(const Functor& functor, Index steps) {
    std::vector<std::vector<Value>> next(grids_.begin(), grids_.begin() + Rule::fields);
    for (Index step = 0; step < steps; ++step) {
      Sweep sweep{Rule(functor), {}, {}, {}};
      for (int axis = 0; axis < 3; ++axis) sweep.axes[axis] = axis_of(axis);
      for (int argument = 0; argument < Rule::arguments; ++argument)
        sweep.in[argument] = grids_[argument].data();
      for (int field = 0; field < Rule::fields; ++field) sweep.out[field] = next[field].data();
      Kokkos::parallel_for(
          "ridgeline::plain_stencil",
          Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, extents_[0] * extents_[1]),
          sweep);
      Kokkos::DefaultHostExecutionSpace().fence();
      for (int field = 0; field < Rule::fields; ++field) {
        if (Rule::has_earlier) grids_[field].swap(grids_[Rule::fields + field]);
        grids_[field].swap(next[field]);
      }
    }
  }

  double at(int argument, const Triple& cell) const {
    return grids_[argument][Box{{}, extents_}.offset(cell)][0];
  }

 private:
  struct Axis {
    Index extent;
    Wall::Kind kinds[2];
    double values[2][Rule::fields];
  };

  Axis axis_of(int axis) const {
    Axis made{extents_[axis], {walls_.low[axis].kind, walls_.high[axis].kind}, {}};
    for (int field = 0; field < Rule::fields; ++field) {
      if (made.kinds[0] == Wall::Kind::fixed) made.values[0][field] = walls_.low[axis].value(field);
      if (made.kinds[1] == Wall::Kind::fixed)
        made.values[1][field] = walls_.high[axis].value(field);
    }
    return made;
  }

  struct Sweep {
    Rule rule;
    Axis axes[3];
    const Value* in[Rule::arguments];
    Value* out[Rule::fields];

    /// At a corner, the mean over all orders of the axes.
    RIDGELINE_OUT_OF_LINE Value beyond(int argument, Index z, Index y, Index x) const {
      if (!Rule::is_box) return walked(argument, z, y, x, 0, 1);
      Value sum = Value::all(0);
      for (int order = 0; order < 6; ++order)
        sum = sum + walked(argument, z, y, x, order / 2, 1 + order % 2);
      return sum / Value::all(6);
    }

    /// Walks back through the walls one at a time, from the `first` axis on, `turn` axes a move.
    RIDGELINE_OUT_OF_LINE Value walked(int argument, Index z, Index y, Index x, int first,
                                       int turn) const {
      Index cell[3] = {z, y, x};
      Value base = Value::all(0), sign = Value::all(1);
      for (int move = 0; move < 3; ++move) {
        const int axis = (first + move * turn) % 3;
        const Axis& along = axes[axis];
        if (along.extent == 1) cell[axis] = 0;
        while (cell[axis] < 0 || cell[axis] >= along.extent) {
          const int side = cell[axis] < 0 ? 0 : 1;
          if (along.kinds[side] == Wall::Kind::periodic) {
            cell[axis] += side == 0 ? along.extent : -along.extent;
            continue;
          }
          cell[axis] = 2 * side * along.extent - 1 - cell[axis];
          if (along.kinds[side] == Wall::Kind::insulated || argument >= Rule::fields) continue;
          base = base + sign * Value::all(static_cast<typename Value::Scalar>(
                                   2 * along.values[side][argument]));
          sign = Value::all(0) - sign;
        }
      }
      return base +
             sign * in[argument][(cell[0] * axes[1].extent + cell[1]) * axes[2].extent + cell[2]];
    }

    KOKKOS_FUNCTION void operator()(Index row) const {
      const Index ny = axes[1].extent, nx = axes[2].extent, z = row / ny, y = row % ny;
      for (Index x = 0; x < nx; ++x) {
        const auto next = rule.template apply<Value>([&](int argument, int dx, int dy, int dz) {
          const bool inside = x + dx >= 0 && x + dx < nx && y + dy >= 0 && y + dy < ny &&
                              z + dz >= 0 && z + dz < axes[0].extent;
          return inside ? in[argument][(row + dz * ny + dy) * nx + x + dx]
                        : beyond(argument, z + dz, y + dy, x + dx);
        });
        for (int field = 0; field < Rule::fields; ++field)
          out[field][row * nx + x] = next.of[field].pack();
      }
    }
  };

  Triple extents_;
  Walls walls_;
  std::vector<std::vector<Value>> grids_;
};

/// The walls of a view whose last index is x, in that order of three axes.
inline Walls walls_as_triple(const Walls& walls, int axes) {
  Walls three;
  for (int axis = 0; axis < axes; ++axis) {
    const int to = axis + 1 == axes ? 2 : axis;
    three.low[to] = walls.low[axis], three.high[to] = walls.high[axis];
  }
  return three;
}

}  // namespace ridgeline
