#include "ridgeline/benchmarks/oracles/matmul_oracle.hpp"

#include <cmath>

#include "ridgeline/benchmarks/oracles/random.hpp"

namespace ridgeline {
namespace {

constexpr std::uint64_t probe_stream = 100;

/// Each matrix of a stack times two interleaved vectors: its own, or the same for all.
template <class T>
std::vector<Wider<T>> apply(const T* stack, std::int64_t items, std::int64_t rows,
                            std::int64_t columns, bool transposed,
                            const std::vector<Wider<T>>& vectors) {
  std::vector<Wider<T>> result(2 * rows * items);
  const std::int64_t own =
      static_cast<std::int64_t>(vectors.size()) == 2 * columns ? 0 : 2 * columns;
  const std::int64_t down = transposed ? 1 : columns, across = transposed ? rows : 1;
#pragma omp parallel for schedule(static)
  for (std::int64_t line = 0; line < rows * items; ++line) {
    const T* const row = stack + line / rows * rows * columns + line % rows * down;
    const Wider<T>* const pairs = vectors.data() + line / rows * own;
    Wider<T> first = 0;
    Wider<T> second = 0;
    for (std::int64_t column = 0; column < columns; ++column) {
      const Wider<T> value = row[column * across];
      first += value * pairs[2 * column];
      second += value * pairs[2 * column + 1];
    }
    result[2 * line] = first;
    result[2 * line + 1] = second;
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
MatmulOracle<T>::MatmulOracle(const MatmulArguments<T>& inputs)
    : m_(inputs.m), n_(inputs.n), k_(inputs.k), batch_(inputs.batch), probes_(2 * n_) {
  const auto& [a, b, c, m, n, k, a_transposed, b_transposed, batch] = inputs;
  // No probe is near zero, so no column of C goes unseen.
  for (std::int64_t index = 0; index < 2 * n; ++index) {
    const double value = random_value(probe_stream, index);
    probes_[index] = std::copysign(0.5, value) + value / 2;
  }
  expected_ = apply(a, batch, m, k, a_transposed, apply(b, batch, k, n, b_transposed, probes_));
  scale_ = norm(a, m * k * batch) * norm(b, k * n * batch) * norm(probes_.data(), 2 * n) /
           std::sqrt(static_cast<double>(k) * static_cast<double>(n * batch));
}

template <class T>
Check MatmulOracle<T>::check(const T* c) const {
  std::vector<Wider<T>> difference = apply(c, batch_, m_, n_, false, probes_);
  for (std::int64_t index = 0; index < 2 * m_ * batch_; ++index)
    difference[index] -= expected_[index];
  return {norm(difference.data(), 2 * m_ * batch_) / scale_,
          4 * unit_roundoff<T> * std::sqrt(static_cast<double>(k_ + 16))};
}

template class MatmulOracle<float>;
template class MatmulOracle<double>;

}  // namespace ridgeline
