// A CUDA thread's pack: the generic one, with the cache hints that C++ cannot spell.
#pragma once

#include <cstring>
#include <type_traits>

#include "ridgeline/backends/generic/pack.hpp"

namespace ridgeline::cuda {
inline namespace RIDGELINE_ISA {

#ifdef __CUDA_ARCH__
// Unlike __ldg these are not volatile, so the compiler may merge and reorder them.
__device__ inline int4 read_only(const int4* source) {
  int4 word;
  asm("ld.global.nc.v4.b32 {%0,%1,%2,%3}, [%4];"
      : "=r"(word.x), "=r"(word.y), "=r"(word.z), "=r"(word.w)
      : "l"(source));
  return word;
}
__device__ inline float read_only(const float* source) {
  float word;
  asm("ld.global.nc.f32 %0, [%1];" : "=f"(word) : "l"(source));
  return word;
}
__device__ inline double read_only(const double* source) {
  double word;
  asm("ld.global.nc.f64 %0, [%1];" : "=d"(word) : "l"(source));
  return word;
}
#endif

struct HintedAccess {
  static constexpr bool aligned = true;

  template <class Pack, class T>
  RIDGELINE_INLINE static Pack read(const T* source) {
#ifdef __CUDA_ARCH__
    using Word = std::conditional_t<sizeof(Pack) == sizeof(int4), int4, T>;
    if constexpr (sizeof(Word) == sizeof(Pack)) {
      const Word word = read_only(reinterpret_cast<const Word*>(source));
      Pack pack;
      memcpy(&pack, &word, sizeof word);
      return pack;
    }
#endif
    return Pack::load(source);
  }

  template <class Pack, class T>
  RIDGELINE_INLINE static void stream(const Pack& pack, T* target) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Pack) == sizeof(int4)) {
      int4 word;
      memcpy(&word, &pack, sizeof word);
      __stcs(reinterpret_cast<int4*>(target), word);
    } else {
      pack.store(target);
    }
#else
    pack.store(target);
#endif
  }

  // Exact division has a branch for rare operands, which keeps a thread's loads apart.
  template <class T>
  RIDGELINE_INLINE static T reciprocal(T value) {
#ifdef __CUDA_ARCH__
    T guess;
    if constexpr (std::is_same_v<T, float>) {
      asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(value));
    } else {
      asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
      const T error = 1 - value * guess;
      // A guess of zero or infinity is final, and has no such error.
      guess = std::fabs(error) < 1 ? guess + guess * (error + error * error) : guess;
    }
    return guess;
#else
    return 1 / value;
#endif
  }

  RIDGELINE_INLINE static void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
  }
};

template <class T>
using Pack = ArrayPack<T, 16 / static_cast<int>(sizeof(T)), HintedAccess>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::cuda
