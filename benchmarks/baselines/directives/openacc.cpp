// Both kernels in OpenACC, on arrays that are already on the GPU.
#include <openacc.h>

#include <algorithm>

#include "ridgeline/benchmarks/baselines/directives/loops.hpp"
#include "ridgeline/benchmarks/baselines/directives/models.hpp"

namespace ridgeline::directives {

constexpr int workers = 8;

bool OpenAcc::is_on_gpu() {
  int on_gpu = 0;
#pragma acc parallel num_gangs(1) copyout(on_gpu)
  on_gpu = acc_on_device(acc_device_nvidia);
  return on_gpu != 0;
}

template <class T>
void OpenAcc::multiply(const MatmulArguments<T>& p) {
  const T *a = p.a, *b = p.b;
  T* c = p.c;
  const Long m = p.m, n = p.n, k = p.k, across = (n + 31) / 32,
             tiles = across * ((m - 1) / (depth * workers) + 1);
  const auto gangs = static_cast<int>(std::min<Long>(tiles, 1 << 20));
#pragma acc parallel loop gang num_gangs(gangs) num_workers(8) vector_length(32) deviceptr(a, b, c)
  for (Long tile = 0; tile < tiles; ++tile) {
#pragma acc loop worker vector
    for (int thread = 0; thread < 32 * workers; ++thread) {
      const Long top = (tile / across * workers + thread / 32) * depth,
                 j = tile % across * 32 + thread % 32;
      if (top < m && j < n) multiply_rows(a, b, c, m, n, k, top, j);
    }
  }
}

template <class T>
void OpenAcc::step(const DiffusionArguments<T>& p, const T* from, T* to) {
  const int nx = p.nx, ny = p.ny, nz = p.nz, bands = (ny + workers - 1) / workers,
            tiles = bands * ((nz + depth - 1) / depth);
  const T rate = p.rate;
#pragma acc parallel loop gang num_gangs(tiles) num_workers(8) vector_length(32) deviceptr(from, to)
  for (int tile = 0; tile < tiles; ++tile) {
    const int z = tile / bands * depth, top = tile % bands * workers,
              bottom = top + workers < ny ? top + workers : ny;
#pragma acc loop worker
    for (int y = top; y < bottom; ++y) {
#pragma acc loop vector
      for (int x = 0; x < nx; ++x) diffuse_planes(from, to, nx, ny, nz, rate, x, y, z);
    }
  }
}

template void OpenAcc::multiply(const MatmulArguments<float>&);
template void OpenAcc::step(const DiffusionArguments<float>&, const float*, float*);
template void OpenAcc::multiply(const MatmulArguments<double>&);
template void OpenAcc::step(const DiffusionArguments<double>&, const double*, double*);

}  // namespace ridgeline::directives
