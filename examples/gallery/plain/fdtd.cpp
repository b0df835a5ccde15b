#include "plain.hpp"

namespace gallery::plain {

/// In place. The outputs are the traces of Ex, Ey and Ez, one after another.
template <class T>
void fdtd(State<T>& state, Index steps) {
  const Index n = state.side, plane = n * n, probe = n / 4 * (plane + n + 1);
  const T dt = 0.5;
  const std::vector<T> metal(n, 0);
  const auto row = [&](int field, Index z, Index y) { return state.grids[field] + z * plane + y * n; };
  state.outputs.resize(3 * steps);

  for (Index step = 0; step < steps; ++step) {
#pragma omp parallel for collapse(2) schedule(static)
    for (Index z = 0; z < n; ++z) {
      for (Index y = 0; y < n; ++y) {
        const T *ex = row(0, z, y), *ey = row(1, z, y), *ez = row(2, z, y);
        const T* ex_above = z + 1 < n ? ex + plane : metal.data();
        const T* ey_above = z + 1 < n ? ey + plane : metal.data();
        const T* ex_north = y + 1 < n ? ex + n : metal.data();
        const T* ez_north = y + 1 < n ? ez + n : metal.data();
        T *hx = row(3, z, y), *hy = row(4, z, y), *hz = row(5, z, y);
        const auto update = [=](Index x, T ey_east, T ez_east) {
          hx[x] -= dt * (ez_north[x] - ez[x] - ey_above[x] + ey[x]);
          hy[x] -= dt * (ex_above[x] - ex[x] - ez_east + ez[x]);
          hz[x] -= dt * (ey_east - ey[x] - ex_north[x] + ex[x]);
        };
#pragma omp simd
        for (Index x = 0; x < n - 1; ++x) update(x, ey[x + 1], ez[x + 1]);
        update(n - 1, 0, 0);
      }
    }
#pragma omp parallel for collapse(2) schedule(static)
    for (Index z = 0; z < n; ++z) {
      for (Index y = 0; y < n; ++y) {
        const T *hx = row(3, z, y), *hy = row(4, z, y), *hz = row(5, z, y);
        const Index below = z > 0 ? -plane : 0, south = y > 0 ? -n : 0;
        T *ex = row(0, z, y), *ey = row(1, z, y), *ez = row(2, z, y);
        const auto update = [=](Index x, Index west) {
          ex[x] += dt * (hz[x] - hz[x + south] - hy[x] + hy[x + below]);
          ey[x] += dt * (hx[x] - hx[x + below] - hz[x] + hz[west]);
          ez[x] += dt * (hy[x] - hy[west] - hx[x] + hx[x + south]);
        };
        update(0, 0);
#pragma omp simd
        for (Index x = 1; x < n; ++x) update(x, x - 1);
      }
    }
    for (int field = 0; field < 3; ++field) state.outputs[field * steps + step] = state.grids[field][probe];
  }
}

template void fdtd(State<float>&, Index);
template void fdtd(State<double>&, Index);

}  // namespace gallery::plain
