#pragma once

#include <cstdint>
#include <vector>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/benchmarks/oracles/precision.hpp"

namespace ridgeline {

/// Checks C = A B by comparing C x with A (B x) for random vectors x: quadratic
/// work, in higher precision, and nothing shared with the kernels.
///
/// The error is |C x - A B x| over the size that A B x is expected to have. Rounding errors add
/// like a random walk, so the tolerance grows with the root of k; the worst-case bound, linear in
/// k, would pass TF32 arithmetic, and for deep products even a result of zeros.
template <class T>
class MatmulOracle {
 public:
  explicit MatmulOracle(const MatmulArguments<T>& inputs);
  MatmulOracle(const T* a, const T* b, std::int64_t m, std::int64_t n, std::int64_t k)
      : MatmulOracle({a, b, nullptr, m, n, k}) {}
  Check check(const T* c) const;

 private:
  std::int64_t m_, n_, k_, batch_;
  std::vector<Wider<T>> probes_, expected_;  // two vectors each, interleaved
  double scale_;
};

}  // namespace ridgeline
