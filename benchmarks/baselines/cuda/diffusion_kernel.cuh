// The hand-written diffusion kernel that fuses steps. A block marches an overlapped x-y tile along
// z, with two planes of every time level in registers. It has shared memory enough to keep two
// copies of the patches' edges, and so needs one barrier a plane.
#pragma once

#include "ridgeline/benchmarks/baselines/cuda/launch.cuh"

namespace ridgeline::native {

template <class T>
__device__ __forceinline__ T next_value(T rate, T centre, T west, T east, T north, T south, T below,
                                        T above) {
  return centre + rate * (((((west + east) + (north + south)) + below) + above) - 6 * centre);
}

template <class Scalar, int Lanes, int Bands, int Rows, int Levels, int Resident>
struct Marching {
  using T = Scalar;
  static constexpr int words = Vector<T>::count;
  static constexpr int lanes = Lanes, rows = Rows, levels = Levels, resident = Resident;
  static constexpr int threads = Lanes * Bands;
  static constexpr int width = Lanes * words, height = Bands * Rows;
  static constexpr int halo_x = divide_up(Levels, words) * words;
  static constexpr int shared_bytes = 2 * Levels * 2 * threads * 16;
};

/// Tiles `advance` apart and `size` long cover [0, covered). That passes `extent` only if the wall
/// falls within a patch, and then holds the mirror image.
struct Cover {
  int extent, covered, advance, size, count;
  int shift;  // so that what a tile stores starts on a 32-byte sector
};

template <class T>
struct Pass {
  const T* from;
  T* to;
  Cover x, y;
  int nz, planes;
  T rates[8];  // zero past the pass's last step
};

__device__ __forceinline__ int reflect(int index, int extent) {
  if (index < 0) index = -1 - index;
  if (index >= extent) index = 2 * extent - 1 - index;
  return min(max(index, 0), extent - 1);
}

template <class Shape, bool Aligned>
__global__ void __launch_bounds__(Shape::threads, Shape::resident)
    fused_diffusion(const Pass<typename Shape::T> p) {
  using T = typename Shape::T;
  using Row = Vector<T>;
  constexpr int words = Shape::words, rows = Shape::rows, levels = Shape::levels,
                threads = Shape::threads;
  extern __shared__ __align__(128) unsigned char shared[];
  Row* const edges = reinterpret_cast<Row*>(shared);  // [copy][level][top or bottom][thread]

  const int start_x = static_cast<int>(blockIdx.x) * p.x.advance - p.x.shift;
  const int origin_x = max(start_x, 0);
  const int origin_y = blockIdx.y * p.y.advance;
  const int end_x = min(start_x + p.x.size, p.x.covered);
  const int end_y = min(origin_y + p.y.size, p.y.covered);
  const int x = origin_x + threadIdx.x % Shape::lanes * words;
  const int y = origin_y + threadIdx.x / Shape::lanes * rows;
  const int first_y = blockIdx.y == 0 ? 0 : origin_y + levels;
  const int last_y =
      min(p.y.extent, blockIdx.y + 1 == gridDim.y ? end_y : origin_y + p.y.advance + levels);
  const int last_x =
      min(p.x.extent, blockIdx.x + 1 == gridDim.x ? end_x : start_x + p.x.advance + Shape::halo_x);
  const bool keeps = (blockIdx.x == 0 || x >= origin_x + Shape::halo_x) && x < last_x;
  const int first_z = blockIdx.z * p.planes;
  const int last_z = min(p.nz, first_z + p.planes);
  const Long plane = Long{p.x.extent} * p.y.extent;

  // At the tile's edge a cell is its own neighbour: exact on a wall, and elsewhere within the halo.
  const bool at_west = x == origin_x;
  const bool at_east = x + words >= end_x;
  const int north_edge = y == origin_y ? threadIdx.x : threads + threadIdx.x - Shape::lanes;
  const int south_edge = y + rows >= end_y ? threads + threadIdx.x : threadIdx.x + Shape::lanes;

  Row incoming[rows] = {};
  Row current[levels][rows] = {};
  Row previous[levels][rows] = {};
  const auto load = [&](int z) {
    const T* const source = p.from + reflect(z, p.nz) * plane;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const T* const line =
          source + Long{reflect(min(y + row, end_y - 1), p.y.extent)} * p.x.extent;
      if constexpr (Aligned) {
        incoming[row] = *reinterpret_cast<const Row*>(line + min(x, end_x - words));
      } else {
#pragma unroll
        for (int word = 0; word < words; ++word)
          incoming[row].at[word] = line[reflect(x + word, p.x.extent)];
      }
    }
  };

  // Two planes ahead, each lane asks L2 for a different row of its band.
  const Long ahead =
      Long{reflect(y + threadIdx.x % rows, p.y.extent)} * p.x.extent + min(x, p.x.extent - 1);

  load(first_z - levels);
  int copy = 0;
#pragma unroll 2
  for (int z = first_z - levels; z < last_z + levels; ++z) {
    Row newest[rows];
#pragma unroll
    for (int row = 0; row < rows; ++row) newest[row] = incoming[row];
    // The reads start before the barrier, or the compiler would put them off.
    load(min(z + 1, last_z + levels - 1));
    if (z + 2 < last_z + levels) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(p.from + reflect(z + 2, p.nz) * plane + ahead));
    }
    __syncthreads();
    const Row* const shown = edges + copy * levels * 2 * threads;
    copy ^= 1;
    Row* const showing = edges + copy * levels * 2 * threads + threadIdx.x;
#pragma unroll
    for (int level = 0; level < levels; ++level) {
      const Row(&own)[rows] = current[level];
      const Row top = shown[level * 2 * threads + north_edge];
      const Row bottom = shown[level * 2 * threads + south_edge];
      showing[level * 2 * threads] = newest[0];
      showing[level * 2 * threads + threads] = newest[rows - 1];
      Row made[rows];
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        const T left = __shfl_up_sync(~0U, own[row].at[words - 1], 1, Shape::lanes);
        const T right = __shfl_down_sync(~0U, own[row].at[0], 1, Shape::lanes);
#pragma unroll
        for (int word = 0; word < words; ++word) {
          const T centre = own[row].at[word];
          made[row].at[word] = next_value(p.rates[level], centre,
                                          word > 0  ? own[row].at[word - 1]
                                          : at_west ? centre
                                                    : left,
                                          word + 1 < words ? own[row].at[word + 1]
                                          : at_east        ? centre
                                                           : right,
                                          (row > 0 ? own[row - 1] : top).at[word],
                                          (row + 1 < rows ? own[row + 1] : bottom).at[word],
                                          previous[level][row].at[word], newest[row].at[word]);
        }
      }
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        previous[level][row] = current[level][row];
        current[level][row] = newest[row];
        newest[row] = made[row];
      }
    }
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      if (!keeps || z - levels < first_z || y + row < first_y || y + row >= last_y) continue;
      T* const target = p.to + (z - levels) * plane + Long{y + row} * p.x.extent + x;
      if constexpr (Aligned) {
        *reinterpret_cast<Row*>(target) = newest[row];
      } else {
#pragma unroll
        for (int word = 0; word < words; ++word) {
          if (x + word < last_x) target[word] = newest[row].at[word];
        }
      }
    }
  }
}

}  // namespace ridgeline::native
