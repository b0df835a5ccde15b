// What differs between compilers, and the integer helpers that host and device code share.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#define RIDGELINE_INLINE KOKKOS_FORCEINLINE_FUNCTION
#define RIDGELINE_OUT_OF_LINE KOKKOS_FUNCTION __attribute__((noinline))
#define RIDGELINE_PRAGMA(text) _Pragma(#text)

// RIDGELINE_UNROLL: a short loop of constant length, whose index must fold away.
// RIDGELINE_UNROLL_FIXED: a loop whose length is constant on a GPU but not on a CPU.
// RIDGELINE_UNROLL_BY(n): n iterations at a time.
#if defined(__CUDA_ARCH__)
#define RIDGELINE_UNROLL RIDGELINE_PRAGMA(unroll)
#define RIDGELINE_UNROLL_FIXED RIDGELINE_PRAGMA(unroll)
#define RIDGELINE_UNROLL_BY(n) RIDGELINE_PRAGMA(unroll n)
#elif defined(__CUDACC__) || defined(__SANITIZE_ADDRESS__)
#define RIDGELINE_UNROLL
#define RIDGELINE_UNROLL_FIXED
#define RIDGELINE_UNROLL_BY(n)
#else
#define RIDGELINE_UNROLL RIDGELINE_PRAGMA(GCC unroll 16)
#define RIDGELINE_UNROLL_FIXED
#define RIDGELINE_UNROLL_BY(n) RIDGELINE_PRAGMA(GCC unroll n)
#endif

namespace ridgeline {

using Index = std::int64_t;

#if defined(__CUDA_ARCH__) || defined(__FMA__) || defined(__FP_FAST_FMAF) || defined(__aarch64__)
inline constexpr bool has_fused_multiply_add = true;
#else
inline constexpr bool has_fused_multiply_add = false;
#endif

template <class Integer>
RIDGELINE_INLINE constexpr Integer ceil_div(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
RIDGELINE_INLINE constexpr Integer round_up(Integer value, Integer multiple) {
  return ceil_div(value, multiple) * multiple;
}

// Kokkos has min and max for device code only from 3.6.
template <class T>
RIDGELINE_INLINE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
RIDGELINE_INLINE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

}  // namespace ridgeline
