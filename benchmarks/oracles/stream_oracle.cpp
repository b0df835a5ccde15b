#include "ridgeline/benchmarks/oracles/stream_oracle.hpp"

#include <algorithm>
#include <cmath>

#include "ridgeline/benchmarks/oracles/precision.hpp"

namespace ridgeline {

template <class T>
Check check_stream(const T* out, const T* first, T factor, const T* second, std::int64_t count) {
  T worst = 0;
  T total = 0;  // unlike a maximum, a sum keeps a NaN
#pragma omp parallel for simd schedule(static) reduction(max : worst) reduction(+ : total)
  for (std::int64_t index = 0; index < count; ++index) {
    const T error = std::abs(out[index] - (first[index] + factor * second[index]));
    worst = std::max(worst, error);
    total += error;
  }
  return {std::isfinite(total) ? worst : total, factor == 0 ? 0 : 4 * unit_roundoff<T>};
}

template Check check_stream(const float*, const float*, float, const float*, std::int64_t);
template Check check_stream(const double*, const double*, double, const double*, std::int64_t);

}  // namespace ridgeline
