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
  static constexpr bool shifts_cheaply = Access::aligned;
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
  /// Pairs where they are aligned, since a GPU is slow to write parts of a sector.
  RIDGELINE_INLINE void store_anywhere(T* target, int count) const {
    if constexpr (Width == 4) {
      if (count == Width) {
        using Pair = ArrayPack<T, 2>;
        const bool is_odd = reinterpret_cast<std::uintptr_t>(target) / sizeof(T) % 2 == 1;
        Pair{{is_odd ? lanes[1] : lanes[0], is_odd ? lanes[2] : lanes[1]}}.store(target + is_odd);
        if (is_odd) target[0] = lanes[0];
        if (is_odd) target[3] = lanes[3];
        if (!is_odd) Pair{{lanes[2], lanes[3]}}.store(target + 2);
        return;
      }
    }
    RIDGELINE_UNROLL
    for (int lane = 0; lane < Width; ++lane) {
      if (lane < count) target[lane] = lanes[lane];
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

  RIDGELINE_INLINE ArrayPack after(const ArrayPack& left) const {
    ArrayPack pack;
    pack.lanes[0] = left.lanes[Width - 1];
    RIDGELINE_UNROLL
    for (int lane = 1; lane < Width; ++lane) pack.lanes[lane] = lanes[lane - 1];
    return pack;
  }
  RIDGELINE_INLINE ArrayPack before(const ArrayPack& right) const {
    ArrayPack pack;
    RIDGELINE_UNROLL
    for (int lane = 1; lane < Width; ++lane) pack.lanes[lane - 1] = lanes[lane];
    pack.lanes[Width - 1] = right.lanes[0];
    return pack;
  }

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
  template <class Function>
  RIDGELINE_INLINE ArrayPack map(const Function& function) const {
    ArrayPack pack;
    RIDGELINE_LANES
    for (int lane = 0; lane < Width; ++lane) pack.lanes[lane] = function(lanes[lane]);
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

/// As wide as the CPU's vectors.
template <class T>
using LoopPack = ArrayPack<T, host_vector_bytes / static_cast<int>(sizeof(T)), PlainAccess<false>>;

/// The widest load of a GPU's thread.
template <class T>
using WordPack = ArrayPack<T, 16 / static_cast<int>(sizeof(T))>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
