// A few consecutive values that are loaded, computed and stored together, as a plain array. On a
// GPU that is one thread's wide access; on a CPU the compiler is left to find the vector.
#pragma once

#include <cmath>
#include <string>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// Ordinary loads and stores, and no hints. `Aligned` packs start at multiples of their size.
template <bool Aligned>
struct PlainAccess {
  static constexpr bool aligned = Aligned;

  template <class Pack, class T>
  RIDGELINE_INLINE static Pack read(const T* source) {
    return Pack::load(source);
  }
  template <class Pack, class T>
  RIDGELINE_INLINE static void stream(const Pack& pack, T* target) {
    pack.store(target);
  }
  RIDGELINE_INLINE static void prefetch(const void* /*address*/) {}
  template <class T>
  RIDGELINE_INLINE static T reciprocal(T value) {
    return 1 / value;
  }
};

/// Copies in pairs, which becomes one vector move. GCC would make a plainer loop a memcpy in
/// narrower pieces, and a wide load of those stalls.
template <int Width, class T>
RIDGELINE_INLINE void copy_lanes(T* target, const T* source) {
  static_assert(Width % 2 == 0);
  RIDGELINE_LANES
  for (int lane = 0; lane < Width; lane += 2) {
    target[lane] = source[lane];
    target[lane + 1] = source[lane + 1];
  }
}

/// An array that is always copied like that.
template <class T, int Width>
struct LoopArray {
  // The zeros are never read, and vanish once the loops become vectors. Where they stay loops, GCC
  // sees no other sign that the array is in use, and gives its place to another (its bug 90348).
  T values[Width] = {};

  LoopArray() = default;
  RIDGELINE_INLINE LoopArray(const LoopArray& other) { *this = other; }
  RIDGELINE_INLINE LoopArray& operator=(const LoopArray& other) {  // NOLINT(*-self-assignment)
    copy_lanes<Width>(values, other.values);
    return *this;
  }
  RIDGELINE_INLINE T& operator[](int lane) { return values[lane]; }
  RIDGELINE_INLINE T operator[](int lane) const { return values[lane]; }
};

/// backends/contract.hpp explains the members.
template <class T, int Width, class Access = PlainAccess<true>>
struct alignas(sizeof(T) * lesser(Width, Access::aligned ? 64 : 1)) ArrayPack {
  using Scalar = T;
  using Single = ArrayPack<T, 1, Access>;
  static constexpr int width = Width;
  static constexpr bool needs_alignment = Access::aligned && Width > 1;
  static constexpr bool has_window = false;
  static std::string primitives() { return "plain loops"; }

  std::conditional_t<Access::aligned, T[Width], LoopArray<T, Width>> lanes;

