// Ordinary stencils of every form, as their users would write them. Each is stable from its start.
#pragma once
#include <ridgeline/benchmarks/stencil.hpp>

namespace suite {

using ridgeline::results, ridgeline::Stencil, ridgeline::Wall, ridgeline::Walls;

template <class Functor>
using Benchmark = ridgeline::StencilBenchmark<Functor>;

template <class F>
KOKKOS_INLINE_FUNCTION auto ring2(F f, int d = 1) {
  return f(-d, 0) + f(d, 0) + f(0, -d) + f(0, d);
}
template <class F>
KOKKOS_INLINE_FUNCTION auto ring3(F f, int d = 1) {
  return f(0, 0, -d) + f(0, 0, d) + f(0, -d, 0) + f(0, d, 0) + f(-d, 0, 0) + f(d, 0, 0);
}

/// Burgers' equation on a line, by the Lax-Friedrichs scheme.
struct Burgers : Stencil {
  static constexpr const char* name = "burgers-1d";
  static constexpr int axes = 1;
  static Walls walls() { return Walls::all(Wall::periodic()); }
  template <class F>
  KOKKOS_FUNCTION auto operator()(F u) const {
    return 0.5 * (u(-1) + u(1)) - 0.2 * (pow(u(1), 2) - pow(u(-1), 2));
  }
};

/// Nine different weights.
struct Box2 : Stencil {
  static constexpr const char* name = "box-2d";
  static constexpr int axes = 2;
  static constexpr bool is_box = true;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F f) const {
    decltype(f()) sum = 0;
    for (int j = -1; j <= 1; ++j) {
      for (int i = -1; i <= 1; ++i) sum += (5 + 3 * j + i) / 45.0 * f(j, i);
    }
    return sum;
  }
};

/// Poisson's equation between fixed walls, with its right-hand side as an input.
struct Jacobi2 : Stencil {
  static constexpr const char* name = "jacobi-2d";
  static constexpr int axes = 2, inputs = 1;
  static Walls walls() { return Walls::all(Wall::fixed(0)); }
  template <class F>
  KOKKOS_FUNCTION auto operator()(F u, F rhs) const {
    return 0.25 * (ring2(u) - 0.01 * rhs());
  }
};

/// Heat, to fourth order.
struct Star2 : Stencil {
  static constexpr const char* name = "star-2d";
  static constexpr int axes = 2, radius = 2;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F f) const {
    return f() + 0.01 * (16 * ring2(f) - ring2(f, 2) - 60 * f());
  }
};

/// A wave in a medium whose speed is an input.
struct Wave2 : Stencil {
  static constexpr const char* name = "wave-2d";
  static constexpr int axes = 2, inputs = 1;
  static constexpr bool has_earlier = true;
  static double start(int argument, double noise) { return argument == 2 ? 0.2 + 0.1 * noise : noise; }
  template <class F>
  KOKKOS_FUNCTION auto operator()(F u, F earlier, F v) const {
    return 2 * u() - earlier() + v() * (ring2(u) - 4 * u());
  }
};

/// Transport by a given flow, from whichever side it comes.
struct Upwind2 : Stencil {
  static constexpr const char* name = "upwind-2d";
  static constexpr int axes = 2, inputs = 2;
  static Walls walls() { return Walls::all(Wall::periodic()); }
  template <class F>
  KOKKOS_FUNCTION auto operator()(F c, F u, F v) const {
    return c() - 0.4 * (u() * where(u() > 0, c() - c(0, -1), c(0, 1) - c()) +
                        v() * where(v() > 0, c() - c(-1, 0), c(1, 0) - c()));
  }
};

/// Heat with an Arrhenius source.
struct Flame2 : Stencil {
  static constexpr const char* name = "flame-2d";
  static constexpr int axes = 2;
  static double start(int /*argument*/, double noise) { return 1 + 0.5 * noise; }
  template <class F>
  KOKKOS_FUNCTION auto operator()(F t) const {
    return t() + 0.2 * (ring2(t) - 4 * t()) + 0.01 * exp(-1 / t());
  }
};

/// Lattice Boltzmann, D2Q9: stream, then collide. Field 3 j + i moves by (j - 1, i - 1).
struct Lattice2 : Stencil {
  static constexpr const char* name = "lattice-2d";
  static constexpr int axes = 2, fields = 9;
  static constexpr bool is_box = true;
  static Walls walls() { return Walls::all(Wall::periodic()); }
  KOKKOS_FUNCTION static constexpr double weight(int q) {
    return q == 4 ? 4.0 / 9 : q % 2 == 1 ? 1.0 / 9 : 1.0 / 36;
  }
  static double start(int q, double noise) { return weight(q) * (1 + 0.05 * noise); }

