// What a diffusion solve is given, and the limits on it. The kernel and the command share them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <sstream>
#include <stdexcept>

#include "ridgeline/core/finite.hpp"
#include "ridgeline/core/steps.hpp"

namespace ridgeline {

struct DiffusionParameters {
  double kappa;
  double dt;
  std::array<double, 3> spacing;  ///< Along each index of the view, in the view's order.
};

/// The largest stable time step. An axis of one cell has no differences along it, and does not
/// count. Where any step is stable, it is the largest double.
inline double stable_time_step(double kappa, const std::array<double, 3>& spacing,
                               const std::array<std::int64_t, 3>& extents) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (extents[axis] > 1) sum += 1 / (spacing[axis] * spacing[axis]);
  }
  return kappa * sum > 0 ? 1 / (2 * kappa * sum) : std::numeric_limits<double>::max();
}

/// kappa dt / h^2 along an axis of `extent` cells.
inline double rate_along(const DiffusionParameters& parameters, int axis, std::int64_t extent) {
  const double spacing = parameters.spacing.at(axis);
  return extent > 1 ? parameters.kappa * parameters.dt / (spacing * spacing) : 0;
}

namespace detail {

/// `axes` are those of z, y and x. Rows of a few cells fill neither vectors nor tiles, so where the
/// steps repay transposing the grid, a long axis takes the place of x.
inline std::array<int, 3> with_long_rows(std::array<int, 3> axes,
                                         const std::array<std::int64_t, 3>& extents,
                                         std::int64_t steps) {
  const auto [z, y, x] = axes;
  const int longer = extents[y] >= 256 || extents[y] >= extents[z] ? y : z;
  const std::int64_t row = extents[x];
  if (row >= 48 || extents[longer] < std::max<std::int64_t>(64, 4 * row)) return axes;
  // Transposing takes about as long as eight steps on rows of 64 cells.
  if (steps <= 8 * row / (64 - row)) return axes;
  return {longer == y ? z : y, x, longer};
}

template <class... Parts>
[[noreturn]] void reject_diffusion(const Parts&... parts) {
  std::ostringstream text;
  text.precision(10);
  ((text << "diffusion: ") << ... << parts);
  throw std::invalid_argument(text.str());
}

inline void check_diffusion(const DiffusionParameters& parameters,
                            const std::array<std::int64_t, 3>& extents, std::int64_t steps) {
  const auto& [kappa, dt, spacing] = parameters;
  check_steps(steps, "diffusion");
  if (!is_finite(kappa) || kappa < 0 || !is_finite(dt) || dt < 0) {
    reject_diffusion("kappa is ", kappa, " and dt is ", dt,
                     "; both must be finite and not negative");
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_finite(spacing[axis]) || spacing[axis] <= 0) {
      reject_diffusion("spacing ", spacing[axis], " on axis ", axis,
                       " must be positive and finite");
    }
    if (extents[axis] >= std::int64_t{1} << 30) {
      reject_diffusion("axis ", axis, " has ", extents[axis],
                       " cells; it must have fewer than 2^30");
    }
  }
  const double limit = stable_time_step(kappa, spacing, extents);
  if (dt / (1 + 1e-9) > limit) {
    reject_diffusion("dt ", dt, " is unstable on this grid; use at most ", limit);
  }
}

}  // namespace detail

}  // namespace ridgeline
