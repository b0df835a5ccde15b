// The loop behind the bandwidth ceilings: out = first, or out = first + factor * second.
#pragma once

#include <algorithm>

#include "ridgeline/backends/traits.hpp"
#include "ridgeline/benchmarks/harness/registry.hpp"

namespace ridgeline {

/// Elements of one array that is well past the last cache, memory permitting.
inline std::int64_t beyond_caches(const Target& target) {
  std::int64_t bytes = std::int64_t{target.is_gpu() ? 1024 : 256} << 20;
  for (const CacheLevel& cache : target.processor.caches) {
    bytes = std::max(bytes, 4 * reachable_bytes(cache, target.threads));
  }
  while (bytes > target.processor.free_bytes / 4) bytes /= 2;
  return bytes / target.word_bytes;
}

/// A work item takes every `Stride`-th pack of its stretch, `repeats` times over. A stretch is
/// `span` packs long and shared by `Stride` items. Items past the arrays' end start again.
template <class Pack, bool Triad, bool Streaming, int Stride>
struct Stream {
  using T = typename Pack::Scalar;
  T* out;
  const T* first;
  const T* second;
  T factor;
  Index count, span;
  int items, repeats;

  template <class Value>
  RIDGELINE_INLINE Value combine(const Value& a, const Value& b) const {
    return Triad ? a + factor * b : a;
  }

  RIDGELINE_FLAT void operator()(int item) const {
    const Stream own = *this;
    item %= items;
    const Index start = item / Stride * span * Pack::width;
    const Index end = lesser(start + span * Pack::width, count);
    const Index whole = end - (end - start) % Pack::width;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      RIDGELINE_UNROLL_BY(4)
      for (Index at = start + item % Stride * Pack::width; at < whole; at += Stride * Pack::width) {
        const Pack value = own.combine(Pack::load(own.first + at), Pack::load(own.second + at));
        Streaming ? value.stream(own.out + at) : value.store(own.out + at);
      }
      asm volatile("" ::: "memory");  // every repeat is done
    }
    for (Index at = whole; at < end && item % Stride == 0; ++at)
      out[at] = combine(first[at], second[at]);
    if (Streaming) Pack::finish_streaming();
  }
};

/// Goes over the arrays `repeats` times in one launch. Repeating `in_place` keeps an item's data in
/// its processor's own cache; otherwise the items of a repeat go to any processor.
template <bool Triad, bool Streaming, class Space, class T>
void stream(const Space& space, T* out, const T* first, T factor, const T* second, Index count,
            Index repeats, bool in_place) {
  using Pack = typename Traits<Space>::template Pack<T>;
  const auto packs = ceil_div<Index>(count, Pack::width);
  // Lanes take one pack each; but in cache, several, or starting the items would take the time.
  constexpr int lanes = Traits<Space>::strip_lanes;
  const Index span = lanes == 1 ? ceil_div<Index>(packs, Traits<Space>::processors(space))
                                : lanes * (in_place || repeats == 1 ? 1 : 4);
  const int items = league_size(ceil_div(packs, span) * lanes);
  using Policy =
      Kokkos::RangePolicy<Space, typename Traits<Space>::ItemBounds, Kokkos::IndexType<int>>;
  Kokkos::parallel_for(
      Triad ? "ridgeline::triad" : "ridgeline::copy",
      Policy(space, 0, league_size(in_place ? items : items * repeats)).set_chunk_size(1),
      Stream<Pack, Triad, Streaming, lanes>{out, first, second, factor, count, span, items,
                                            in_place ? league_size(repeats) : 1});
}

}  // namespace ridgeline