  template <class F>
  KOKKOS_FUNCTION auto operator()(F f0, F f1, F f2, F f3, F f4, F f5, F f6, F f7, F f8) const {
    const decltype(f0()) f[] = {f0(1, 1),  f1(1, 0),  f2(1, -1), f3(0, 1),  f4(),
                                f5(0, -1), f6(-1, 1), f7(-1, 0), f8(-1, -1)};
    const auto rho = f[0] + f[1] + f[2] + f[3] + f[4] + f[5] + f[6] + f[7] + f[8];
    const auto volume = reciprocal(rho);
    const auto u = (f[2] + f[5] + f[8] - f[0] - f[3] - f[6]) * volume;
    const auto v = (f[6] + f[7] + f[8] - f[0] - f[1] - f[2]) * volume;
    const auto rest = 1 - 1.5 * (u * u + v * v);
    const auto relaxed = [&](int q, const auto& along) {
      return 0.2 * f[q] + 0.8 * weight(q) * rho * (rest + along * (3 + 4.5 * along));
    };
    return results(relaxed(0, -u - v), relaxed(1, -v), relaxed(2, u - v), relaxed(3, -u), relaxed(4, 0),
                   relaxed(5, u), relaxed(6, v - u), relaxed(7, v), relaxed(8, u + v));
  }
};

struct Jacobi3 : Stencil {
  static constexpr const char* name = "jacobi-3d";
  static constexpr int inputs = 1;
  static Walls walls() { return Walls::all(Wall::fixed(0)); }
  template <class F>
  KOKKOS_FUNCTION auto operator()(F u, F rhs) const {
    return (1.0 / 6) * (ring3(u) - 0.01 * rhs());
  }
};

/// Twenty-seven different weights.
struct Box3 : Stencil {
  static constexpr const char* name = "box-3d";
  static constexpr bool is_box = true;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F f) const {
    decltype(f()) sum = 0;
    for (int k = -1; k <= 1; ++k) {
      for (int j = -1; j <= 1; ++j) {
        for (int i = -1; i <= 1; ++i) sum += (14 + 9 * k + 3 * j + i) / 378.0 * f(k, j, i);
      }
    }
    return sum;
  }
};

struct Star3 : Stencil {
  static constexpr const char* name = "star-3d";
  static constexpr int radius = 2;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F f) const {
    return f() + 0.005 * (16 * ring3(f) - ring3(f, 2) - 90 * f());
  }
};

/// Heat in a material whose conductivity is an input, which is read around the cell.
struct Material3 : Stencil {
  static constexpr const char* name = "material-3d";
  static constexpr int inputs = 1;
  static double start(int argument, double noise) { return argument == 1 ? 1 + 0.5 * noise : noise; }
  template <class F>
  KOKKOS_FUNCTION auto operator()(F t, F kappa) const {
    const auto flux = [&](int k, int j, int i) { return (kappa() + kappa(k, j, i)) * (t(k, j, i) - t()); };
    return t() + 0.05 * (flux(0, 0, -1) + flux(0, 0, 1) + flux(0, -1, 0) + flux(0, 1, 0) + flux(-1, 0, 0) +
                         flux(1, 0, 0));
  }
};

/// A seismic wave, to eighth order.
struct Wave3 : Stencil {
  static constexpr const char* name = "wave-3d";
  static constexpr int radius = 4, inputs = 1;
  static constexpr bool has_earlier = true;
  static double start(int argument, double noise) { return argument == 2 ? 0.1 + 0.05 * noise : noise; }
  template <class F>
  KOKKOS_FUNCTION auto operator()(F u, F earlier, F v) const {
    const auto laplacian = -205.0 / 24 * u() + 8.0 / 5 * ring3(u) - 1.0 / 5 * ring3(u, 2) +
                           8.0 / 315 * ring3(u, 3) - 1.0 / 560 * ring3(u, 4);
    return 2 * u() - earlier() + v() * laplacian;
  }
};

/// Maxwell's equations on Yee's grid. Both half steps are one update, so H is made where E needs it.
struct Maxwell3 : Stencil {
  static constexpr const char* name = "maxwell-3d";
  static constexpr int fields = 6;
  static constexpr bool is_box = true;
  static Walls walls() { return Walls::all(Wall::periodic()); }
  template <class F>
  KOKKOS_FUNCTION auto operator()(F ex, F ey, F ez, F hx, F hy, F hz) const {
    const auto bx = [&](int k, int j) {
      return hx(k, j, 0) - 0.3 * (ez(k, j + 1, 0) - ez(k, j, 0) - ey(k + 1, j, 0) + ey(k, j, 0));
    };
    const auto by = [&](int k, int i) {
      return hy(k, 0, i) - 0.3 * (ex(k + 1, 0, i) - ex(k, 0, i) - ez(k, 0, i + 1) + ez(k, 0, i));
    };
    const auto bz = [&](int j, int i) {
      return hz(0, j, i) - 0.3 * (ey(0, j, i + 1) - ey(0, j, i) - ex(0, j + 1, i) + ex(0, j, i));
    };
    const auto x = bx(0, 0), y = by(0, 0), z = bz(0, 0);
    return results(ex() + 0.3 * (z - bz(-1, 0) - y + by(-1, 0)), ey() + 0.3 * (x - bx(-1, 0) - z + bz(0, -1)),
                   ez() + 0.3 * (y - by(0, -1) - x + bx(0, -1)), x, y, z);
  }
};

}  // namespace suite
