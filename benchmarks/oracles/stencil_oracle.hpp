// Checks every cell of a large grid by a plain loop on a small one.
//
// The start repeats along each axis with a short period. So does the result, except within the
// walls' reach. A grid that has both of those ends, and a period between them, thus holds every
// value of the whole.
#pragma once

#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/benchmarks/oracles/plain_stencil.hpp"
#include "ridgeline/benchmarks/oracles/precision.hpp"

namespace ridgeline {

/// Along z, y and x: primes, which no tile's size is a multiple of.
inline constexpr Triple stencil_periods{7, 11, 13};

template <class Functor, class T>
class StencilOracle {
  static constexpr int written = detail::argument_count<Functor> - Functor::inputs;

 public:
  /// Its arguments are PlainStencil's. Throws if the stencil is too unstable to be checked.
  template <class Start>
  StencilOracle(const Functor& functor, const Triple& extents, const Walls& walls, Index steps,
                const Start& start)
      : extents_(extents),
        reach_(Functor::radius * steps),
        small_(shrunk()),
        exact_(small_, walls, start) {
    exact_.advance(functor, steps);
    // How much rounding costs depends on the stencil, so the same loop shows it in T.
    PlainStencil<Functor, ArrayPack<T, 1>> rounded(small_, walls, start);
    rounded.advance(functor, steps);
    double worst = 0;
    for (int grid = 0; grid < written; ++grid) {
      for_each_cell(small_, [&](const Triple& cell) {
        scales_[grid] = std::max(scales_[grid], std::abs(exact_.at(grid, cell)));
      });
      scales_[grid] = std::max(scales_[grid], std::numeric_limits<double>::min());
      for_each_cell(small_, [&](const Triple& cell) {
        keep_worst(worst, grid, rounded.at(grid, cell), cell);
      });
    }
    tolerance_ = 8 * (worst + unit_roundoff<T>);
    if (!(tolerance_ < std::sqrt(unit_roundoff<T>) * 16)) {
      throw std::runtime_error(
          "this stencil overflows, or magnifies rounding too much to be checked; take fewer "
          "--steps, or give it a gentler start()");
    }
  }

  /// `grid(argument)` gives the cells of each field and earlier level.
  template <class Grid>
  Check check(const Grid& grid) const {
    std::array<std::vector<Index>, 3> places;
    for (int axis = 0; axis < 3; ++axis) {
      for (Index at = 0; at < extents_[axis]; ++at) places[axis].push_back(place(axis, at));
    }
    double worst = 0;
    for (int argument = 0; argument < written; ++argument) {
      const T* values = grid(argument);
      for_each_cell(extents_, [&](const Triple& cell) {
        keep_worst(worst, argument, *values++,
                   {places[0][cell[0]], places[1][cell[1]], places[2][cell[2]]});
      });
    }
    return {worst, tolerance_};
  }

 private:
  template <class Visit>
  static void for_each_cell(const Triple& extents, const Visit& visit) {
    for (Index z = 0; z < extents[0]; ++z) {
      for (Index y = 0; y < extents[1]; ++y) {
        for (Index x = 0; x < extents[2]; ++x) visit(Triple{z, y, x});
      }
    }
  }

  void keep_worst(double& worst, int grid, double value, const Triple& cell) const {
    const double error = std::abs(value - exact_.at(grid, cell));
    if (!(error <= worst * scales_[grid]))
      worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error / scales_[grid]);
  }

  Triple shrunk() const {
    Triple small = extents_;
    for (int axis = 0; axis < 3; ++axis) {
      const Index least = 2 * reach_ + stencil_periods[axis];
      if (small[axis] > least) small[axis] = least + (small[axis] - least) % stencil_periods[axis];
    }
    return small;
  }

  Index place(int axis, Index at) const {
    if (at < reach_ || small_[axis] == extents_[axis]) return at;
    if (at >= extents_[axis] - reach_) return at - (extents_[axis] - small_[axis]);
    return reach_ + (at - reach_) % stencil_periods[axis];
  }

  Triple extents_;
  Index reach_;
  Triple small_;
  PlainStencil<Functor, WiderValue<T>> exact_;
  std::array<double, written> scales_{};
  double tolerance_ = 0;
};

}  // namespace ridgeline
