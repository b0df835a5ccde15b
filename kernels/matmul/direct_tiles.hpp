// The register tiles of a lone thread's direct product, in every size up to the shape's, so that an
// edge wastes nothing. Each sweep sets out = alpha a b + beta out, where out has contiguous rows.
#pragma once

#include "ridgeline/kernels/matmul/blend.hpp"
#include "ridgeline/kernels/matmul/product.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class T>
struct Sweep {
  Product<T> panel;
  T alpha, beta;
  Index ahead;  ///< From a value of b to one that memory should start on; or 0.
};

/// Packs lie along the rows of b, which are contiguous. The last pack has `tail` lanes.
template <class Pack, int Rows, int Packs, class T>
RIDGELINE_OUT_OF_LINE void row_tile(const Sweep<T>& sweep, Index top, Index left, int tail) {
  constexpr int width = Pack::width;
  const auto& [a, b, out, items] = sweep.panel;
  const Index down = a.row_stride, along = a.column_stride, pitch = b.row_stride;
  const Index ahead = top == 0 ? sweep.ahead : 0;
  const T* factors = a.data + top * down;
  const T* row = b.data + left;
  Pack sums[Rows][Packs];
  RIDGELINE_UNROLL
  for (int i = 0; i < Rows; ++i) {
    RIDGELINE_UNROLL
    for (int j = 0; j < Packs; ++j) sums[i][j] = Pack::all(0);
  }
  for (Index steps = a.columns; steps > 0; --steps, factors += along, row += pitch) {
    Pack across[Packs];
    RIDGELINE_UNROLL
    for (int j = 0; j < Packs; ++j) {
      across[j] =
          j + 1 < Packs ? Pack::load(row + j * width) : Pack::load_first(row + j * width, tail);
      if (j * sizeof(Pack) % 64 == 0 && ahead != 0) Pack::prefetch(row + ahead + j * width);
    }
    RIDGELINE_UNROLL
    for (int i = 0; i < Rows; ++i) {
      const Pack factor = Pack::all(factors[i * down]);
      RIDGELINE_UNROLL
      for (int j = 0; j < Packs; ++j) sums[i][j].add_product(factor, across[j]);
    }
  }
  const T alpha = sweep.alpha, beta = sweep.beta;
  const Index out_pitch = out.row_stride;
  T* target = out.data + top * out_pitch + left;
  RIDGELINE_UNROLL
  for (int i = 0; i < Rows; ++i, target += out_pitch) {
    RIDGELINE_UNROLL
    for (int j = 0; j + 1 < Packs; ++j) Blend<T>{alpha, beta}(target + j * width, sums[i][j], i, j);
    Blend<T>{alpha, beta}.first(target + (Packs - 1) * width, sums[i][Packs - 1], tail);
  }
}

/// One row of tiles, from column `left` on.
template <class Pack, int Rows, int Packs, class T>
RIDGELINE_INLINE void row_of_tiles(const Sweep<T>& sweep, Index top, Index left) {
  constexpr int width = Pack::width;
  const Index columns = sweep.panel.c.columns;
  for (; columns - left > (Packs - 1) * width; left += Packs * width) {
    row_tile<Pack, Rows, Packs>(
        sweep, top, left,
        static_cast<int>(lesser<Index>(width, columns - left - (Packs - 1) * width)));
  }
  if constexpr (Packs > 1) row_of_tiles<Pack, Rows, Packs - 1>(sweep, top, left);
}

template <class Pack, int Rows, int Packs, class T>
RIDGELINE_INLINE void sweep_rows(const Sweep<T>& sweep, Index top = 0) {
  const Index rows = sweep.panel.c.rows;
  // Two tiles of four rows keep the arithmetic busier than one of six and one of two.
  for (; rows - top >= Rows && !(Rows == 6 && rows - top == 8); top += Rows)
    row_of_tiles<Pack, Rows, Packs>(sweep, top, 0);
  if constexpr (Rows > 1) sweep_rows<Pack, greater(Rows - 2, 1), Packs>(sweep, top);
}

