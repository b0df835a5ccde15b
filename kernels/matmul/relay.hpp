// Copies an operand of any layout into aligned rows, for a GPU that will read it many times over.
#pragma once

#include "ridgeline/backends/traits.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

inline constexpr int relay_side = 4;  // of the square that a thread copies
using RelayBounds = Kokkos::LaunchBounds<256, 4>;

/// What becomes of a square on its way, and the row of the copy that a row goes to.
struct AsItIs {
  template <class Square>
  RIDGELINE_INLINE void operator()(Square& /*values*/, Index /*item*/, Index /*i*/,
                                   Index /*j*/) const {}
  RIDGELINE_INLINE static Index place(Index row) { return row; }
};

/// What the target has past the source's edges becomes zero.
template <class Pack, class Convert>
struct Relay {
  using T = typename Pack::Scalar;
  static constexpr int squares = 16;  // along a side of a patch, which neighbouring threads share

  StridedMatrix<const T> source;
  StridedMatrix<T> target;
  Convert convert;
  unsigned down, across;  // patches

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const auto patch = static_cast<unsigned>(thread / (squares * squares));
    const auto square = static_cast<unsigned>(thread % (squares * squares));
    // Groups of 32 threads take 4 by 8 squares: whole sectors, whichever way the source lies.
    const Index item = patch / across / down;
    const Index i =
        (Index{patch / across % down} * squares + square / 64 * 4 + square / 8 % 4) * relay_side;
    const Index j =
        (Index{patch % across} * squares + square / 32 % 2 * 8 + square % 8) * relay_side;
    if (i >= target.rows || j >= target.columns) return;

    const StridedMatrix<const T> from = source.item(item);
    T values[relay_side][relay_side];
    RIDGELINE_UNROLL
    for (int at = 0; at < relay_side * relay_side; ++at) {
      const Index row = i + at / relay_side, column = j + at % relay_side;
      const T value = *from.at(lesser(row, from.rows - 1), lesser(column, from.columns - 1));
      values[at / relay_side][at % relay_side] =
          row < from.rows && column < from.columns ? value : 0;
    }
    convert(values, item, i, j);
    RIDGELINE_UNROLL
    for (int at = 0; at < relay_side * relay_side; at += Pack::width) {
      const int row = at / relay_side, column = at % relay_side;
      Pack pack;
      RIDGELINE_UNROLL
      for (int lane = 0; lane < Pack::width; ++lane) pack.set(lane, values[row][column + lane]);
      if (i + row < target.rows)
        pack.store(target.item(item).at(convert.place(i + row), j + column));
    }
  }
};

/// The layout of a copy of `source` in `memory`, with `rows` rows of at least `columns` values.
template <class T>
StridedMatrix<T> relaid(const StridedMatrix<const T>& source, T* memory, Index rows,
                        Index columns) {
  const auto pitch = round_up<Index>(columns, relay_side);
  return {memory, rows, pitch, pitch, 1, source.item_stride == 0 ? 0 : rows * pitch};
}

template <class T>
StridedMatrix<T> relaid(const StridedMatrix<const T>& source, T* memory = nullptr) {
  return relaid(source, memory, source.rows, source.columns);
}

template <class Space, class T, class Convert = AsItIs>
void relay(const Space& space, const StridedMatrix<const T>& source, const StridedMatrix<T>& target,
           Index items, const Convert& convert = {}) {
  using Kernel = Relay<WordPack<T>, Convert>;
  constexpr Index side = Kernel::squares * relay_side;
  const Index down = ceil_div(target.rows, side), across = ceil_div(target.columns, side);
  const Index patches = league_size(down * across * (source.item_stride == 0 ? 1 : items));
  launch_range<RelayBounds>(
      "ridgeline::matmul::relay", space, patches * Kernel::squares * Kernel::squares,
      Kernel{source, target, convert, static_cast<unsigned>(down), static_cast<unsigned>(across)});
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
