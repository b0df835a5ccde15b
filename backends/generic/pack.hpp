// A few consecutive values that move to and from memory in one aligned access. This is the pack of
// a GPU thread; VectorPack has the same interface on a CPU's vector registers.
#pragma once

#include <cstring>
#include <type_traits>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {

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

template <class T, int Width>
struct alignas(sizeof(T) * Width) ArrayPack {
  using Scalar = T;
  static constexpr int width = Width;
  static constexpr bool needs_alignment = Width > 1;

  T lanes[Width];

  RIDGELINE_INLINE static ArrayPack all(T value) {
    ArrayPack pack;
    RIDGELINE_UNROLL
    for (int lane = 0; lane < Width; ++lane) pack.lanes[lane] = value;
    return pack;
  }
  RIDGELINE_INLINE static ArrayPack load(const T* source) {
    return *reinterpret_cast<const ArrayPack*>(source);
  }
  /// Loads from memory that nothing writes during this launch, so that stores need not wait for it.
  RIDGELINE_INLINE static ArrayPack read(const T* source) {
#ifdef __CUDA_ARCH__
    using Word = std::conditional_t<sizeof(ArrayPack) == 16, int4, T>;
    if constexpr (sizeof(Word) == sizeof(ArrayPack)) {
      const Word word = read_only(reinterpret_cast<const Word*>(source));
      ArrayPack pack;
      memcpy(&pack, &word, sizeof word);
      return pack;
    }
#endif
    return load(source);
  }
  /// One such value, in every lane.
  RIDGELINE_INLINE static ArrayPack read_one(const T* source) {
    return all(ArrayPack<T, 1>::read(source)[0]);
  }
  RIDGELINE_INLINE void store(T* target) const {
    *reinterpret_cast<ArrayPack*>(target) = *this;
  }
  /// Stores what will not be read again soon, so that the cache lets go of it first.
  RIDGELINE_INLINE void stream(T* target) const {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(ArrayPack) == sizeof(int4)) {
      int4 word;
      memcpy(&word, this, sizeof word);
      __stcs(reinterpret_cast<int4*>(target), word);
    } else {
      store(target);
    }
#else
    store(target);
#endif
  }
  RIDGELINE_INLINE static void finish_streaming() {}
  RIDGELINE_INLINE static void prefetch([[maybe_unused]] const T* address) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
  }
  RIDGELINE_INLINE static void prefetch_near(const T* /*address*/) {}

  RIDGELINE_INLINE void add_product(const ArrayPack& factor, const ArrayPack& other) {
    RIDGELINE_UNROLL
    for (int lane = 0; lane < Width; ++lane) lanes[lane] += factor.lanes[lane] * other.lanes[lane];
  }

  RIDGELINE_INLINE T operator[](int lane) const {
    return lanes[lane];
  }
  RIDGELINE_INLINE void set(int lane, T value) {
    lanes[lane] = value;
  }

  /// Each lane's left neighbour, the first taken from the end of `left`.
  RIDGELINE_INLINE ArrayPack after(const ArrayPack& left) const {
    ArrayPack pack;
    pack.lanes[0] = left.lanes[Width - 1];
    RIDGELINE_UNROLL
    for (int lane = 1; lane < Width; ++lane) pack.lanes[lane] = lanes[lane - 1];
    return pack;
  }
  /// Each lane's right neighbour, the last taken from the start of `right`.
  RIDGELINE_INLINE ArrayPack before(const ArrayPack& right) const {
    ArrayPack pack;
    RIDGELINE_UNROLL
    for (int lane = 1; lane < Width; ++lane) pack.lanes[lane - 1] = lanes[lane];
    pack.lanes[Width - 1] = right.lanes[0];
    return pack;
  }

  RIDGELINE_INLINE friend ArrayPack operator+(ArrayPack a, const ArrayPack& b) {
    RIDGELINE_UNROLL
    for (int lane = 0; lane < Width; ++lane) a.lanes[lane] += b.lanes[lane];
    return a;
  }
  RIDGELINE_INLINE friend ArrayPack operator*(T factor, ArrayPack a) {
    RIDGELINE_UNROLL
    for (int lane = 0; lane < Width; ++lane) a.lanes[lane] *= factor;
    return a;
  }
};

}  // namespace ridgeline
