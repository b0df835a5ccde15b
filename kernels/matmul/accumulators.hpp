// The two ways in which a team keeps the sums of its block of C, behind one interface: add() takes
// each panel in turn, and finish() follows the last. A shape says which one it is built for.
// `Packed` says that C can be read and written a pack at a time.
#pragma once

#include "ridgeline/backends/common/strided.hpp"
#include "ridgeline/backends/contract.hpp"
#include "ridgeline/kernels/matmul/blend.hpp"

namespace ridgeline::detail {

/// The threads' tiles cover the block, and stay in registers until the sum is whole.
template <class Shape, bool Packed>
class ResidentTile {
  using T = typename Shape::Scalar;

 public:
  RIDGELINE_INLINE explicit ResidentTile(int thread) : tile_(thread, 0, 0) {}

  RIDGELINE_INLINE void add(const T* left, const T* right, int /*steps*/,
                            const StridedMatrix<T>& /*c*/, Blend<T> /*blend*/) {
    tile_.multiply_add(left, right);
  }

  RIDGELINE_INLINE void finish(const StridedMatrix<T>& c, Blend<T> blend) {
    tile_.finish();
    const auto rows = static_cast<int>(c.rows);
    const auto columns = static_cast<int>(c.columns);
    tile_.for_each([&](int i, int j, auto sums) {
      if (i >= rows || j >= columns) return;
      if constexpr (Packed) {
        blend(c.data + i * c.row_stride + j, sums);
      } else {
        RIDGELINE_UNROLL
        for (int lane = 0; lane < decltype(sums)::width; ++lane) {
          if (j + lane < columns) blend(*c.at(i, j + lane), sums[lane]);
        }
      }
    });
  }

 private:
  typename Shape::Tile tile_;
};

/// The block has more tiles than the registers hold, so each panel sweeps them all, and each tile
/// is added to C at once. Its lines of C are asked for while it is being computed.
template <class Shape, bool Packed>
class SweptTiles {
  using T = typename Shape::Scalar;
  using Tile = typename Shape::Tile;

 public:
  RIDGELINE_INLINE explicit SweptTiles(int thread) : thread_(thread) {}

  RIDGELINE_INLINE void add(const T* left, const T* right, int steps, const StridedMatrix<T>& c,
                            Blend<T> blend) {
    if (begun_) blend.beta = 1;
    begun_ = true;
    constexpr int sweep_columns = Shape::sweep_tiles * Shape::tile_columns;
    const auto rows = static_cast<int>(c.rows);
    const auto columns = static_cast<int>(c.columns);
    for (int first = 0; first < columns; first += sweep_columns) {
      const int last = lesser(first + sweep_columns, columns);
      for (int i = 0; i < rows; i += Shape::tile_rows) {
        for (int j = first; j < last; j += Shape::tile_columns) {
          Tile tile(thread_, i, j);
          const int width = lesser(int{Shape::tile_columns}, columns - j);
          tile.multiply_add(left, right, steps, [&](int row) {
            const T* const target = c.at(lesser(row, rows - 1), j);
            RIDGELINE_UNROLL
            for (int at = 0; at < Shape::tile_columns + Shape::line; at += Shape::line) {
              Shape::Pack::prefetch(target + lesser(at, width - 1) * c.column_stride);
            }
          });
          tile.finish();
          write(tile, i, j, c, blend);
        }
      }
    }
  }

  RIDGELINE_INLINE void finish(const StridedMatrix<T>& /*c*/, Blend<T> /*blend*/) {}

 private:
  /// A tile that the edge cuts goes through memory, which keeps the checks out of the unrolled
  /// code.
  RIDGELINE_INLINE static void write(const Tile& tile, int top, int left, const StridedMatrix<T>& c,
                                     Blend<T> blend) {
    const auto rows = static_cast<int>(lesser<Index>(Shape::tile_rows, c.rows - top));
    const auto columns = static_cast<int>(lesser<Index>(Shape::tile_columns, c.columns - left));
    if (Packed && rows == Shape::tile_rows && columns == Shape::tile_columns) {
      tile.for_each([&](int i, int j, auto sums) { blend(c.data + i * c.row_stride + j, sums); });
      return;
    }
    T values[Shape::tile_rows][Shape::tile_columns];
    tile.for_each([&](int i, int j, auto sums) { sums.store(&values[i - top][j - left]); });
    write_values(values[0], {c.at(top, left), rows, columns, c.row_stride, c.column_stride}, blend);
  }

  RIDGELINE_OUT_OF_LINE static void write_values(const T* values, const StridedMatrix<T> c,
                                                 Blend<T> blend) {
    for (Index i = 0; i < c.rows; ++i, values += Shape::tile_columns) {
      T* const target = c.at(i, 0);
      for (Index j = 0; j < c.columns; ++j)
        blend(target[j * (Packed ? 1 : c.column_stride)], values[j]);
    }
  }

  int thread_;
  bool begun_ = false;
};

template <class Shape, bool Packed>
using Accumulator = std::conditional_t<Shape::sums == Sums::resident, ResidentTile<Shape, Packed>,
                                       SweptTiles<Shape, Packed>>;

}  // namespace ridgeline::detail
