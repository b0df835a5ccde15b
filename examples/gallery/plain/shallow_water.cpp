#include <cmath>

#include "plain.hpp"

namespace gallery::plain {
namespace {

template <class T>
T wave_speed(T h, T hu, T hv) {
  return std::max(std::abs(hu), std::abs(hv)) / h + std::sqrt(h);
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
      const T depth = h0[x] + weight * (h[x] + half * dt * dh - h0[x]);
      const T along_x = hu0[x] + weight * (hu[x] + half * dt * dhu - hu0[x]);
      const T along_y = hv0[x] + weight * (hv[x] + half * dt * dhv - hv0[x]);
      h1[x] = depth, hu1[x] = along_x, hv1[x] = along_y;
      return IsLast ? wave_speed(depth, along_x, along_y) : 0;
    };
    T most = update(0, 0, 1, -1, 1);
#pragma omp simd reduction(max : most)
    for (Index x = 1; x < n - 1; ++x) {
      const T here = update(x, x - 1, x + 1, 1, 1);
      most = most > here ? most : here;
    }
    fastest = std::max({fastest, most, update(n - 1, n - 2, n - 1, 1, -1)});
  }
  return fastest;
}

}  // namespace

/// The output is the mean length of a step.
template <class T>
void shallow_water(State<T>& state, Index steps) {
  const Index n = state.side;
  T *const *q = state.grids.data(), *const *first = q + 3, *const *second = q + 6;
  const T *h = q[0], *hu = q[1], *hv = q[2];
  T speed = 0;
#pragma omp parallel for simd schedule(static) reduction(max : speed)
  for (Index cell = 0; cell < n * n; ++cell) {
    const T here = wave_speed(h[cell], hu[cell], hv[cell]);
    speed = speed > here ? speed : here;
  }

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
