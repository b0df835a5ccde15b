// y = A x, with A in compressed sparse rows: 16 entries a row, scattered near the diagonal.
#pragma once
#include <ridgeline/benchmarks/kernel.hpp>

namespace ridgeline {
template <class T>
struct Csr {
  const int *starts, *columns;
  const T *values, *x;
  T* y;
  int rows;
};

struct Spmv {
  static constexpr const char* name = "spmv";
  static constexpr std::array axes{"rows"};
  static Cost cost(const Problem& size, int word) {
    const Count rows = size["rows"], bytes = rows * (16 * (word + 4) + 2 * word + 4);
    return {2 * 16 * rows, bytes, bytes};  // operations, least traffic, memory
  }
  static std::vector<Size> default_sizes(const Target& on) { return {{on.is_gpu() ? 8'000'000 : 1'000'000}}; }

  template <class Space, class T>
  struct Case {
    Case(const Space& where, const Problem& size) : space(where), n(int_extent(size["rows"], 16)) {
      fill_random(values.host(), 16 * n, 1), fill_random(x.host(), n, 2);
      for (int row = 0; row <= n; ++row) starts.host()[row] = 16 * row;
      for (int at = 0; at < 16 * n; ++at) {
        columns.host()[at] = std::abs(at / 16 + static_cast<int>(2000 * random_value(3, at))) % n;
        expected[at / 16] += Wider<T>{values.host()[at]} * x.host()[columns.host()[at]];
      }
      starts.upload(), columns.upload(), values.upload(), x.upload();
    }
    Csr<T> arguments() { return {starts.data(), columns.data(), values.data(), x.data(), y.data(), n}; }
    void reset() { y.poison(); }
    void run() {
      const Csr<T> a = arguments();
      const auto multiply = KOKKOS_LAMBDA(int row) {
        T sum = 0;
        for (int at = a.starts[row]; at < a.starts[row + 1]; ++at) sum += a.values[at] * a.x[a.columns[at]];
        a.y[row] = sum;
      };
      Kokkos::parallel_for("spmv", Kokkos::RangePolicy<Space>(space, 0, n), multiply);
    }
    Check check() { return {relative_error(y.download(), expected), 16 * unit_roundoff<T>}; }

    Space space;
    int n;
    Buffer<Space, int> starts{"starts", n + 1}, columns{"columns", 16 * n};
    Buffer<Space, T> values{"values", 16 * n}, x{"x", n}, y{"y", n};
    std::vector<Wider<T>> expected = std::vector<Wider<T>>(n);
  };
};
}  // namespace ridgeline
