// Matmul as plain OpenMP loops, left to the compiler to vectorise.
#include <omp.h>

#include <algorithm>
#include <cmath>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/harness/baseline.hpp"

namespace ridgeline {
namespace {

using Long = std::int64_t;

template <class T>
void textbook(const MatmulArguments<T>& p) {
#pragma omp parallel for collapse(2) schedule(static)
  for (Long i = 0; i < p.m; ++i) {
    for (Long j = 0; j < p.n; ++j) {
      T sum = 0;
      for (Long k = 0; k < p.k; ++k) sum += p.a[i * p.k + k] * p.b[k * p.n + j];
      p.c[i * p.n + j] = sum;
    }
  }
}

/// The same for any layout and batch.
template <class T>
void strided_textbook(const MatmulArguments<T>& p) {
  const Long a_down = p.a_transposed ? 1 : p.k, a_along = p.a_transposed ? p.m : 1;
  const Long b_along = p.b_transposed ? 1 : p.n, b_across = p.b_transposed ? p.k : 1;
#pragma omp parallel for collapse(3) schedule(static)
  for (Long item = 0; item < p.batch; ++item) {
    for (Long i = 0; i < p.m; ++i) {
      for (Long j = 0; j < p.n; ++j) {
        const T* const a = p.a + item * p.m * p.k + i * a_down;
        const T* const b = p.b + item * p.k * p.n + j * b_across;
        T sum = 0;
        for (Long k = 0; k < p.k; ++k) sum += a[k * a_along] * b[k * b_along];
        p.c[(item * p.m + i) * p.n + j] = sum;
      }
    }
  }
}

/// Adds `Rows` rows of A times `Steps` rows of B to a stretch of C.
template <int Rows, int Steps, class T>
void add_products(const MatmulArguments<T>& p, Long i, Long k, Long j_first, Long j_last) {
  T factors[Rows][Steps];
  for (int row = 0; row < Rows; ++row) std::copy_n(p.a + (i + row) * p.k + k, Steps, factors[row]);
  const Long n = p.n;
  const T* const b = p.b + k * n;
  T* const c = p.c + i * n;
#pragma omp simd
  for (Long j = j_first; j < j_last; ++j) {
#pragma GCC unroll 4
    for (int row = 0; row < Rows; ++row) {
      T sum = c[row * n + j];
#pragma GCC unroll 4
      for (int step = 0; step < Steps; ++step) sum += factors[row][step] * b[step * n + j];
      c[row * n + j] = sum;
    }
  }
}

template <int Rows, class T>
void add_rows(const MatmulArguments<T>& p, Long i, Long k, Long k_last, Long j_first, Long j_last) {
  for (; k + 4 <= k_last; k += 4) add_products<Rows, 4>(p, i, k, j_first, j_last);
  for (; k < k_last; ++k) add_products<Rows, 1>(p, i, k, j_first, j_last);
}

struct Blocks {
  Long rows, columns, count;
};

/// The blocks that finish soonest on these threads: each should have as many as the others, and
/// small ones reuse less of B. A thread is left idle only if the product is too small for it.
template <class T>
Blocks choose_blocks(const MatmulArguments<T>& p, int threads) {
  const auto parts = [](Long whole, Long part) { return (whole - 1) / part + 1; };
  constexpr Long line = 64 / sizeof(T);
  Blocks best{};
  double least = HUGE_VAL;
  for (Long rows = 48; rows >= 3; rows -= 3) {
    for (Long across = parts(p.n, 32 * line); across < parts(p.n, 32 * line) + threads; ++across) {
      const Long columns = parts(parts(p.n, across), line) * line;
      const Long count = parts(p.m, rows) * parts(p.n, columns);
      const auto time = static_cast<double>((rows + 2) * (columns + line) * parts(count, threads) *
                                            (count < threads ? 4 : 1));
      if (time < least) least = time, best = {rows, columns, count};
    }
  }
  return best;
}

/// Blocks whose part of B stays in the second-level cache, three rows and four steps at a time.
template <class T>
void blocked(const MatmulArguments<T>& p, Long rows, Long columns) {
  constexpr Long depth = 64;
#pragma omp parallel for collapse(2) schedule(static)
  for (Long top = 0; top < p.m; top += rows) {
    for (Long left = 0; left < p.n; left += columns) {
      const Long bottom = std::min(top + rows, p.m);
      const Long right = std::min(left + columns, p.n);
      for (Long i = top; i < bottom; ++i)
        std::fill(p.c + i * p.n + left, p.c + i * p.n + right, T{0});
      for (Long k = 0; k < p.k; k += depth) {
        const Long k_last = std::min(k + depth, p.k);
        Long i = top;
        for (; i + 3 <= bottom; i += 3) add_rows<3>(p, i, k, k_last, left, right);
        for (; i < bottom; ++i) add_rows<1>(p, i, k, k_last, left, right);
      }
    }
  }
}

template <class T>
Prepared prepare(const MatmulArguments<T>& p) {
  const Blocks blocks = choose_blocks(p, omp_get_max_threads());
  const auto run = [p, blocks] {
    blocked(p, blocks.rows, blocks.columns);
    return Mapping{"", "plain OpenMP"};
  };
  return {run, {{"tasks", std::to_string(blocks.count)}}};
}

[[maybe_unused]] const bool added =
    add_baseline<MatmulArguments>(
        "matmul", "native-naive", Runs::on_cpu,
        [](const auto& p) {
          p.batch > 1 || p.a_transposed || p.b_transposed ? strided_textbook(p) : textbook(p);
          return Mapping{"", "plain OpenMP"};
        },
        Forms::batches) &&
    add_prepared_baseline<MatmulArguments>("matmul", "native", Role::native, Runs::on_cpu,
                                           [](const auto& p) { return prepare(p); });

}  // namespace
}  // namespace ridgeline
