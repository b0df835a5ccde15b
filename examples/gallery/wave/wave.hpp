// The wave equation, to eighth order in space:  u+ = 2 u - u- + v (laplacian of u),
// where v is (speed dt / h)^2, a field. Each step overwrites the earlier level.
#pragma once
#include <ridgeline/benchmarks/stencil.hpp>

struct Wave : ridgeline::Stencil {
  static constexpr const char* name = "wave";
  static constexpr int radius = 4, inputs = 1;
  static constexpr bool has_earlier = true;

  template <class F>
  KOKKOS_FUNCTION auto operator()(F u, F earlier, F v) const {
    constexpr double weights[] = {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};
    auto laplacian = 3 * weights[0] * u();
    for (int d = 1; d <= radius; ++d) {
      laplacian +=
          weights[d] * (u(d, 0, 0) + u(-d, 0, 0) + u(0, d, 0) + u(0, -d, 0) + u(0, 0, d) + u(0, 0, -d));
    }
    return 2 * u() - earlier() + v() * laplacian;
  }

  // Steps are stable while v is under 0.2.
  static double start(int argument, double noise) { return argument == 2 ? 0.1 + 0.05 * noise : noise; }
};

using WaveBenchmark = ridgeline::StencilBenchmark<Wave>;
