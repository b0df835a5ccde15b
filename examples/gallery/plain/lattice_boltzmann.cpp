#include <cmath>

#include "plain.hpp"

namespace gallery::plain {

/// Pulls from nine grids into nine others. They hold f - w.
template <class T>
void lattice_boltzmann(State<T>& state, Index steps) {
  static constexpr int ex[] = {0, 1, -1, 0, 0, 1, -1, -1, 1}, ey[] = {0, 0, 0, 1, -1, 1, -1, 1, -1};
  static constexpr int opposite[] = {0, 2, 1, 4, 3, 6, 5, 8, 7};
  const Index n = state.side;
  const double viscosity = std::sqrt(3.0) / 12;
  const T omega = 1 / (3 * viscosity + 0.5), force = 8 * viscosity * 0.05 / n / n;

  for (Index step = 0; step < steps; ++step) {
#pragma omp parallel for schedule(static)
    for (Index y = 0; y < n; ++y) {
      const T* from[9];
      T* to[9];
      Index shift[9];
      for (int q = 0; q < 9; ++q) {
        const bool bounces = y - ey[q] < 0 || y - ey[q] >= n;
        from[q] = bounces ? state.grids[opposite[q]] + y * n : state.grids[q] + (y - ey[q]) * n;
        shift[q] = bounces ? 0 : -ex[q];
        to[q] = state.grids[9 + q] + y * n;
      }
      const auto update = [=](Index x, const auto& column) __attribute__((always_inline)) {
        const auto pull = [&](int q) { return from[q][column(x + shift[q])]; };
        const T f0 = pull(0), f1 = pull(1), f2 = pull(2), f3 = pull(3), f4 = pull(4), f5 = pull(5),
                f6 = pull(6), f7 = pull(7), f8 = pull(8);
        const T excess = f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8, density = 1 + excess, volume = 1 / density;
        const T u = (f1 - f2 + f5 - f6 - f7 + f8) * volume, v = (f3 - f4 + f5 - f6 + f7 - f8) * volume;
        const T square = T(1.5) * (u * u + v * v);
        const auto collide = [&](int q, T f, T weight, T along) {
          const T equilibrium = weight * (excess + density * (along * (3 + T(4.5) * along) - square));
          to[q][x] = f + omega * (equilibrium - f) + 3 * weight * ex[q] * force;
        };
        const T straight = 1.0 / 9, diagonal = 1.0 / 36;
        collide(0, f0, 4 * straight, 0);
        collide(1, f1, straight, u), collide(2, f2, straight, -u);
        collide(3, f3, straight, v), collide(4, f4, straight, -v);
        collide(5, f5, diagonal, u + v), collide(6, f6, diagonal, -u - v);
        collide(7, f7, diagonal, v - u), collide(8, f8, diagonal, u - v);
      };
      const auto inside = [](Index x) { return x; };
      const auto wrapped = [n](Index x) { return x < 0 ? x + n : x < n ? x : x - n; };
      update(0, wrapped);
#pragma omp simd
      for (Index x = 1; x < n - 1; ++x) update(x, inside);
      update(n - 1, wrapped);
    }
    std::swap_ranges(state.grids.begin(), state.grids.begin() + 9, state.grids.begin() + 9);
  }
}

template void lattice_boltzmann(State<float>&, Index);
template void lattice_boltzmann(State<double>&, Index);

}  // namespace gallery::plain
