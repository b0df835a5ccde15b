// The teaching problem's analytic solution, on a box with sides L_d:
//
//   f = 1/8 product over d of (1 - a_d cos(2 pi x_d / L_d)),  a_d = exp(-4 pi^2 kappa t / L_d^2)
#pragma once

#include <cmath>
#include <vector>

#include "ridgeline/core/box.hpp"
#include "ridgeline/core/diffusion_parameters.hpp"

namespace ridgeline {

class TeachingSolution {
 public:
  TeachingSolution(const Triple& extents, const DiffusionParameters& parameters, double time) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto cells = static_cast<double>(extents[axis]);
      const double wave = 2 * M_PI / (cells * parameters.spacing[axis]);
      // Nothing flows along an axis of one cell.
      const double amplitude = cells > 1 ? std::exp(-wave * wave * parameters.kappa * time) : 1;
      for (std::int64_t cell = 0; cell < extents[axis]; ++cell) {
        const double phase = 2 * M_PI * (static_cast<double>(cell) + 0.5) / cells;
        factors_.at(axis).push_back((1 - amplitude * std::cos(phase)) / 2);
      }
    }
  }

  template <class T>
  void fill(const Region<T>& region) const {
    visit(region, [](T& cell, double value) { cell = static_cast<T>(value); });
  }

  template <class T>
  double squared_error(const Region<T>& region) const {
    double sum = 0;
    visit(region, [&](T cell, double value) { sum += (cell - value) * (cell - value); });
    return sum;
  }

 private:
  template <class T, class Visit>
  void visit(const Region<T>& region, const Visit& act) const {
    const Box& box = region.box;
    for (std::int64_t z = box.first[0]; z < box.last[0]; ++z) {
      for (std::int64_t y = box.first[1]; y < box.last[1]; ++y) {
        T* cell = region.row(z, y);
        for (std::int64_t x = box.first[2]; x < box.last[2]; ++x) {
          act(*cell++, factors_[0][z] * factors_[1][y] * factors_[2][x]);
        }
      }
    }
  }

  std::array<std::vector<double>, 3> factors_;
};

}  // namespace ridgeline
