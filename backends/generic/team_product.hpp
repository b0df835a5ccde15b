// A shape of matrix product on a GPU: a block of C, the tile that covers it, and the copies that
// bring its panels into shared memory.
#pragma once

#include <string>

#include "ridgeline/backends/common/strided.hpp"
#include "ridgeline/backends/cuda/product_tiles.hpp"

namespace ridgeline::cuda {

/// One thread's share of copying Rows x Columns rectangles, `Width` values at a time.
template <class T, int Rows, int Columns, int Pitch, int Threads, int Width>
class RectangleCopy {
 public:
  RIDGELINE_INLINE RectangleCopy(const StridedMatrix<const T>& matrix, int thread)
      : row_(thread / lanes),
        column_(thread % lanes * Width),
        row_stride_(matrix.row_stride),
        column_stride_(Width > 1 ? 1 : matrix.column_stride),
        source_(matrix.data + row_ * row_stride_ + column_ * column_stride_) {}

  /// Values outside the first `rows` and `columns` become zeros.
  RIDGELINE_INLINE void copy(T* panel, int rows, int columns) const {
    RIDGELINE_UNROLL
    for (int i = 0; i < Rows; i += rows_at_once) {
      RIDGELINE_UNROLL
      for (int j = 0; j < Columns; j += lanes * Width) {
        if (i + rows_at_once <= Rows || row_ + i < Rows) {
          copy_or_clear<Width>(panel + (row_ + i) * Pitch + column_ + j,
                               source_ + i * row_stride_ + j * column_stride_,
                               row_ + i < rows && column_ + j < columns);
        }
      }
    }
  }

  RIDGELINE_INLINE void skip_rows(int count) { source_ += count * row_stride_; }
  RIDGELINE_INLINE void skip_columns(int count) { source_ += count * column_stride_; }

 private:
  // Lanes along a row: as few as cover all rows at once, so that a thread's copies differ only by
  // constants, but at least 128 bytes' worth.
  static constexpr int lanes =
      lesser<int>(Columns / Width, greater<int>(Threads / Rows, 128 / (Width * sizeof(T))));
  static constexpr int rows_at_once = Threads / lanes;
  static_assert(Threads % lanes == 0 && Columns % (lanes * Width) == 0);

  int row_, column_;
  Index row_stride_, column_stride_;
  const T* source_;
};

/// `CostPercent` is the measured time of a multiply-add in this shape, against the fastest shape.
template <class WarpTile, int Rows, int Columns, int Depth, int Stages, int Teams, int CostPercent>
struct Product {
  using Scalar = typename WarpTile::Scalar;
  using Pack = ArrayPack<Scalar, 16 / sizeof(Scalar)>;

  static constexpr int warps_across = Columns / WarpTile::warp_columns;
  static constexpr int threads = 32 * warps_across * (Rows / WarpTile::warp_rows);
  static constexpr int teams_per_processor = Teams;
  static constexpr int stages = Stages;
  static constexpr int depth = Depth;
  static constexpr int tile_rows = Rows;
  static constexpr int tile_columns = Columns;
  static constexpr int block_rows = Rows;
  static constexpr int block_columns = Columns;
  static constexpr bool fixed_block = true;
  static constexpr double multiply_cost = CostPercent / 100.0;
  static constexpr double staging_cost = 0;

  static std::string name() {
    return std::to_string(Rows) + "x" + std::to_string(Columns) + "x" + std::to_string(Depth);
  }
  static std::string primitives() { return WarpTile::primitives; }

  static constexpr int left_pitch = Depth + WarpTile::left_padding(Depth);
  static constexpr int right_pitch = Columns + WarpTile::right_padding;
  RIDGELINE_INLINE static constexpr int left_size(int /*rows*/) { return Rows * left_pitch; }
  RIDGELINE_INLINE static constexpr int right_size(int /*columns*/) { return Depth * right_pitch; }
  static_assert(Stages * (Rows * left_pitch + Depth * right_pitch) * sizeof(Scalar) +
                        8 * (threads + 2) + 256 <=
                    48 * 1024,
                "Kokkos gives a team 48 KB of shared memory, and keeps 8 bytes a thread of it");

  template <bool Packed>
  class Stager {
   public:
    RIDGELINE_INLINE Stager(const StridedMatrix<const Scalar>& left,
                            const StridedMatrix<const Scalar>& right, int thread)
        : left_(left, thread),
          right_(right, thread),
          rows_(static_cast<int>(left.rows)),
          columns_(static_cast<int>(right.columns)) {}

    RIDGELINE_INLINE void copy(Scalar* left_panel, Scalar* right_panel, int steps) {
      left_.copy(left_panel, rows_, steps);
      right_.copy(right_panel, steps, columns_);
      commit_copies();
      left_.skip_columns(steps);
      right_.skip_rows(steps);
    }

   private:
    static constexpr int width = Packed ? Pack::width : 1;
    RectangleCopy<Scalar, Rows, Depth, left_pitch, threads, width> left_;
    RectangleCopy<Scalar, Depth, Columns, right_pitch, threads, width> right_;
    int rows_, columns_;
  };

  using Registers = typename WarpTile::template Registers<Depth, left_pitch, right_pitch>;
  struct Tile : Registers {
    RIDGELINE_INLINE Tile(int thread, int row, int column)
        : Registers(thread % 32, row + thread / 32 / warps_across * WarpTile::warp_rows,
                    column + thread / 32 % warps_across * WarpTile::warp_columns) {}
  };
};

}  // namespace ridgeline::cuda
