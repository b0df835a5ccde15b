#include <cmath>

#include "plain.hpp"

namespace gallery::plain {
namespace {

template <class T>
T fastest_wave(Index n, const T* h, const T* hu, const T* hv) {
  T fastest = 0;
#pragma omp simd reduction(max : fastest)
  for (Index x = 0; x < n; ++x) {
    const T along_x = std::abs(hu[x]), along_y = std::abs(hv[x]);
    const T speed = (along_x > along_y ? along_x : along_y) / h[x] + std::sqrt(h[x]);
    fastest = fastest > speed ? fastest : speed;
  }
  return fastest;
}

/// out = start + weight (in + dt rate(in) - start), where `out` may be `start`. The last stage of a step
/// returns the fastest wave's speed.
template <bool IsLast, class T>
T runge_kutta_stage(Index n, T* const* start, T* const* in, T* const* out, T weight, T dt, T speed) {
  T fastest = 0;
#pragma omp parallel for schedule(static) reduction(max : fastest)
  for (Index y = 0; y < n; ++y) {
    const T *h = in[0] + y * n, *hu = in[1] + y * n, *hv = in[2] + y * n;
    const T *h0 = start[0] + y * n, *hu0 = start[1] + y * n, *hv0 = start[2] + y * n;
    T *h1 = out[0] + y * n, *hu1 = out[1] + y * n, *hv1 = out[2] + y * n;
    const Index down = y > 0 ? -n : 0, up = y + 1 < n ? n : 0;
    const T south_sign = y > 0 ? 1 : -1, north_sign = y + 1 < n ? 1 : -1, half = 0.5;

    const auto update = [=](Index x, Index w, Index e, T west_sign, T east_sign)
        __attribute__((always_inline)) {
      const Index s = x + down, t = x + up;
      const T hu_w = west_sign * hu[w], hu_e = east_sign * hu[e], hv_s = south_sign * hv[s],
              hv_n = north_sign * hv[t];
      const T u_w = hu_w / h[w], u_e = hu_e / h[e], v_s = hv_s / h[s], v_n = hv_n / h[t];
      const T dh = hu_w - hu_e + hv_s - hv_n + speed * (h[w] + h[e] + h[s] + h[t] - 4 * h[x]);
      const T dhu = hu_w * u_w - hu_e * u_e + half * (h[w] * h[w] - h[e] * h[e]) + hu[s] * v_s - hu[t] * v_n +
                    speed * (hu_w + hu_e + hu[s] + hu[t] - 4 * hu[x]);
      const T dhv = hv_s * v_s - hv_n * v_n + half * (h[s] * h[s] - h[t] * h[t]) + hv[w] * u_w - hv[e] * u_e +
                    speed * (hv[w] + hv[e] + hv_s + hv_n - 4 * hv[x]);
      h1[x] = h0[x] + weight * (h[x] + half * dt * dh - h0[x]);
      hu1[x] = hu0[x] + weight * (hu[x] + half * dt * dhu - hu0[x]);
      hv1[x] = hv0[x] + weight * (hv[x] + half * dt * dhv - hv0[x]);
    };
    update(0, 0, 1, -1, 1);
#pragma omp simd
    for (Index x = 1; x < n - 1; ++x) update(x, x - 1, x + 1, 1, 1);
    update(n - 1, n - 2, n - 1, 1, -1);
    if (IsLast) fastest = std::max(fastest, fastest_wave(n, h1, hu1, hv1));
  }
  return fastest;
}

}  // namespace

/// The output is the mean length of a step.
template <class T>
void shallow_water(State<T>& state, Index steps) {
  const Index n = state.side;
  T *const *q = state.grids.data(), *const *first = q + 3, *const *second = q + 6;
  T speed = 0;
#pragma omp parallel for schedule(static) reduction(max : speed)
  for (Index y = 0; y < n; ++y)
    speed = std::max(speed, fastest_wave(n, q[0] + y * n, q[1] + y * n, q[2] + y * n));

  double time = 0;
  for (Index step = 0; step < steps; ++step) {
    const T dt = 0.4 / speed;
    runge_kutta_stage<false>(n, q, q, first, T(1), dt, speed);
    runge_kutta_stage<false>(n, q, first, second, T(0.25), dt, speed);
    speed = runge_kutta_stage<true>(n, q, second, q, T(2.0 / 3), dt, speed);
    time += dt;
  }
  state.outputs = {static_cast<T>(time / steps)};
}

template void shallow_water(State<float>&, Index);
template void shallow_water(State<double>&, Index);

}  // namespace gallery::plain
