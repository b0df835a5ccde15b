// Loads and stores of a vector's first lanes, which touch no memory past them, and windows
// across two vectors.
#pragma once

#include "ridgeline/backends/common/portability.hpp"

#if defined(__SSE2__) && !defined(RIDGELINE_GPU_COMPILER)
#include <immintrin.h>
#endif

namespace ridgeline::host {
inline namespace RIDGELINE_ISA {

#if defined(__AVX512F__) && !defined(RIDGELINE_GPU_COMPILER)

template <class Lanes, class T>
RIDGELINE_INLINE Lanes load_first(const T* source, int count) {
  if constexpr (sizeof(T) == 4) {
    return _mm512_maskz_loadu_ps((1U << count) - 1, source);
  } else {
    return _mm512_maskz_loadu_pd((1U << count) - 1, source);
  }
}

template <class Lanes, class T>
RIDGELINE_INLINE void store_first(Lanes lanes, T* target, int count) {
  if constexpr (sizeof(T) == 4) {
    _mm512_mask_storeu_ps(target, (1U << count) - 1, lanes);
  } else {
    _mm512_mask_storeu_pd(target, (1U << count) - 1, lanes);
  }
}

/// The lanes of two vectors, end to end, from `first` on.
template <class Lanes>
RIDGELINE_INLINE Lanes window(Lanes low, Lanes high, int first) {
  using Indices = decltype(low < high);
  if constexpr (sizeof low[0] == 4) {
    const Indices lanes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return _mm512_permutex2var_ps(low, reinterpret_cast<__m512i>(lanes + first), high);
  } else {
    const Indices lanes{0, 1, 2, 3, 4, 5, 6, 7};
    return _mm512_permutex2var_pd(low, reinterpret_cast<__m512i>(lanes + first), high);
  }
}

#else

template <class Lanes, class T>
RIDGELINE_INLINE Lanes load_first(const T* source, int count) {
#if defined(__AVX2__) && !defined(RIDGELINE_GPU_COMPILER)
  const __m256i mask = _mm256_cmpgt_epi32(_mm256_set1_epi32(count * int{sizeof(T) / 4}),
                                          _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  return reinterpret_cast<Lanes>(_mm256_maskload_ps(reinterpret_cast<const float*>(source), mask));
#else
  Lanes lanes{};
  if (count * sizeof(T) == sizeof lanes) {
    __builtin_memcpy(&lanes, source, sizeof lanes);
  } else {
    for (int lane = 0; lane < count; ++lane) lanes[lane] = source[lane];
  }
  return lanes;
#endif
}

// AVX2's masked store is slower than this on AMD's processors.
template <class Lanes, class T>
RIDGELINE_INLINE void store_first(Lanes lanes, T* target, int count) {
  if (count * sizeof(T) == sizeof lanes) {
    __builtin_memcpy(target, &lanes, sizeof lanes);
    return;
  }
  RIDGELINE_UNROLL
  for (int lane = 0; lane < int{sizeof lanes / sizeof(T)}; ++lane) {
    if (lane < count) target[lane] = lanes[lane];
  }
}

#endif

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::host