  RIDGELINE_INLINE static ArrayPack all(T value) {
    ArrayPack pack;
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane) pack.lanes[lane] = value;
    return pack;
  }
  RIDGELINE_INLINE static ArrayPack load(const T* source) {
    if constexpr (Access::aligned) {
      return *reinterpret_cast<const ArrayPack*>(source);
    } else {
      ArrayPack pack;
      copy_lanes<Width>(pack.lanes.values, source);
      return pack;
    }
  }
  RIDGELINE_INLINE static ArrayPack load_first(const T* source, int count) {
    if (!needs_alignment && count == Width) return load(source);
    ArrayPack pack;
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane) pack.lanes[lane] = lane < count ? source[lane] : 0;
    return pack;
  }
  RIDGELINE_INLINE static ArrayPack read(const T* source) {
    return Access::template read<ArrayPack>(source);
  }
  RIDGELINE_INLINE static ArrayPack read_one(const T* source) {
    if constexpr (Access::aligned) {
      return all(Single::read(source)[0]);
    } else {
      return all(*source);
    }
  }
  RIDGELINE_INLINE void store(T* target) const {
    if constexpr (Access::aligned) {
      *reinterpret_cast<ArrayPack*>(target) = *this;
    } else {
      copy_lanes<Width>(target, lanes.values);
    }
  }
  RIDGELINE_INLINE void store_first(T* target, int count) const {
    if (!needs_alignment && count == Width) return store(target);
    const ArrayPack copy = *this;
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane) {
      if (lane < count) target[lane] = copy.lanes[lane];
    }
  }
  RIDGELINE_INLINE void stream(T* target) const { Access::stream(*this, target); }
  RIDGELINE_INLINE static void finish_streaming() {}
  RIDGELINE_INLINE static void prefetch(const T* address) { Access::prefetch(address); }
  RIDGELINE_INLINE static void prefetch_near(const T* /*address*/) {}

  RIDGELINE_INLINE void add_product(const ArrayPack& factor, const ArrayPack& other) {
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane) lanes[lane] += factor.lanes[lane] * other.lanes[lane];
  }

  RIDGELINE_INLINE T total() const {
    T sum = lanes[0];
    RIDGELINE_UNROLL
    for (int lane = 1; lane < Width; ++lane) sum += lanes[lane];
    return sum;
  }
  RIDGELINE_INLINE static void transpose(ArrayPack (&square)[Width]) {
    for (int i = 1; i < Width; ++i) {
      for (int j = 0; j < i; ++j) {
        const T held = square[i][j];
        square[i].set(j, square[j][i]);
        square[j].set(i, held);
      }
    }
  }

  RIDGELINE_INLINE T operator[](int lane) const { return lanes[lane]; }
  RIDGELINE_INLINE void set(int lane, T value) { lanes[lane] = value; }

  RIDGELINE_INLINE static ArrayPack where_less(const ArrayPack& a, const ArrayPack& b,
                                               ArrayPack then, const ArrayPack& otherwise) {
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane)
      then.lanes[lane] = a[lane] < b[lane] ? then[lane] : otherwise[lane];
    return then;
  }
  RIDGELINE_INLINE static ArrayPack where_at_most(const ArrayPack& a, const ArrayPack& b,
                                                  ArrayPack then, const ArrayPack& otherwise) {
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane)
      then.lanes[lane] = a[lane] <= b[lane] ? then[lane] : otherwise[lane];
    return then;
  }
  RIDGELINE_INLINE ArrayPack magnitude() const {
    return map([](T value) { return std::fabs(value); });
  }
  RIDGELINE_INLINE ArrayPack reciprocal() const {
    return map([](T value) { return Access::reciprocal(value); });
  }
  template <class Function, class... Others>
  RIDGELINE_INLINE ArrayPack map(const Function& function, const Others&... others) const {
    ArrayPack pack;
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane)
      pack.lanes[lane] = function(lanes[lane], others[lane]...);
    return pack;
  }

  RIDGELINE_INLINE friend ArrayPack operator+(ArrayPack a, const ArrayPack& b) {
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane) a.lanes[lane] += b.lanes[lane];
    return a;
  }
  RIDGELINE_INLINE friend ArrayPack operator-(ArrayPack a, const ArrayPack& b) {
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane) a.lanes[lane] -= b.lanes[lane];
    return a;
  }
  RIDGELINE_INLINE friend ArrayPack operator*(ArrayPack a, const ArrayPack& b) {
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane) a.lanes[lane] *= b.lanes[lane];
    return a;
  }
  RIDGELINE_INLINE friend ArrayPack operator/(ArrayPack a, const ArrayPack& b) {
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane) a.lanes[lane] /= b.lanes[lane];
    return a;
  }
  RIDGELINE_INLINE friend ArrayPack operator*(T factor, ArrayPack a) {
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane) a.lanes[lane] *= factor;
    return a;
  }
};

/// A pack of values that lie anywhere, such as in a thread's registers.
template <class Pack, class T>
RIDGELINE_INLINE Pack pack_of(const T* values) {
  Pack pack;
  RIDGELINE_UNROLL
  for (int lane = 0; lane < Pack::width; ++lane) pack.set(lane, values[lane]);
  return pack;
}

/// As wide as the CPU's vectors.
template <class T>
using LoopPack = ArrayPack<T, host_vector_bytes / static_cast<int>(sizeof(T)), PlainAccess<false>>;

/// The widest load of a GPU's thread.
template <class T>
using WordPack = ArrayPack<T, 16 / static_cast<int>(sizeof(T))>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
