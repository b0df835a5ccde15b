// The hand-written matmul. It knows that its operands are dense and row-major, and it may use all
// of a multiprocessor's shared memory, where a Kokkos team gets 48 KB.
#pragma once

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/baselines/cuda/matmul_math.cuh"

namespace ridgeline::native {

template <class WarpMath, int Rows, int Columns, int Depth, int Stages, int Resident>
struct Tiling {
  using Math = WarpMath;
  using T = typename Math::Scalar;
  static constexpr int rows = Rows, columns = Columns, depth = Depth, stages = Stages;
  static constexpr int resident = Resident;  // blocks a multiprocessor
  static constexpr int threads = 32 * (Rows / Math::rows) * (Columns / Math::columns);
  static constexpr int pitch_a = Depth + Math::a_padding(Depth);
  static constexpr int pitch_b = Columns + Math::b_padding;
  static constexpr int stage = Rows * pitch_a + Depth * pitch_b;
  static constexpr int shared_bytes = Stages * stage * sizeof(T);
};

/// Starts to copy a Rows x Columns tile; what lies past `rows` or `columns` becomes zero.
template <int Rows, int Columns, int Pitch, int Threads, int Width, class T>
__device__ __forceinline__ void fetch_tile(T* tile, const T* matrix, Long pitch, int rows,
                                           int columns) {
  constexpr int lanes = Columns / Width < 32 ? Columns / Width : 32;
  const int row = threadIdx.x / lanes;
  const int column = threadIdx.x % lanes * Width;
  tile += row * Pitch + column;
  matrix += row * pitch + column;
  static_assert(Rows % (Threads / lanes) == 0);
#pragma unroll
  for (int i = 0; i < Rows; i += Threads / lanes) {
#pragma unroll
    for (int j = 0; j < Columns; j += lanes * Width) {
      const bool inside = row + i < rows && column + j < columns;
      const T* from = matrix + i * pitch + j;
#if __CUDA_ARCH__ >= 800
      const auto to = static_cast<unsigned>(__cvta_generic_to_shared(tile + i * Pitch + j));
      if constexpr (Width > 1) {
        asm volatile(
            "{ .reg .pred p; setp.eq.s32 p, %2, 0; cp.async.cg.shared.global.L2::128B [%0], [%1], "
            "16, p; }" ::"r"(to),
            "l"(from), "r"(int{inside}));
      } else {
        asm volatile(
            "{ .reg .pred p; setp.eq.s32 p, %2, 0; cp.async.ca.shared.global.L2::128B [%0], [%1], "
            "%3, p; }" ::"r"(to),
            "l"(from), "r"(int{inside}), "n"(sizeof(T)));
      }
#else
      using Words = Vector<T, Width>;
      *reinterpret_cast<Words*>(tile + i * Pitch + j) =
          inside ? *reinterpret_cast<const Words*>(from) : Words{};
#endif
    }
  }
}

/// blockIdx.y picks a slice of k, `slice` long, and with it one of several copies of C.
template <class Tiles, bool Aligned>
__global__ void __launch_bounds__(Tiles::threads, Tiles::resident)
    tiled_matmul(const MatmulArguments<typename Tiles::T> p, const int slice) {
  using T = typename Tiles::T;
  using Math = typename Tiles::Math;
  constexpr int width = Aligned ? Vector<T>::count : 1;
  constexpr int a_size = Tiles::rows * Tiles::pitch_a;
  extern __shared__ __align__(128) unsigned char shared[];
  T* const stages = reinterpret_cast<T*>(shared);

  // Groups of eight block rows, so that resident blocks share their operands in L2.
  const int down = static_cast<int>(divide_up(p.m, Tiles::rows));
  const int across = static_cast<int>(divide_up(p.n, Tiles::columns));
  const int group = blockIdx.x / (8 * across);
  const int within = blockIdx.x % (8 * across);
  const int height = min(8, down - 8 * group);
  const Long top = Long{8 * group + within % height} * Tiles::rows;
  const Long left = Long{within / height} * Tiles::columns;
  const int rows = static_cast<int>(min(Long{Tiles::rows}, p.m - top));
  const int columns = static_cast<int>(min(Long{Tiles::columns}, p.n - left));
  const Long start = Long{slice} * blockIdx.y;
  const int length = static_cast<int>(min(Long{slice}, p.k - start));

  const T* a = p.a + top * p.k + start;
  const T* b = p.b + start * p.n + left;
  int unfetched = length;
  const auto fetch = [&](int offset) {
    fetch_tile<Tiles::rows, Tiles::depth, Tiles::pitch_a, Tiles::threads, width>(
        stages + offset, a, p.k, rows, unfetched);
    fetch_tile<Tiles::depth, Tiles::columns, Tiles::pitch_b, Tiles::threads, width>(
        stages + offset + a_size, b, p.n, unfetched, columns);
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;");
#endif
    a += Tiles::depth;
    b += Tiles::depth * p.n;
    unfetched -= Tiles::depth;
  };

  const int lane = threadIdx.x % 32;
  const int warp_row = threadIdx.x / 32 / (Tiles::columns / Math::columns) * Math::rows;
  const int warp_column = threadIdx.x / 32 % (Tiles::columns / Math::columns) * Math::columns;
  Math math;
#pragma unroll
  for (int stage = 0; stage + 1 < Tiles::stages; ++stage) fetch(stage * Tiles::stage);
  int spare = (Tiles::stages - 1) * Tiles::stage;
  for (int k = 0; k < length; k += Tiles::depth) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(Tiles::stages - 2) : "memory");
#endif
    __syncthreads();
    fetch(spare);
    spare = spare == (Tiles::stages - 1) * Tiles::stage ? 0 : spare + Tiles::stage;
    math.template consume<Tiles::depth, Tiles::pitch_a, Tiles::pitch_b>(
        stages + spare + warp_row * Tiles::pitch_a, stages + spare + a_size + warp_column, lane);
  }
  math.flush();
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif

  T* const c = p.c + (blockIdx.y * p.m + top + warp_row) * p.n + left + warp_column;
  math.emit(lane, [&](int i, int j, const typename Math::Out& values) {
    if (warp_row + i >= rows) return;
    if constexpr (Aligned) {
      if (warp_column + j < columns)
        *reinterpret_cast<typename Math::Out*>(c + i * p.n + j) = values;
    } else {
#pragma unroll
      for (int word = 0; word < Math::Out::count; ++word) {
        if (warp_column + j + word < columns) c[i * p.n + j + word] = values.at[word];
      }
    }
  });
}

}  // namespace ridgeline::native
