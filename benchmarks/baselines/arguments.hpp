// What the baselines are given: dense row-major arrays in the back end's memory.
#pragma once

#include <cstdint>

namespace ridgeline {

/// c = a b, with a m by k and b k by n; or `batch` such products, one after the other in memory.
template <class T>
struct MatmulArguments {
  const T* a;
  const T* b;
  T* c;
  std::int64_t m, n, k;
  bool a_transposed = false, b_transposed = false;  ///< Stored by columns.
  std::int64_t batch = 1;
};

/// `steps` steps from `in` to `out`, x contiguous, with `rate` = kappa dt / h^2 on every axis.
template <class T>
struct DiffusionArguments {
  const T* in;
  T* out;
  T* spare;
  int nx, ny, nz;
  std::int64_t steps;
  T rate;

  /// Calls `pass(from, to, count)`, at most `fused` steps at a time, so that the last ends in
  /// `out`.
  template <class Pass>
  void in_passes(int fused, const Pass& pass) const {
    const T* from = in;
    std::int64_t remaining = steps;
    for (std::int64_t left = (steps + fused - 1) / fused; left > 0; --left) {
      const auto count = static_cast<int>((remaining + left - 1) / left);
      T* const to = left % 2 == 1 ? out : spare;
      pass(from, to, count);
      from = to;
      remaining -= count;
    }
  }
};

/// `steps` steps in place. `grids` are a stencil's arguments in their order, dense, x contiguous.
template <class T>
struct StencilArguments {
  T* grids[16];
  int nx, ny, nz;
  std::int64_t steps;
};

}  // namespace ridgeline
