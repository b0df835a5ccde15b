#pragma once
#include <ridgeline/benchmarks/kernel.hpp>

namespace ridgeline {
struct Axpy {  // z = 2 x + y
  static constexpr const char* name = "axpy";
  static constexpr std::array axes{"n"};
  static Cost cost(const Problem& size, int word_bytes) {
    const Count n = size["n"];
    return {2 * n, 3 * n * word_bytes, 3 * n * word_bytes};  // operations, least traffic, memory
  }
  static std::vector<Size> default_sizes(const Target&) { return {{10'000'000}}; }

  template <class Space, class T>
  struct Case {
    Case(const Space& where, const Problem& size) : space(where), n(size["n"]) {
      fill_random(x.host(), n, 1);
      fill_random(y.host(), n, 2);
      for (Index i = 0; i < n; ++i) expected.push_back(2 * Wider<T>{x.host()[i]} + y.host()[i]);
      x.upload();
      y.upload();
    }
    void reset() { z.poison(); }
    void run() {
      const auto xs = x.view(), ys = y.view(), zs = z.view();
      Kokkos::parallel_for("axpy", Kokkos::RangePolicy<Space>(space, 0, n),
                           KOKKOS_LAMBDA(Index i) { zs(i) = 2 * xs(i) + ys(i); });
    }
    Check check() { return {relative_error(z.download(), expected), 2 * unit_roundoff<T>}; }

    Space space;
    Index n;
    Buffer<Space, T> x{"x", n}, y{"y", n}, z{"z", n};
    std::vector<Wider<T>> expected;
  };
};
}  // namespace ridgeline
