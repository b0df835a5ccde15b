#include <cmath>

#include "plain.hpp"

namespace gallery::plain {

/// Each step overwrites the earlier level. The outputs are the receivers' values, step after step.
template <class T>
void seismic(State<T>& state, Index steps) {
  const Index n = state.side, width = std::min<Index>(40, n / 6), receivers = n / 4;
  constexpr T weights[] = {T(-205.0 / 72), T(8.0 / 5), T(-1.0 / 5), T(8.0 / 315), T(-1.0 / 560)};
  const auto mirrored = [n](Index i) { return i < 0 ? -1 - i : i < n ? i : 2 * n - 1 - i; };
  std::vector<T> table(n, 1);
  for (Index i = 0; i < width; ++i)
    table[i] = table[n - 1 - i] = std::exp(-0.06 * std::pow(1 - static_cast<double>(i) / width, 2));
  const T* const sponge = table.data();
  state.outputs.resize(steps * receivers);

  for (Index step = 0; step < steps; ++step) {
#pragma omp parallel for schedule(static)
    for (Index z = 0; z < n; ++z) {
      const T* rows[9];
      for (int d = 0; d < 9; ++d) rows[d] = state.grids[0] + mirrored(z + d - 4) * n;
      const T *p = rows[4], *c_squared = state.grids[2] + z * n, sponge_z = sponge[z];
      T* next = state.grids[1] + z * n;
      const auto update = [=](Index x, const auto& column) {
        const auto ring = [&](int d) {
          return rows[4 - d][x] + rows[4 + d][x] + p[column(x - d)] + p[column(x + d)];
        };
        const T sum = 2 * weights[0] * p[x] + weights[1] * ring(1) + weights[2] * ring(2) +
                      weights[3] * ring(3) + weights[4] * ring(4);
        const T kept = sponge_z * sponge[x];
        next[x] = kept * (2 * p[x] - kept * next[x] + c_squared[x] * sum);
      };
      const auto inside = [](Index x) { return x; };
      for (Index x = 0; x < 4; ++x) update(x, mirrored);
#pragma omp simd
      for (Index x = 4; x < n - 4; ++x) update(x, inside);
      for (Index x = n - 4; x < n; ++x) update(x, mirrored);
    }
    std::swap(state.grids[0], state.grids[1]);

    T* const line = state.grids[0] + n / 3 * n;
    const double phase_squared = std::pow(std::acos(-1.0) * (step - 50) / 40, 2);
    line[n / 2] += static_cast<T>((1 - 2 * phase_squared) * std::exp(-phase_squared));
    for (Index k = 0; k < receivers; ++k) state.outputs[step * receivers + k] = line[4 * k];
  }
}

template void seismic(State<float>&, Index);
template void seismic(State<double>&, Index);

}  // namespace gallery::plain
