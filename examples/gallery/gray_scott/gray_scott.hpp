// The Gray-Scott reaction of two chemicals on a periodic plane, with h = dt = 1:
//   du/dt = Du (laplacian of u) - u v v + feed (1 - u)
//   dv/dt = Dv (laplacian of v) + u v v - (feed + kill) v
#pragma once
#include <ridgeline/benchmarks/stencil.hpp>

struct GrayScott : ridgeline::Stencil {
  static constexpr const char* name = "gray-scott";
  static constexpr int axes = 2, fields = 2;
  double u_diffusion = 0.16, v_diffusion = 0.08, feed = 0.035, kill = 0.06;

  template <class F>
  KOKKOS_FUNCTION auto operator()(F u, F v) const {
    const auto laplacian = [](F f) { return f(-1, 0) + f(1, 0) + f(0, -1) + f(0, 1) - 4 * f(); };
    const auto reaction = u() * v() * v();
    return ridgeline::results(u() + u_diffusion * laplacian(u) - reaction + feed * (1 - u()),
                              v() + v_diffusion * laplacian(v) + reaction - (feed + kill) * v());
  }

  static ridgeline::Walls walls() { return ridgeline::Walls::all(ridgeline::Wall::periodic()); }
  static double start(int argument, double noise) { return (argument == 0 ? 0.5 : 0.25) + 0.1 * noise; }
};

using GrayScottBenchmark = ridgeline::StencilBenchmark<GrayScott>;
