// A shape of matrix product for a team of many threads, as on a GPU: a block of C, the register
// tiles that cover it, and the copies that bring its panels into scratch.
#pragma once

#include <string>

#include "ridgeline/backends/common/strided.hpp"
#include "ridgeline/backends/generic/scalar_tile.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// Copies by plain loads, which wait in registers while the panel before theirs is multiplied.
struct RegisterCopies {
  static constexpr int most_stages = 2;

  template <class T, int Width>
  struct Piece {
    using Pack = ArrayPack<T, Width>;
    Pack loaded;

    RIDGELINE_INLINE void start(T* /*target*/, const T* source, bool wanted) {
      loaded = wanted ? Pack::load(source) : Pack::all(0);
    }
    RIDGELINE_INLINE void land(T* target) const { loaded.store(target); }
  };

  RIDGELINE_INLINE static void commit() {}
  template <int Pending>
  RIDGELINE_INLINE static void await() {}
};

/// One thread's share of copying Rows x Columns rectangles, `Width` values at a time.
template <class Copies, class T, int Rows, int Columns, int Pitch, int Threads, int Width>
class RectangleCopy {
 public:
  RIDGELINE_INLINE RectangleCopy(const StridedMatrix<const T>& matrix, int thread)
      : row_(goes_down(matrix) ? thread % rows_at_once : thread / lanes),
        column_(goes_down(matrix) ? thread / rows_at_once : thread % lanes * Width),
        row_stride_(matrix.row_stride),
        column_stride_(Width > 1 ? 1 : matrix.column_stride),
        source_(matrix.data + row_ * row_stride_ + column_ * column_stride_) {}

  /// Values outside the first `rows` and `columns` become zeros.
  RIDGELINE_INLINE void start(T* panel, int rows, int columns) {
    panel_ = panel;
    for_each_piece([&](Piece& piece, T* target, int i, int j) {
      piece.start(target, source_ + i * row_stride_ + j * column_stride_,
                  row_ + i < rows && column_ + j < columns);
    });
  }

  RIDGELINE_INLINE void land() {
    for_each_piece([](Piece& piece, T* target, int /*i*/, int /*j*/) { piece.land(target); });
  }

  RIDGELINE_INLINE void skip_rows(int count) { source_ += count * row_stride_; }
  RIDGELINE_INLINE void skip_columns(int count) { source_ += count * column_stride_; }

 private:
  // Lanes along a row: as few as cover all rows at once, so that a thread's copies differ only by
  // constants, but at least 128 bytes' worth, or for single values as many as leave a
  // patch that suits either layout.
  static constexpr int lanes = lesser<int>(lesser(Threads, Columns / Width),
                                           greater<int>(Threads / Rows, (Width > 1      ? 128
                                                                         : Threads > 32 ? 64
                                                                                        : 32) /
                                                                            (Width * sizeof(T))));
  static constexpr int rows_at_once = Threads / lanes;
  static_assert(Threads % lanes == 0 && Columns % (lanes * Width) == 0);

  /// Whether neighbouring threads should take neighbouring rows, as those lie together in memory.
  RIDGELINE_INLINE static bool goes_down(const StridedMatrix<const T>& matrix) {
    return Width == 1 && matrix.row_stride < matrix.column_stride;
  }

  using Piece = typename Copies::template Piece<T, Width>;

  template <class Visit>
  RIDGELINE_INLINE void for_each_piece(const Visit& visit) {
    RIDGELINE_UNROLL
    for (int i = 0; i < Rows; i += rows_at_once) {
      RIDGELINE_UNROLL
      for (int j = 0; j < Columns; j += lanes * Width) {
        if (i + rows_at_once > Rows && row_ + i >= Rows) continue;
        visit(pieces_[i / rows_at_once][j / (lanes * Width)],
              panel_ + (row_ + i) * Pitch + column_ + j, i, j);
      }
    }
  }

  int row_, column_;
  Index row_stride_, column_stride_;
  const T* source_;
  T* panel_ = nullptr;
  Piece pieces_[ceil_div(Rows, rows_at_once)][Columns / (lanes * Width)] = {};
};

/// `CostPercent` is the measured time of a multiply-add in this shape, against the fastest shape.
template <class Copies, class WarpTile, int Rows, int Columns, int Depth, int Stages, int Teams,
          int CostPercent>
struct TeamProduct {
  static_assert(Stages >= 2 && Stages <= Copies::most_stages);
  using Warp = WarpTile;
  using Scalar = typename WarpTile::Scalar;
  using Pack = WordPack<Scalar>;

  static constexpr int warp = WarpTile::warp_threads;
  static constexpr int warps_across = Columns / WarpTile::warp_columns;
  static constexpr int threads = warp * warps_across * (Rows / WarpTile::warp_rows);
  static constexpr int teams_per_processor = Teams;
  static constexpr int stages = Stages;
  static constexpr int depth = Depth;
  static constexpr int tile_rows = Rows;
  static constexpr int tile_columns = Columns;
  static constexpr int block_rows = Rows;
  static constexpr int block_columns = Columns;
  static constexpr Sums sums = Sums::resident;
  static constexpr bool stages_any_layout = false;
  static constexpr Units units = WarpTile::units;
  static constexpr double multiply_cost = CostPercent / 100.0;
  static constexpr double staging_cost = 0;

  RIDGELINE_COLD static std::string name() {
    return std::to_string(Rows) + "x" + std::to_string(Columns) + "x" + std::to_string(Depth);
  }
  static std::string primitives() { return WarpTile::primitives; }

  static constexpr int left_pitch = Depth + WarpTile::left_padding(Depth);
  static constexpr int right_pitch = Columns + WarpTile::right_padding;
  RIDGELINE_INLINE static constexpr int left_size(int /*rows*/) { return Rows * left_pitch; }
  RIDGELINE_INLINE static constexpr int right_size(int /*columns*/) { return Depth * right_pitch; }
  static_assert(fits_team_scratch(Stages * (Rows * left_pitch + Depth * right_pitch) *
                                      sizeof(Scalar),
                                  threads));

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
      left_.start(left_panel, rows_, steps);
      right_.start(right_panel, steps, columns_);
      Copies::commit();
      left_.skip_columns(Depth);
      right_.skip_rows(Depth);
    }

    template <int Pending>
    RIDGELINE_INLINE void await() {
      left_.land();
      right_.land();
      Copies::template await<Pending>();
    }

   private:
    static constexpr int width = Packed ? Pack::width : 1;
    RectangleCopy<Copies, Scalar, Rows, Depth, left_pitch, threads, width> left_;
    RectangleCopy<Copies, Scalar, Depth, Columns, right_pitch, threads, width> right_;
    int rows_, columns_;
  };

  using Registers = typename WarpTile::template Registers<Depth, left_pitch, right_pitch>;
  struct Tile : Registers {
    RIDGELINE_INLINE Tile(int thread, int row, int column)
        : Registers(thread % warp, row + thread / warp / warps_across * WarpTile::warp_rows,
                    column + thread / warp % warps_across * WarpTile::warp_columns) {}
  };
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
