// One CPU vector register, on the compiler's vector extensions. Sums of products contract to fused
// multiply-adds where the instruction set has them.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "ridgeline/backends/generic/pack.hpp"
#include "ridgeline/backends/host/partial.hpp"
#include "ridgeline/backends/host/vector_math.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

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
  // A load of 64 bytes crosses a cache line unless it is aligned.
  static constexpr bool has_window = host_vector_bytes == 64;
  static std::string primitives() {
    return host_vector_bytes == 64   ? "512-bit vectors"
           : host_vector_bytes == 32 ? "256-bit vectors"
                                     : "128-bit vectors";
  }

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

  RIDGELINE_INLINE static VectorPack load_first(const T* source, int count) {
    return {host::load_first<Lanes>(source, count)};
  }
  RIDGELINE_INLINE void store_first(T* target, int count) const {
    host::store_first(lanes, target, count);
  }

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

#ifdef __AVX512F__
  RIDGELINE_INLINE static VectorPack window(const VectorPack& low, const VectorPack& high,
                                            int first) {
    return {host::window(low.lanes, high.lanes, first)};
  }
#endif

  template <int Span = width / 2>
  RIDGELINE_INLINE T total() const {
    if constexpr (Span == 0) {
      return lanes[0];
    } else {
      return (*this + shuffle<Swapped<Span> >(*this, *this)).template total<Span / 2>();
    }
  }

  /// Exchanges the two off-diagonal quarters of ever smaller squares.
  template <int Span = width / 2>
  RIDGELINE_INLINE static void transpose(VectorPack (&square)[width]) {
    RIDGELINE_UNROLL
    for (int row = 0; row < width; ++row) {
      if ((row & Span) != 0) continue;
      const VectorPack upper = square[row];
      square[row] = shuffle<Quarters<Span, 0> >(upper, square[row + Span]);
      square[row + Span] = shuffle<Quarters<Span, Span> >(upper, square[row + Span]);
    }
    if constexpr (Span > 1) transpose<Span / 2>(square);
  }

  RIDGELINE_INLINE static VectorPack where_less(const VectorPack& a, const VectorPack& b,
                                                const VectorPack& then,
                                                const VectorPack& otherwise) {
    return {a.lanes < b.lanes ? then.lanes : otherwise.lanes};
  }
  RIDGELINE_INLINE static VectorPack where_at_most(const VectorPack& a, const VectorPack& b,
                                                   const VectorPack& then,
                                                   const VectorPack& otherwise) {
    return {a.lanes <= b.lanes ? then.lanes : otherwise.lanes};
  }
  RIDGELINE_INLINE VectorPack magnitude() const {
    using Bits = decltype(lanes < Lanes{});
    constexpr auto all_but_sign =
        std::numeric_limits<std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t> >::max();
    return {reinterpret_cast<Lanes>(reinterpret_cast<Bits>(lanes) & all_but_sign)};
  }
  RIDGELINE_INLINE VectorPack reciprocal() const {
    return {1 / lanes};
  }
  template <class Function, class... Others>
  RIDGELINE_INLINE VectorPack map(const Function& function, const Others&... others) const {
    return {host::of_vector(function, lanes, others.lanes...)};
  }

  RIDGELINE_INLINE friend VectorPack operator+(const VectorPack& a, const VectorPack& b) {
    return {a.lanes + b.lanes};
  }
  RIDGELINE_INLINE friend VectorPack operator-(const VectorPack& a, const VectorPack& b) {
    return {a.lanes - b.lanes};
  }
  RIDGELINE_INLINE friend VectorPack operator*(const VectorPack& a, const VectorPack& b) {
    return {a.lanes * b.lanes};
  }
  RIDGELINE_INLINE friend VectorPack operator/(const VectorPack& a, const VectorPack& b) {
    return {a.lanes / b.lanes};
  }
  RIDGELINE_INLINE friend VectorPack operator*(T factor, const VectorPack& a) {
    return {factor * a.lanes};
  }

 private:
  // Which lane of two packs, end to end, each lane of a shuffle comes from.
  template <int Span>
  struct Swapped {
    static constexpr int source(int lane) { return lane ^ Span; }
  };
  template <int Span, int Offset>
  struct Quarters {
    static constexpr int source(int lane) {
      return Offset + ((lane & Span) == 0 ? lane : width + lane - Span);
    }
  };

  template <class Pattern>
  RIDGELINE_INLINE static VectorPack shuffle(const VectorPack& low, const VectorPack& high) {
    return shuffle<Pattern>(low, high, std::make_integer_sequence<int, width>{});
  }
  template <class Pattern, int... Lane>
  RIDGELINE_INLINE static VectorPack shuffle(const VectorPack& low, const VectorPack& high,
                                             std::integer_sequence<int, Lane...> /*lanes*/) {
#if defined(__clang__) || __GNUC__ >= 12
    return {__builtin_shufflevector(low.lanes, high.lanes, Pattern::source(Lane)...)};
#else
    using Mask = decltype(low.lanes < high.lanes);
    return {__builtin_shuffle(low.lanes, high.lanes, Mask{Pattern::source(Lane)...})};
#endif
  }
};
#endif

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
