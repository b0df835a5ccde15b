// Both kernels in OpenMP's target directives, on arrays that are already on the GPU. To GCC a
// thread is a warp, and only `simd` reaches its lanes.
#include <omp.h>

#include "ridgeline/benchmarks/baselines/directives/loops.hpp"
#include "ridgeline/benchmarks/baselines/directives/models.hpp"

namespace ridgeline::directives {

bool OpenMpTarget::is_on_gpu() {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host == 0;
}

template <class T>
void OpenMpTarget::multiply(const MatmulArguments<T>& p) {
  const T *a = p.a, *b = p.b;
  T* c = p.c;
  const Long m = p.m, n = p.n, k = p.k;
#pragma omp target teams distribute parallel for collapse(2) schedule(static, 1) \
    is_device_ptr(a, b, c)
  for (Long left = 0; left < n; left += 32) {
    for (Long top = 0; top < m; top += depth) {
      const Long right = left + 32 < n ? left + 32 : n;
#pragma omp simd
      for (Long j = left; j < right; ++j) multiply_rows(a, b, c, m, n, k, top, j);
    }
  }
}

template <class T>
void OpenMpTarget::step(const DiffusionArguments<T>& p, const T* from, T* to) {
  const int nx = p.nx, ny = p.ny, nz = p.nz;
  const T rate = p.rate;
#pragma omp target teams distribute parallel for collapse(2) schedule(static, 1) \
    is_device_ptr(from, to)
  for (int z = 0; z < nz; z += depth) {
    for (int y = 0; y < ny; ++y) {
#pragma omp simd
      for (int x = 0; x < nx; ++x) diffuse_planes(from, to, nx, ny, nz, rate, x, y, z);
    }
  }
}

template void OpenMpTarget::multiply(const MatmulArguments<float>&);
template void OpenMpTarget::step(const DiffusionArguments<float>&, const float*, float*);
template void OpenMpTarget::multiply(const MatmulArguments<double>&);
template void OpenMpTarget::step(const DiffusionArguments<double>&, const double*, double*);

}  // namespace ridgeline::directives
