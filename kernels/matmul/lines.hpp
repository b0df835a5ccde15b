// Prepares the operands of f16x3. A line is a row of A or a column of B. Each is scaled by a power
// of two, so that its largest value lies just below 2^15, and then split into FP16 parts. Those
// hold FP32's accuracy down to 2^-14; a line with a smaller value, or one that is not finite, is
// listed as misfit, and gets its sums in another way.
#pragma once

#include "ridgeline/kernels/matmul/relay.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

struct Line {
  unsigned largest;  ///< The bits of its largest magnitude, which order as the magnitudes do.
  int misfit;        ///< One more than its place in the list; or 0.

  RIDGELINE_INLINE int exponent() const { return static_cast<int>(largest >> 23U) - 127 - 14; }
  RIDGELINE_INLINE bool is_finite() const { return largest < 0x7f800000U; }
};

RIDGELINE_INLINE double power_of_two(int exponent) {
  return same_bits<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

struct Misfits {
  static constexpr int most = 32;
  int count;
  int lines[most];  ///< Those of A, and then those of B, are numbered from 0.
};

/// The lines of one operand, as the rows of `matrix`.
struct Lines {
  StridedMatrix<const float> matrix;
  Line* all;
  Index first;  ///< The number of its first.

  Index count(Index items) const { return matrix.size(items) / matrix.columns; }
  RIDGELINE_INLINE Line& at(Index item, Index line) const {
    return all[first + (matrix.item_stride == 0 ? 0 : item * matrix.rows) + line];
  }
};

struct FindLargest {
  static constexpr int each = 32;  // values a thread
  Lines lines;
  Index spread;  // threads that interleave along a contiguous line
  Index stretches;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const StridedMatrix<const float>& matrix = lines.matrix;
    const Index line = thread / spread % matrix.rows, rest = thread / spread / matrix.rows;
    const Index item = rest / stretches;
    const Index first = rest % stretches * spread * each + thread % spread;
    unsigned largest = 0;
    RIDGELINE_UNROLL
    for (int done = 0; done < each; ++done) {
      const float value =
          *matrix.item(item).at(line, lesser(first + done * spread, matrix.columns - 1));
      largest = greater(largest, same_bits<unsigned>(value) & 0x7fffffffU);
    }
    unsigned& kept = lines.at(item, line).largest;
    if (largest > kept) Kokkos::atomic_fetch_max(&kept, largest);
  }
};

template <class Space>
void find_largest(const Space& space, const Lines& lines, Index items) {
  const Index spread = lines.matrix.column_stride == 1 ? 32 : 1;
  const Index stretches = ceil_div(lines.matrix.columns, spread * FindLargest::each);
  launch_range("ridgeline::matmul::find_largest", space, lines.count(items) * stretches * spread,
               FindLargest{lines, spread, stretches});
}

/// Scales and splits the squares of a relay. `IsRight`: lines are their columns, not their rows.
template <class Tile, bool IsRight>
struct SplitLines {
  Lines lines;
  Misfits* misfits;

  RIDGELINE_INLINE static Index place(Index row) { return IsRight ? Tile::right_row(row) : row; }

  RIDGELINE_INLINE void operator()(float (&square)[4][4], Index item, Index i, Index j) const {
    RIDGELINE_UNROLL
    for (int one = 0; one < 4; ++one) {
      Line& line = lines.at(item, lesser((IsRight ? j : i) + one, lines.matrix.rows - 1));
      const double scale = power_of_two(-line.exponent());
      bool fits = line.is_finite();
      float values[4];
      RIDGELINE_UNROLL
      for (int k = 0; k < 4; ++k) {
        const float value = IsRight ? square[k][one] : square[one][k];
        values[k] = static_cast<float>(value * scale);
        fits = fits && (value == 0 || values[k] * values[k] >= 0x1p-28F);
      }
      if (!fits) list(line);
      Tile::split(values);
      RIDGELINE_UNROLL
      for (int k = 0; k < 4; ++k) (IsRight ? square[k][one] : square[one][k]) = values[k];
    }
  }

  RIDGELINE_INLINE void list(Line& line) const {
    if (line.misfit != 0 || Kokkos::atomic_compare_exchange(&line.misfit, 0, 1) != 0) return;
    const int place = Kokkos::atomic_fetch_add(&misfits->count, 1);
    Kokkos::atomic_exchange(&line.misfit, place + 1);
    if (place < Misfits::most) misfits->lines[place] = static_cast<int>(&line - lines.all);
  }
};

/// Undoes the scaling of a sum, or takes a misfit line's from `exact`, which has a row for each.
struct Unscale {
  Lines left, right;
  const float* exact;
  Index pitch;

  RIDGELINE_INLINE float operator()(float sum, Index item, Index i, Index j) const {
    const Line row = left.at(item, i), column = right.at(item, j);
    if (row.misfit != 0) return exact[(row.misfit - 1) * pitch + j];
    if (column.misfit != 0) return exact[(column.misfit - 1) * pitch + i];
    return static_cast<float>(sum * power_of_two(row.exponent() + column.exponent()));
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
