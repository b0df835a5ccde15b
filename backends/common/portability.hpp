// What differs between compilers, and the integer helpers that host and device code share.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ridgeline/backends/common/isa.hpp"

// Under the sanitizers nothing is forced inline or unrolled: each copy would carry its own checks,
// and take minutes to compile.
#ifdef __SANITIZE_ADDRESS__
#define RIDGELINE_INLINE KOKKOS_INLINE_FUNCTION
#define RIDGELINE_INLINE_LAMBDA
#else
#define RIDGELINE_INLINE KOKKOS_FORCEINLINE_FUNCTION
#define RIDGELINE_INLINE_LAMBDA __attribute__((always_inline))
#endif
#define RIDGELINE_OUT_OF_LINE KOKKOS_FUNCTION __attribute__((noinline))
// Host code that many kernels share, and host code that runs once or for an error. Inlined, such
// code takes the compiler longer than the kernels do.
#define RIDGELINE_SHARED __attribute__((noinline))
#define RIDGELINE_COLD __attribute__((cold, noinline))
// A CPU's kernel. All that it calls is inlined, a user's functor included, and it is compiled once,
// however many of Kokkos's loops and execution spaces call it.
#if defined(RIDGELINE_GPU_COMPILER) || defined(__SANITIZE_ADDRESS__)
#define RIDGELINE_HOST_FLAT
#else
#define RIDGELINE_HOST_FLAT __attribute__((flatten, noinline))
#endif
#define RIDGELINE_FLAT KOKKOS_FUNCTION RIDGELINE_HOST_FLAT
// What calls a user's functor. GCC does not flatten a kernel past a function that it has cloned,
// and would leave calls to the functor's helpers. Clang flattens one level at a time.
#if defined(RIDGELINE_GPU_COMPILER) || defined(__SANITIZE_ADDRESS__)
#define RIDGELINE_INLINE_CALLEES RIDGELINE_INLINE
#elif defined(__clang__)
#define RIDGELINE_INLINE_CALLEES RIDGELINE_INLINE __attribute__((flatten))
#else
#define RIDGELINE_INLINE_CALLEES KOKKOS_INLINE_FUNCTION __attribute__((flatten, noclone))
#endif
// Ends a kernel. ROCm 5.2's compiler fails on the code with which Kokkos::abort prints on a GPU.
#ifdef __HIP_DEVICE_COMPILE__
#define RIDGELINE_ABORT(cause) __builtin_trap()
#else
#define RIDGELINE_ABORT(cause) Kokkos::abort(cause)
#endif
#define RIDGELINE_PRAGMA(text) _Pragma(#text)

// RIDGELINE_UNROLL: a short loop of constant length, whose index must fold away.
// RIDGELINE_UNROLL_FIXED: a loop whose length is constant on a GPU but not on a CPU.
// RIDGELINE_UNROLL_BY(n): n iterations at a time.
// RIDGELINE_LANES: a loop over the lanes of a pack, which a CPU should make one instruction.
#ifdef RIDGELINE_DEVICE_PASS
#define RIDGELINE_UNROLL RIDGELINE_PRAGMA(unroll)
#define RIDGELINE_UNROLL_FIXED RIDGELINE_PRAGMA(unroll)
#define RIDGELINE_UNROLL_BY(n) RIDGELINE_PRAGMA(unroll n)
#define RIDGELINE_LANES RIDGELINE_PRAGMA(unroll)
#elif defined(RIDGELINE_GPU_COMPILER) || defined(__SANITIZE_ADDRESS__)
#define RIDGELINE_UNROLL
#define RIDGELINE_UNROLL_FIXED
#define RIDGELINE_UNROLL_BY(n)
#define RIDGELINE_LANES
#else
#define RIDGELINE_UNROLL RIDGELINE_PRAGMA(GCC unroll 16)
#define RIDGELINE_UNROLL_FIXED
#define RIDGELINE_UNROLL_BY(n) RIDGELINE_PRAGMA(GCC unroll n)
#define RIDGELINE_LANES RIDGELINE_PRAGMA(GCC unroll 1)
#endif

// A loop whose iterations do not depend on each other. Other compilers find that out as it runs.
#if defined(__GNUC__) && !defined(__clang__) && !defined(RIDGELINE_GPU_COMPILER)
#define RIDGELINE_INDEPENDENT RIDGELINE_PRAGMA(GCC ivdep)
#else
#define RIDGELINE_INDEPENDENT
#endif

namespace ridgeline {

using Index = std::int64_t;

inline namespace RIDGELINE_ISA {

#if defined(RIDGELINE_DEVICE_PASS) || defined(__FMA__) || defined(__FP_FAST_FMAF) || \
    defined(__aarch64__)
inline constexpr bool has_fused_multiply_add = true;
#else
inline constexpr bool has_fused_multiply_add = false;
#endif

#if defined(__AVX512F__)
inline constexpr int host_vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int host_vector_bytes = 32;
#else
inline constexpr int host_vector_bytes = 16;
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr int host_vector_registers = 32;
#else
inline constexpr int host_vector_registers = 16;
#endif

template <class Space>
inline constexpr bool is_host_space =
    std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;

template <class Integer>
RIDGELINE_INLINE constexpr Integer ceil_div(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
RIDGELINE_INLINE constexpr Integer round_up(Integer value, Integer multiple) {
  return ceil_div(value, multiple) * multiple;
}

/// For a positive divisor.
RIDGELINE_INLINE constexpr int floor_div(int value, int divisor) {
  return (value < 0 ? value - divisor + 1 : value) / divisor;
}

/// Whether 0 <= index < count, in one comparison.
RIDGELINE_INLINE constexpr bool is_below(int index, int count) {
  return static_cast<unsigned>(index) < static_cast<unsigned>(count);
}

template <class To, class From>
RIDGELINE_INLINE To same_bits(const From& from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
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

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
