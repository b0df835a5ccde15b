#include "plain.hpp"

namespace gallery::plain {
namespace {

/// Calls `use(cell, laplacian of f)` for every cell, between mirrors.
template <class T, class Use>
void with_laplacian(Index n, const T* f, Use use) {
#pragma omp parallel for schedule(static) firstprivate(use)
  for (Index y = 0; y < n; ++y) {
    const Index first = y * n, last = first + n - 1, down = y > 0 ? -n : 0, up = y + 1 < n ? n : 0;
    const auto update = [=](Index at, Index west, Index east) {
      use(at, f[west] + f[east] + f[at + down] + f[at + up] - 4 * f[at]);
    };
    update(first, first, first + 1);
#pragma omp simd
    for (Index at = first + 1; at < last; ++at) update(at, at - 1, at + 1);
    update(last, last - 1, last);
  }
}

}  // namespace

/// In place, with kappa = 1.
template <class T>
void cahn_hilliard(State<T>& state, Index steps) {
  T *c = state.grids[0], *mu = state.grids[1];
  for (Index step = 0; step < steps; ++step) {
    with_laplacian(state.side, c,
                   [=](Index at, T curvature) { mu[at] = c[at] * c[at] * c[at] - c[at] - curvature; });
    with_laplacian(state.side, mu, [=](Index at, T curvature) { c[at] += T(0.02) * curvature; });
  }
}

template void cahn_hilliard(State<float>&, Index);
template void cahn_hilliard(State<double>&, Index);

}  // namespace gallery::plain
