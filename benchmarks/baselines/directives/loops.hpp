// The loop bodies that the OpenACC and the OpenMP target baselines share, so that only their
// directives differ. Each takes four rows or planes, which keeps several loads under way. They
// are always inlined, and so need no directives of their own.
#pragma once

#include <cstdint>

namespace ridgeline::directives {

using Long = std::int64_t;
inline constexpr int depth = 4;

template <class T>
__attribute__((always_inline)) inline void multiply_rows(const T* a, const T* b, T* c, Long m,
                                                         Long n, Long k, Long top, Long j) {
  const T* const row0 = a + top * k;
  const T* const row1 = top + 1 < m ? row0 + k : row0;
  const T* const row2 = top + 2 < m ? row1 + k : row1;
  const T* const row3 = top + 3 < m ? row2 + k : row2;
  T sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
  for (Long step = 0; step < k; ++step) {
    const T factor = b[step * n + j];
    sum0 += row0[step] * factor, sum1 += row1[step] * factor, sum2 += row2[step] * factor,
        sum3 += row3[step] * factor;
  }
  c[top * n + j] = sum0;
  if (top + 1 < m) c[(top + 1) * n + j] = sum1;
  if (top + 2 < m) c[(top + 2) * n + j] = sum2;
  if (top + 3 < m) c[(top + 3) * n + j] = sum3;
}

template <class T>
__attribute__((always_inline)) inline void diffuse_planes(const T* in, T* out, int nx, int ny,
                                                          int nz, T rate, int x, int y, int z) {
  const Long plane = Long{nx} * ny, at = z * plane + Long{y} * nx + x;
  const int west = x > 0 ? -1 : 0, east = x + 1 < nx ? 1 : 0, north = y > 0 ? -nx : 0,
            south = y + 1 < ny ? nx : 0;
  const T* const p0 = in + at;
  const T* const p1 = z + 1 < nz ? p0 + plane : p0;
  const T* const p2 = z + 2 < nz ? p1 + plane : p1;
  const T* const p3 = z + 3 < nz ? p2 + plane : p2;
  const T below = p0[z > 0 ? -plane : 0], above = p3[z + 4 < nz ? plane : 0];
  const T sum0 = p0[west] + p0[east] + p0[north] + p0[south] + below + *p1 - 6 * *p0;
  const T sum1 = p1[west] + p1[east] + p1[north] + p1[south] + *p0 + *p2 - 6 * *p1;
  const T sum2 = p2[west] + p2[east] + p2[north] + p2[south] + *p1 + *p3 - 6 * *p2;
  const T sum3 = p3[west] + p3[east] + p3[north] + p3[south] + *p2 + above - 6 * *p3;
  const T next0 = *p0 + rate * sum0, next1 = *p1 + rate * sum1, next2 = *p2 + rate * sum2,
          next3 = *p3 + rate * sum3;
  out[at] = next0;
  if (z + 1 < nz) out[at + plane] = next1;
  if (z + 2 < nz) out[at + 2 * plane] = next2;
  if (z + 3 < nz) out[at + 3 * plane] = next3;
}

}  // namespace ridgeline::directives
