// The two ways in which a team keeps the sums of its block of C, behind one interface: add() takes
// each panel in turn, and finish() follows the last. A shape says which one it is built for.
#pragma once

#include "ridgeline/backends/common/strided.hpp"
#include "ridgeline/backends/contract.hpp"
#include "ridgeline/kernels/matmul/blend.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// The threads' tiles cover the block, and stay in registers until the sum is whole.
template <class Shape, class Blend>
class ResidentTile {
  using T = typename Shape::Scalar;

 public:
  RIDGELINE_INLINE ResidentTile(int thread, bool packed) : packed_(packed), tile_(thread, 0, 0) {}

  RIDGELINE_INLINE void add(const T* left, const T* right, int /*steps*/,
                            const StridedMatrix<T>& /*c*/, const Blend& /*blend*/,
                            bool /*is_last*/) {
    tile_.multiply_add(left, right);
  }

  RIDGELINE_INLINE void finish(const StridedMatrix<T>& c, const Blend& blend) {
    tile_.finish();
    const auto rows = static_cast<int>(c.rows);
    const auto columns = static_cast<int>(c.columns);
    const auto write_packs = [&](const Blend& how) RIDGELINE_INLINE_LAMBDA {
      tile_.for_each([&](int i, int j, auto sums) {
        if (i < rows && j < columns) how(c.data + i * c.row_stride + j, sums, i, j);
      });
    };
    if (packed_) return blend.beta == 0 ? write_packs(blend.overwriting()) : write_packs(blend);
    tile_.for_each([&](int i, int j, auto sums) {
      RIDGELINE_UNROLL
      for (int lane = 0; lane < decltype(sums)::width; ++lane) {
        if (i < rows && j + lane < columns) blend(*c.at(i, j + lane), sums[lane], i, j + lane);
      }
    });
  }

 private:
  bool packed_;  // C can be read and written a pack at a time
  typename Shape::Tile tile_;
};

/// The block has more tiles than the registers hold, so each panel sweeps them all, and each tile
/// is added to C at once. Its lines of C are asked for while it is being computed.
template <class Shape, class Blend>
class SweptTiles {
  using T = typename Shape::Scalar;
  using Tile = typename Shape::Tile;

 public:
  RIDGELINE_INLINE SweptTiles(int thread, bool packed) : thread_(thread), packed_(packed) {}

  RIDGELINE_INLINE void add(const T* left, const T* right, int steps, const StridedMatrix<T>& c,
                            Blend blend, bool is_last) {
    if (begun_) blend.beta = 1;
    blend.is_final = blend.is_final && is_last;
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

  RIDGELINE_INLINE void finish(const StridedMatrix<T>& /*c*/, const Blend& /*blend*/) {}

 private:
  /// A tile that the edge cuts goes through memory, which keeps the checks out of the unrolled
  /// code.
  RIDGELINE_INLINE void write(const Tile& tile, int top, int left, const StridedMatrix<T>& c,
                              const Blend& blend) const {
    const StridedMatrix<T> part = c.part(top, left, Shape::tile_rows, Shape::tile_columns);
    if (packed_ && part.rows == Shape::tile_rows && part.columns == Shape::tile_columns &&
        (Blend::is_linear || !blend.is_final)) {
      const detail::Blend<T> linear{blend.alpha, blend.beta};
      tile.for_each(
          [&](int i, int j, auto sums) { linear(c.data + i * c.row_stride + j, sums, i, j); });
      return;
    }
    T values[Shape::tile_rows][Shape::tile_columns];
    tile.for_each([&](int i, int j, auto sums) { sums.store(&values[i - top][j - left]); });
    blend_values(values[0], Shape::tile_columns, part, blend.at(0, top, left));
  }

  int thread_;
  bool packed_;
  bool begun_ = false;
};

template <class Shape, class Blend>
using Accumulator = std::conditional_t<Shape::sums == Sums::resident, ResidentTile<Shape, Blend>,
                                       SweptTiles<Shape, Blend>>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
