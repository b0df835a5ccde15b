// How a finished sum joins C. Every variant writes C through here.
#pragma once

#include <type_traits>

#include "ridgeline/backends/common/strided.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Stands for an epilogue, or a mending of sums, that is not there.
struct Unchanged {};

template <class Epilogue, class T>
inline constexpr bool takes_item =
    std::is_invocable_r_v<T, const Epilogue&, T, Index, Index, Index>;

/// C = epilogue(alpha mend(sum) + beta C). A beta of zero does not read C, which may hold NaN.
template <class T, class Epilogue = Unchanged, class Mend = Unchanged>
struct Blend {
  static constexpr bool has_epilogue = !std::is_same_v<Epilogue, Unchanged>;
  static constexpr bool has_mend = !std::is_same_v<Mend, Unchanged>;
  static constexpr bool is_linear = !has_epilogue && !has_mend;

  T alpha, beta;
  Epilogue epilogue{};
  Mend mend{};
  bool is_final = true;  ///< Otherwise it writes a part of a sum, and neither functor applies.
  bool swapped = false;  ///< Whether its rows are the caller's columns.
  Index item = 0, row = 0, column = 0;  ///< Where its own (0, 0) lies.

  RIDGELINE_INLINE Blend at(Index number, Index i, Index j) const {
    return {alpha, beta, epilogue, mend, is_final, swapped, item + number, row + i, column + j};
  }
  Blend transposed() const { return {alpha, beta, epilogue, mend, is_final, !swapped}; }
  /// With a beta that the compiler knows to be zero.
  RIDGELINE_INLINE Blend overwriting() const {
    return {alpha, 0, epilogue, mend, is_final, swapped, item, row, column};
  }
  /// Stores sums as they are.
  Blend partial() const { return {1, 0, epilogue, mend, false}; }

  RIDGELINE_INLINE void operator()(T& target, T sum, Index i, Index j) const {
    target = finished(joined(mended(sum, i, j), [&] { return target; }), i, j);
  }

  template <class Pack>
  RIDGELINE_INLINE void operator()(T* target, Pack sums, Index i, Index j) const {
    if constexpr (has_mend) {
      RIDGELINE_UNROLL
      for (int lane = 0; lane < Pack::width; ++lane)
        sums.set(lane, mended(sums[lane], i, j + lane));
    }
    sums = joined(sums, [&] { return Pack::load(target); });
    if constexpr (has_epilogue) {
      RIDGELINE_UNROLL
      for (int lane = 0; lane < Pack::width; ++lane)
        sums.set(lane, finished(sums[lane], i, j + lane));
    }
    sums.store(target);
  }

  /// The same for the first `count` lanes, without functors.
  template <class Pack>
  RIDGELINE_INLINE void first(T* target, const Pack& sums, int count) const {
    static_assert(is_linear);
    joined(sums, [&] { return Pack::load_first(target, count); }).store_first(target, count);
  }

  template <class Value, class Old>
  RIDGELINE_INLINE Value joined(const Value& sum, const Old& old) const {
    return beta == 0 ? alpha * sum : alpha * sum + beta * old();
  }

  RIDGELINE_INLINE T mended(T sum, [[maybe_unused]] Index i, [[maybe_unused]] Index j) const {
    if constexpr (has_mend) {
      if (is_final) sum = mend(sum, item, row + i, column + j);
    }
    return sum;
  }

  RIDGELINE_INLINE T finished(T value, [[maybe_unused]] Index i, [[maybe_unused]] Index j) const {
    if constexpr (has_epilogue) {
      if (!is_final) return value;
      const Index down = swapped ? column + j : row + i;
      const Index across = swapped ? row + i : column + j;
      if constexpr (takes_item<Epilogue, T>) {
        value = epilogue(value, item, down, across);
      } else {
        value = epilogue(value, down, across);
      }
    }
    return value;
  }
};

/// Joins rows of sums, `pitch` apart, to `c` on one thread.
template <class T, class Blend>
RIDGELINE_OUT_OF_LINE void blend_values(const T* sums, Index pitch, const StridedMatrix<T> c,
                                        const Blend blend) {
  if (c.column_stride == 1 && c.columns > 1) {
    for (Index i = 0; i < c.rows; ++i, sums += pitch) {
      T* const row = c.at(i, 0);
      for (Index j = 0; j < c.columns; ++j) blend(row[j], sums[j], i, j);
    }
    return;
  }
  for (Index j = 0; j < c.columns; ++j) {
    for (Index i = 0; i < c.rows; ++i) blend(*c.at(i, j), sums[i * pitch + j], i, j);
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
