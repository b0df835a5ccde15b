#include "ridgeline/benchmarks/oracles/matmul_oracle.hpp"

#include <cmath>

#include "ridgeline/benchmarks/oracles/random.hpp"

namespace ridgeline {
namespace {

constexpr std::uint64_t probe_stream = 100;

/// The matrix times two interleaved vectors.
template <class T>
std::vector<Wider<T>> apply(const T* matrix, std::int64_t rows, std::int64_t columns,
                            const std::vector<Wider<T>>& vectors) {
  std::vector<Wider<T>> result(2 * rows);
#pragma omp parallel for schedule(static)
  for (std::int64_t row = 0; row < rows; ++row) {
    Wider<T> first = 0;
    Wider<T> second = 0;
    for (std::int64_t column = 0; column < columns; ++column) {
      const Wider<T> value = matrix[row * columns + column];
      first += value * vectors[2 * column];
      second += value * vectors[2 * column + 1];
    }
    result[2 * row] = first;
    result[2 * row + 1] = second;
  }
  return result;
}

template <class T>
double norm(const T* values, std::int64_t count) {
  double sum = 0;
#pragma omp parallel for simd schedule(static) reduction(+ : sum)
  for (std::int64_t index = 0; index < count; ++index) {
    const auto value = static_cast<double>(values[index]);
    sum += value * value;
  }
  return std::sqrt(sum);
}

}  // namespace

template <class T>
MatmulOracle<T>::MatmulOracle(const T* a, const T* b, std::int64_t m, std::int64_t n,
                              std::int64_t k)
    : m_(m), n_(n), k_(k), probes_(2 * n) {
  // No probe is near zero, so no column of C goes unseen.
  for (std::int64_t index = 0; index < 2 * n; ++index) {
    const double value = random_value(probe_stream, index);
    probes_[index] = std::copysign(0.5, value) + value / 2;
  }
  expected_ = apply(a, m, k, apply(b, k, n, probes_));
  scale_ = norm(a, m * k) * norm(b, k * n) * norm(probes_.data(), 2 * n) /
           std::sqrt(static_cast<double>(k) * static_cast<double>(n));
}

template <class T>
Check MatmulOracle<T>::check(const T* c) const {
  std::vector<Wider<T>> difference = apply(c, m_, n_, probes_);
  for (std::int64_t index = 0; index < 2 * m_; ++index) difference[index] -= expected_[index];
  return {norm(difference.data(), 2 * m_) / scale_,
          4 * unit_roundoff<T> * std::sqrt(static_cast<double>(k_ + 16))};
}

template class MatmulOracle<float>;
template class MatmulOracle<double>;

}  // namespace ridgeline