/// Packs lie along k, which is contiguous in both a and b. Columns past the edge repeat the last.
template <class Pack, int Rows, int Columns, class T>
RIDGELINE_OUT_OF_LINE void dot_tile(const Sweep<T>& sweep, Index top, Index left) {
  const auto& [a, b, out, items] = sweep.panel;
  const T* rows[Rows];
  const T* columns[Columns];
  Pack sums[Rows][Columns];
  RIDGELINE_UNROLL
  for (int at = 0; at < Rows * Columns; ++at) {
    rows[at / Columns] = a.at(top + at / Columns, 0);
    columns[at % Columns] = b.at(0, lesser(left + at % Columns, b.columns - 1));
    sums[at / Columns][at % Columns] = Pack::all(0);
  }
  const Index ahead = top == 0 ? sweep.ahead : 0;
  const auto step = [&](Index k, const auto& load) RIDGELINE_INLINE_LAMBDA {
    Pack factors[Rows];
    RIDGELINE_UNROLL
    for (int i = 0; i < Rows; ++i) factors[i] = load(rows[i] + k);
    RIDGELINE_UNROLL
    for (int j = 0; j < Columns; ++j) {
      const Pack values = load(columns[j] + k);
      if (ahead != 0) Pack::prefetch(columns[j] + k + ahead);
      RIDGELINE_UNROLL
      for (int i = 0; i < Rows; ++i) sums[i][j].add_product(factors[i], values);
    }
  };
  const Index whole = a.columns / Pack::width * Pack::width;
  const auto tail = static_cast<int>(a.columns - whole);
  for (Index k = 0; k < whole; k += Pack::width)
    step(k, [](const T* at) { return Pack::load(at); });
  if (tail > 0) step(whole, [tail](const T* at) { return Pack::load_first(at, tail); });
  const Blend<T> blend{sweep.alpha, sweep.beta};
  RIDGELINE_UNROLL
  for (int at = 0; at < Rows * Columns; ++at) {
    const int i = at / Columns, j = at % Columns;
    if (left + j < b.columns) blend(*out.at(top + i, left + j), sums[i][j].total(), i, j);
  }
}

/// A lone sum has nothing to hide the latency of its additions behind, and so is cut in four.
template <class Pack, class T>
RIDGELINE_OUT_OF_LINE void long_dot(const Sweep<T>& sweep, Index column) {
  constexpr Index width = Pack::width;
  const T* const left = sweep.panel.a.data;
  const T* const right = sweep.panel.b.at(0, column);
  const Index depth = sweep.panel.a.columns;
  Pack sums[4] = {Pack::all(0), Pack::all(0), Pack::all(0), Pack::all(0)};
  Index k = 0;
  for (; k + 4 * width <= depth; k += 4 * width) {
    RIDGELINE_UNROLL
    for (int part = 0; part < 4; ++part)
      sums[part].add_product(Pack::load(left + k + part * width),
                             Pack::load(right + k + part * width));
  }
  for (; k < depth; k += width) {
    const auto count = static_cast<int>(lesser(width, depth - k));
    sums[0].add_product(Pack::load_first(left + k, count), Pack::load_first(right + k, count));
  }
  Blend<T>{sweep.alpha, sweep.beta}(*sweep.panel.c.at(0, column),
                                    ((sums[0] + sums[1]) + (sums[2] + sums[3])).total(), 0, 0);
}

/// `Rows` is 2 or 4.
template <class Pack, int Rows, class T>
RIDGELINE_INLINE void sweep_dots(const Sweep<T>& sweep) {
  constexpr int columns = 4;
  const StridedMatrix<T>& out = sweep.panel.c;
  for (Index left = 0; left < out.columns; left += columns) {
    if (out.rows == 1 && left + 1 == out.columns) return long_dot<Pack>(sweep, left);
    Index top = 0;
    for (; top + Rows <= out.rows; top += Rows) dot_tile<Pack, Rows, columns>(sweep, top, left);
    for (; top + 2 <= out.rows; top += 2) dot_tile<Pack, 2, columns>(sweep, top, left);
    if (top < out.rows) dot_tile<Pack, 1, columns>(sweep, top, left);
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
