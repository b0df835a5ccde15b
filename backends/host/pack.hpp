// One CPU vector register, on the compiler's vector extensions. Sums of products contract to fused
// multiply-adds where the instruction set has them.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "ridgeline/backends/generic/pack.hpp"

#if defined(__SSE2__) && !defined(RIDGELINE_GPU_COMPILER)
#include <immintrin.h>
#endif

namespace ridgeline {

#ifdef RIDGELINE_GPU_COMPILER
// These compilers reject vector extensions and assembly in functions that might run on a device.
template <class T>
using VectorPack = LoopPack<T>;
#else

/// backends/contract.hpp explains the members.
template <class T>
struct VectorPack {
  using Scalar = T;
  static constexpr int width = host_vector_bytes / static_cast<int>(sizeof(T));
  static constexpr bool needs_alignment = false;
  static constexpr bool shifts_cheaply = true;
  static std::string primitives() { return std::to_string(8 * host_vector_bytes) + "-bit vectors"; }

  // GCC drops these attributes from an alias declaration of a dependent type.
  // NOLINTBEGIN(modernize-use-using)
  typedef T Lanes __attribute__((vector_size(host_vector_bytes)));
  typedef T Unaligned __attribute__((vector_size(host_vector_bytes), aligned(sizeof(T))));
  // NOLINTEND(modernize-use-using)

  Lanes lanes;

  RIDGELINE_INLINE static VectorPack all(T value) { return {value - Lanes{}}; }
  RIDGELINE_INLINE static VectorPack load(const T* source) {
    return {*reinterpret_cast<const Unaligned*>(source)};
  }
  RIDGELINE_INLINE static VectorPack read(const T* source) { return load(source); }
  RIDGELINE_INLINE static VectorPack read_one(const T* source) { return all(*source); }
  RIDGELINE_INLINE void store(T* target) const { *reinterpret_cast<Unaligned*>(target) = lanes; }

  RIDGELINE_INLINE void stream(T* target) const {
#if defined(__AVX512F__)
    _mm512_stream_si512(reinterpret_cast<__m512i*>(target), reinterpret_cast<__m512i>(lanes));
#elif defined(__AVX__)
    _mm256_stream_si256(reinterpret_cast<__m256i*>(target), reinterpret_cast<__m256i>(lanes));
#elif defined(__SSE2__)
    _mm_stream_si128(reinterpret_cast<__m128i*>(target), reinterpret_cast<__m128i>(lanes));
#else
    store(target);
#endif
  }
  RIDGELINE_INLINE static void finish_streaming() {
#ifdef __SSE2__
    _mm_sfence();
#endif
  }
  RIDGELINE_INLINE static void prefetch(const T* address) {
    __builtin_prefetch(address, 0, 2);
    asm volatile("");  // or GCC deletes any function that does nothing else
  }
  RIDGELINE_INLINE static void prefetch_near(const T* address) {
    __builtin_prefetch(address, 0, 3);
  }

  /// Adds factor * other in place. Given the expression, GCC reorders the steps of an unrolled tile
  /// and moves its sums from register to register until they no longer fit.
  RIDGELINE_INLINE void add_product(const VectorPack& factor, const VectorPack& other) {
#if defined(__FMA__)
    Lanes sum = lanes;
    if constexpr (std::is_same_v<T, float>) {
      asm volatile("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(factor.lanes), "v"(other.lanes));
    } else {
      asm volatile("vfmadd231pd %2, %1, %0" : "+v"(sum) : "v"(factor.lanes), "v"(other.lanes));
    }
    lanes = sum;
#else
    lanes += factor.lanes * other.lanes;
#endif
  }

  RIDGELINE_INLINE T operator[](int lane) const {
    return lanes[lane];
  }
  RIDGELINE_INLINE void set(int lane, T value) {
    lanes[lane] = value;
  }

  RIDGELINE_INLINE VectorPack after(const VectorPack& left) const {
    return window<width - 1>(left, *this, std::make_integer_sequence<int, width>{});
  }
  RIDGELINE_INLINE VectorPack before(const VectorPack& right) const {
    return window<1>(*this, right, std::make_integer_sequence<int, width>{});
  }

  RIDGELINE_INLINE friend VectorPack operator+(const VectorPack& a, const VectorPack& b) {
    return {a.lanes + b.lanes};
  }
  RIDGELINE_INLINE friend VectorPack operator*(T factor, const VectorPack& a) {
    return {factor * a.lanes};
  }

 private:
  template <int First, int... Lane>
  RIDGELINE_INLINE static VectorPack window(const VectorPack& low, const VectorPack& high,
                                            std::integer_sequence<int, Lane...> /*lanes*/) {
#if defined(__clang__) || __GNUC__ >= 12
    return {__builtin_shufflevector(low.lanes, high.lanes, (First + Lane)...)};
#else
    using Mask = decltype(low.lanes < high.lanes);
    return {__builtin_shuffle(low.lanes, high.lanes, Mask{(First + Lane)...})};
#endif
  }
};
#endif

}  // namespace ridgeline
