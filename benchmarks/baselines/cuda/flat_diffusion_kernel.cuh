// The hand-written diffusion kernel that fuses steps on a flat grid. A warp marches a line down the
// rows, with two rows of every time level in registers, and needs no shared memory.
#pragma once

#include "ridgeline/benchmarks/baselines/cuda/diffusion_kernel.cuh"

namespace ridgeline::native {

struct Line {
  static constexpr int words = 4, levels = 8, width = 32 * words, resident = 12;
};

/// The rows are the pass's planes. Beyond a wall it reads the mirror image, which stays one.
template <class T, bool Aligned>
__global__ void __launch_bounds__(32, sizeof(T) == 4 ? Line::resident : 8)
    fused_flat_diffusion(const Pass<T> p) {
  constexpr int words = Line::words, levels = Line::levels;
  using Row = Vector<T, words>;
  const int lane = threadIdx.x, start = static_cast<int>(blockIdx.x) * p.x.advance - levels;
  const int x = start + lane * words;
  const int last_x = min(p.x.extent, start + levels + p.x.advance);
  const bool keeps = lane * words >= levels && x < last_x;
  const bool is_whole = Aligned && x >= 0 && x < p.x.extent;
  const int first = blockIdx.y * p.planes, last = min(p.nz, first + p.planes);
  int columns[words];
#pragma unroll
  for (int word = 0; word < words; ++word) columns[word] = reflect(x + word, p.x.extent);

  Row incoming, current[levels] = {}, previous[levels] = {};
  const auto load = [&](int z) {
    const T* const line = p.from + Long{reflect(z, p.nz)} * p.x.extent;
    if (is_whole) {
      incoming = *reinterpret_cast<const Row*>(line + x);
    } else {
#pragma unroll
      for (int word = 0; word < words; ++word) incoming.at[word] = line[columns[word]];
    }
  };
  load(first - levels);
#pragma unroll 2
  for (int z = first - levels; z < last + levels; ++z) {
    Row newest = incoming;
    load(z + 1);
    asm volatile("prefetch.global.L2 [%0];" ::"l"(p.from + Long{reflect(z + 4, p.nz)} * p.x.extent +
                                                  columns[0]));
#pragma unroll
    for (int level = 0; level < levels; ++level) {
      const Row own = current[level];
      const T left = __shfl_up_sync(~0U, own.at[words - 1], 1),
              right = __shfl_down_sync(~0U, own.at[0], 1);
      Row made;
#pragma unroll
      for (int word = 0; word < words; ++word) {
        const T along =
            (word > 0 ? own.at[word - 1] : left) + (word + 1 < words ? own.at[word + 1] : right);
        const T sum = (along + previous[level].at[word]) + newest.at[word];
        made.at[word] = own.at[word] + p.rates[level] * (sum - 4 * own.at[word]);
      }
      previous[level] = own;
      current[level] = newest;
      newest = made;
    }
    if (!keeps || z - levels < first) continue;
    T* const target = p.to + Long{z - levels} * p.x.extent + x;
    if constexpr (Aligned) {
      *reinterpret_cast<Row*>(target) = newest;
    } else {
#pragma unroll
      for (int word = 0; word < words; ++word) {
        if (x + word < last_x) target[word] = newest.at[word];
      }
    }
  }
}

}  // namespace ridgeline::native
