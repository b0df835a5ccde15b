// The loop bodies that the OpenACC and the OpenMP target baselines share, so that only their
// directives differ. Each takes four rows or planes, which keeps several loads under way.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/harness/baseline.hpp"

namespace ridgeline::directives {

using Long = std::int64_t;
inline constexpr int depth = 4;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma omp declare target

#pragma acc routine seq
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

#pragma acc routine seq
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

#pragma omp end declare target
#pragma GCC diagnostic pop

/// `Model` has a name, a title, is_on_gpu(), multiply(arguments) and step(arguments, from, to).
template <class Model>
bool add_model() {
  const auto ready = [](const auto& work) {
    if (!Model::is_on_gpu()) {
      throw std::runtime_error(
          std::string(Model::title) +
          " would fall back to the host; libgomp finds no GPU, or lacks its nvptx plugin");
    }
    const std::string compiler = std::string("GCC ") + __VERSION__;
    return Prepared{[work, compiler] {
                      return work(), Mapping{"", Model::title + (" by " + compiler)};
                    },
                    {{"compiler", compiler}}};
  };
  return add_model_baseline<MatmulArguments>(
             "matmul", Model::name, Runs::on_gpu,
             [=](const auto& p) { return ready([p] { Model::multiply(p); }); }) &&
         add_model_baseline<DiffusionArguments>(
             "diffusion", Model::name, Runs::on_gpu, [=](const auto& p) {
               return ready([p] {
                 p.in_passes(1, [&](const auto* from, auto* to, int /*count*/) {
                   Model::step(p, from, to);
                 });
               });
             });
}

}  // namespace ridgeline::directives
