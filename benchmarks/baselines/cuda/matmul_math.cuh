// The arithmetic of the hand-written matmul: what one warp does with a tile in shared memory. Each
// kind keeps one step in hand, so that it has work while the first reads after a barrier arrive.
#pragma once

#include "ridgeline/benchmarks/baselines/cuda/launch.cuh"
#include "ridgeline/core/mapping.hpp"

namespace ridgeline::native {

/// Fused multiply-adds. A lane owns every fourth row and every eighth vector of the warp's tile.
template <class T, int LaneRows, int LaneColumns>
struct FmaMath {
  using Scalar = T;
  using Out = Vector<T>;
  static constexpr int width = Out::count;
  static constexpr int vectors = LaneColumns / width;
  static constexpr int rows = 4 * LaneRows;
  static constexpr int columns = 8 * LaneColumns;
  static constexpr int b_padding = 0;
  static constexpr int a_padding(int depth) { return depth * sizeof(T) > 64 ? width : 0; }
  static constexpr const char* primitives = "multiply-add";
  static constexpr Units units = Units::vector;

  T held_a[LaneRows] = {};
  Out held_b[vectors] = {};
  Out sums[LaneRows][vectors] = {};

  __device__ __forceinline__ void flush() {
#pragma unroll
    for (int i = 0; i < LaneRows; ++i) {
#pragma unroll
      for (int turn = 0; turn < LaneColumns; ++turn) {
        const int j = i & 1 ? LaneColumns - 1 - turn : turn;
        sums[i][j / width].at[j % width] += held_a[i] * held_b[j / width].at[j % width];
      }
    }
  }

  template <int Depth, int PitchA, int PitchB>
  __device__ __forceinline__ void consume(const T* a, const T* b, int lane) {
    a += lane / 8 * PitchA;
    b += lane % 8 * width;
    Out from_a[LaneRows];
#pragma unroll
    for (int k = 0; k < Depth; ++k) {
      Out from_b[vectors];
#pragma unroll
      for (int j = 0; j < vectors; ++j)
        from_b[j] = *reinterpret_cast<const Out*>(b + k * PitchB + j * 8 * width);
      if (k % width == 0) {
#pragma unroll
        for (int i = 0; i < LaneRows; ++i)
          from_a[i] = *reinterpret_cast<const Out*>(a + 4 * i * PitchA + k);
      }
      flush();
#pragma unroll
      for (int i = 0; i < LaneRows; ++i) held_a[i] = from_a[i].at[k % width];
#pragma unroll
      for (int j = 0; j < vectors; ++j) held_b[j] = from_b[j];
    }
  }

  template <class Store>
  __device__ __forceinline__ void emit(int lane, const Store& store) const {
#pragma unroll
    for (int i = 0; i < LaneRows; ++i) {
#pragma unroll
      for (int j = 0; j < vectors; ++j)
        store(lane / 8 + 4 * i, (lane % 8 + 8 * j) * width, sums[i][j]);
    }
  }
};

/// FP64 tensor cores, on the transposed product so that all operands are adjacent pairs.
template <int Rows, int Columns>
struct DmmaMath {
  using Scalar = double;
  using Out = Vector<double>;
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int b_padding = 2;
  static constexpr int a_padding(int depth) { return depth % 16 == 0 ? 8 : 0; }
  static constexpr const char* primitives = "FP64 tensor cores";
  static constexpr Units units = Units::tensor;

  Out held_a[Rows / 8] = {};
  Out held_b[Columns / 16][2] = {};
  double sums[Rows / 8][Columns / 16][4] = {};

  __device__ __forceinline__ void flush() {
#pragma unroll
    for (int i = 0; i < Rows / 8; ++i) {
#pragma unroll
      for (int j = 0; j < Columns / 16; ++j) {
#if __CUDA_ARCH__ >= 900
        double* d = sums[i][j];
        asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, "
            "{%8,%9}, {%0,%1,%2,%3};"
            : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
            : "d"(held_b[j][0].at[0]), "d"(held_b[j][0].at[1]), "d"(held_b[j][1].at[0]),
              "d"(held_b[j][1].at[1]), "d"(held_a[i].at[0]), "d"(held_a[i].at[1]));
#elif __CUDA_ARCH__ >= 800
#pragma unroll
        for (int part = 0; part < 4; ++part) {
          double* d = sums[i][j] + part % 2 * 2;
          asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
              : "+d"(d[0]), "+d"(d[1])
              : "d"(held_b[j][part / 2].at[part % 2]), "d"(held_a[i].at[part / 2]));
        }
#endif
      }
    }
  }

  template <int Depth, int PitchA, int PitchB>
  __device__ __forceinline__ void consume(const double* a, const double* b, int lane) {
    a += lane / 4 * PitchA + lane % 4 * 2;
    b += lane % 4 * 2 * PitchB + lane / 4 * 2;
#pragma unroll
    for (int k = 0; k < Depth; k += 8) {
      Out from_a[Rows / 8];
      Out from_b[Columns / 16][2];
#pragma unroll
      for (int j = 0; j < Columns / 8; ++j) {
        from_b[j / 2][j % 2] = *reinterpret_cast<const Out*>(b + (k + j % 2) * PitchB + j / 2 * 16);
      }
#pragma unroll
      for (int i = 0; i < Rows / 8; ++i)
        from_a[i] = *reinterpret_cast<const Out*>(a + 8 * i * PitchA + k);
      flush();
#pragma unroll
      for (int j = 0; j < Columns / 8; ++j) held_b[j / 2][j % 2] = from_b[j / 2][j % 2];
#pragma unroll
      for (int i = 0; i < Rows / 8; ++i) held_a[i] = from_a[i];
    }
  }

  template <class Store>
  __device__ __forceinline__ void emit(int lane, const Store& store) const {
#pragma unroll
    for (int i = 0; i < Rows / 4; ++i) {
#pragma unroll
      for (int j = 0; j < Columns / 16; ++j) {
        const double* d = sums[i / 2][j];
        store(i / 2 * 8 + lane % 4 * 2 + i % 2, 16 * j + lane / 4 * 2,
              Out{{d[i % 2], d[i % 2 + 2]}});
      }
    }
  }
};

}  // namespace ridgeline::native
