#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/core/box.hpp"

namespace ridgeline {

/// Makes a random field and checks every cell of what diffusion makes of it.
///
/// The field is the sum of three planes of white noise: xy, xz and yz. Each is
/// constant along its third axis, so it diffuses as a 2D problem, and the steps are linear. The
/// reference is therefore three 2D solves in higher precision: a small part of one 3D run.
template <class T>
class DiffusionOracle {
 public:
  /// `rate` is kappa dt / h^2 on every axis.
  DiffusionOracle(std::int64_t nx, std::int64_t ny, std::int64_t nz, std::int64_t steps, T rate);

  void fill_initial(T* field) const;
  /// The largest error of a cell, over the largest value that the initial field can have.
  Check check(const T* field) const;

  // The same for a part of the field.
  void fill_initial(const Region<T>& region) const;
  Check check(const Region<const T>& region) const;

 private:
  using Planes = std::array<std::vector<double>, 3>;
  double cell(const Planes& planes, std::int64_t x, std::int64_t y, std::int64_t z) const {
    return planes[0][y * nx_ + x] + planes[1][z * nx_ + x] + planes[2][z * ny_ + y];
  }

  std::int64_t nx_, ny_, nz_, steps_;
  Planes initial_, final_;
};

}  // namespace ridgeline
