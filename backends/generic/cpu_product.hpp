// A shape of matrix product for a team of one thread, as on a CPU: a register tile, and the packing
// that feeds it. Scratch holds the panels of a block, which the thread sweeps tile by tile.
#pragma once

#include <string>

#include "ridgeline/backends/common/copy_by_rows.hpp"
#include "ridgeline/backends/common/strided.hpp"
#include "ridgeline/backends/contract.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// TileRows rows of TilePacks vectors in registers. One row of tiles keeps its part of the left
/// panel in L1 while `Sweep` columns of the right panel stream from L2, asked for `Ahead` steps
/// early.
template <class PackType, int TileRows, int TilePacks, int Depth, int Sweep, int Ahead>
struct CpuProduct {
  using Pack = PackType;
  using Scalar = typename Pack::Scalar;
  using T = Scalar;

  static constexpr int threads = 1;
  static constexpr int teams_per_processor = 1;
  static constexpr int stages = 1;
  static constexpr int depth = Depth;
  static constexpr int tile_rows = TileRows;
  static constexpr int tile_columns = TilePacks * Pack::width;
  static constexpr int sweep_tiles = Sweep / tile_columns;
  static constexpr int block_rows = round_up(2048, tile_rows);
  static constexpr int block_columns = round_up(2048, tile_columns);
  static constexpr Sums sums = Sums::swept;
  static constexpr bool stages_any_layout = true;
  static constexpr Units units = Units::vector;

  // Costs in units of one multiply-add at the full rate: a tile's own, and packing one element.
  static constexpr double multiply_cost = 1.0 + 0.5 / TileRows;
  static constexpr double staging_cost = 24;

  RIDGELINE_COLD static std::string name() {
    return std::to_string(tile_rows) + "x" + std::to_string(tile_columns) + "x" +
           std::to_string(Depth);
  }
  static std::string primitives() { return Pack::primitives(); }

  // The left panel keeps its rows, a cache line apart from a power of two. The right panel is cut
  // into strips as wide as a tile.
  static constexpr int line = 64 / static_cast<int>(sizeof(T));
  static constexpr int left_pitch = Depth + line;
  RIDGELINE_INLINE static constexpr int left_size(int rows) {
    return round_up(rows, tile_rows) * left_pitch;
  }
  RIDGELINE_INLINE static constexpr int right_size(int columns) {
    return round_up(columns, tile_columns) * Depth + Ahead * tile_columns;
  }

  /// Packs successive panels of one block's operands. Its tiles' rows and columns past the edge
  /// hold harmless values.
  template <bool Packed>
  class Stager {
   public:
    RIDGELINE_INLINE Stager(const StridedMatrix<const T>& left, const StridedMatrix<const T>& right,
                            int /*thread*/)
        : left_(left), right_(right) {}

    RIDGELINE_OUT_OF_LINE void copy(T* left_panel, T* right_panel, int steps) {
      copy_left(left_panel, steps);
      copy_right(right_panel, steps);
      left_.data += steps * left_.column_stride;
      right_.data += steps * right_.row_stride;
    }

    template <int Pending>
    RIDGELINE_INLINE void await() {}

   private:
    RIDGELINE_INLINE void copy_left(T* panel, int steps) const {
      const int rows = static_cast<int>(left_.rows);
      copy_by_rows<Pack>(left_.part(0, 0, rows, steps), panel, left_pitch);
      for (int row = rows; row < round_up(rows, tile_rows); ++row) {
        for (int k = 0; k < steps; ++k) panel[row * left_pitch + k] = 0;
      }
    }

    // Eight rows at a time: long runs for the reads, and several lines in a row for the writes.
    RIDGELINE_INLINE void copy_right(T* panel, int steps) const {
      constexpr int group = 8;
      const int columns = static_cast<int>(right_.columns);
      const int whole = right_.column_stride == 1 ? columns / tile_columns * tile_columns : 0;
      for (int first = 0; first < steps; first += group) {
        const int last = lesser(first + group, steps);
        const Index ahead = lesser(group, steps - last) * right_.row_stride;
        for (int column = 0; column < whole; column += tile_columns) {
          for (int k = first; k < last; ++k) {
            const T* source = right_.data + k * right_.row_stride + column;
            T* target = panel + column * Depth + k * tile_columns;
            RIDGELINE_UNROLL
            for (int j = 0; j < tile_columns; j += Pack::width) {
              if (j % line == 0) Pack::prefetch(source + ahead + j);
              Pack::load(source + j).store(target + j);
            }
          }
        }
      }
      for (int column = whole; column < columns; column += tile_columns) {
        T* const strip = panel + column * Depth;
        if (column + tile_columns > columns) {
          for (int at = 0; at < steps * tile_columns; at += Pack::width)
            Pack::all(0).store(strip + at);
        }
        copy_by_rows<Pack>(right_.part(0, column, steps, tile_columns), strip, tile_columns);
      }
    }

    StridedMatrix<const T> left_, right_;
  };

  class Tile {
   public:
    RIDGELINE_INLINE Tile(int /*thread*/, int row, int column) : row_(row), column_(column) {
      RIDGELINE_UNROLL
      for (int i = 0; i < TileRows; ++i) {
        RIDGELINE_UNROLL
        for (int j = 0; j < TilePacks; ++j) sums_[i][j] = Pack::all(0);
      }
    }

    /// Calls `meanwhile(row)` for one of the tile's rows every few steps.
    template <class Meanwhile>
    RIDGELINE_INLINE void multiply_add(const T* left_panel, const T* right_panel, int steps,
                                       const Meanwhile& meanwhile) {
      const T* left = left_panel + row_ * left_pitch;
      const T* right = right_panel + column_ * Depth;
      // Between them, the tiles of a row ask for the left panel's rows that the next one needs.
      const int below = (TileRows + column_ / tile_columns % TileRows) * left_pitch;
      int k = 0;
      for (; k + 4 <= steps; k += 4, left += 4, right += 4 * tile_columns) {
        if (k % 16 == 0 && k < 16 * TileRows) meanwhile(row_ + k / 16);
        Pack::prefetch(left + below);
        RIDGELINE_UNROLL
        for (int next = 0; next < 4; ++next) step(left + next, right + next * tile_columns);
      }
      for (; k < steps; ++k, ++left, right += tile_columns) step(left, right);
    }

    RIDGELINE_INLINE void finish() {}

    /// Calls `visit(row, column, pack)` for all of the tile, in the block's coordinates.
    template <class Visit>
    RIDGELINE_INLINE void for_each(const Visit& visit) const {
      RIDGELINE_UNROLL
      for (int i = 0; i < TileRows; ++i) {
        RIDGELINE_UNROLL
        for (int j = 0; j < TilePacks; ++j) visit(row_ + i, column_ + j * Pack::width, sums_[i][j]);
      }
    }

   private:
    RIDGELINE_INLINE void step(const T* left, const T* right) {
      Pack across[TilePacks];
      RIDGELINE_UNROLL
      for (int j = 0; j < TilePacks; ++j) {
        across[j] = Pack::load(right + j * Pack::width);
        if (Ahead > 0 && j * Pack::width % line == 0)
          Pack::prefetch_near(right + Ahead * tile_columns + j * Pack::width);
      }
      RIDGELINE_UNROLL
      for (int i = 0; i < TileRows; ++i) {
        const Pack factor = Pack::all(left[i * left_pitch]);
        RIDGELINE_UNROLL
        for (int j = 0; j < TilePacks; ++j) sums_[i][j].add_product(factor, across[j]);
      }
    }

    int row_, column_;
    Pack sums_[TileRows][TilePacks];
  };
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
