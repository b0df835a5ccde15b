// The register tile of a team of many threads, on plain multiply-adds.
//
// It runs one step behind its reads: multiply_add() leaves the panel's last step pending, to be
// done behind the next barrier while the first reads of the next panel are still under way.
#pragma once

#include "ridgeline/backends/contract.hpp"
#include "ridgeline/backends/generic/pack.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// Rows x Columns values a thread. A warp is a group of `Down` by `Across` threads, which need not
/// be the hardware's. A thread's rows and packs interleave with its neighbours', so that a warp
/// reads without bank conflicts.
template <class T, int Rows, int Columns, int Down = 4, int Across = 8>
struct ScalarTile {
  using Scalar = T;
  using Pack = WordPack<T>;
  static constexpr int warp_threads = Down * Across;
  static constexpr int warp_rows = Down * Rows;
  static constexpr int warp_columns = Across * Columns;
  static constexpr Units units = Units::vector;
  static constexpr int left_padding(int /*depth*/) { return 0; }
  static constexpr int right_padding = 0;
  static constexpr const char* primitives = "multiply-add";

  template <int Depth, int LeftPitch, int RightPitch>
  class Registers {
   public:
    RIDGELINE_INLINE Registers(int lane, int warp_row, int warp_column)
        : row_(warp_row + lane / Across), column_(warp_column + lane % Across * width) {}

    RIDGELINE_INLINE void multiply_add(const T* left_panel, const T* right_panel) {
      const T* left = left_panel + row_ * LeftPitch;
      const T* right = right_panel + column_;
      Pack run[Rows];
      RIDGELINE_UNROLL
      for (int k = 0; k < Depth; ++k) {
        Pack across[packs];
        RIDGELINE_UNROLL
        for (int j = 0; j < packs; ++j)
          across[j] = Pack::load(right + k * RightPitch + j * Across * width);
        if (k % width == 0) {
          RIDGELINE_UNROLL
          for (int i = 0; i < Rows; ++i) run[i] = Pack::load(left + Down * i * LeftPitch + k);
        }
        finish();
        RIDGELINE_UNROLL
        for (int i = 0; i < Rows; ++i) down_[i] = run[i][k % width];
        RIDGELINE_UNROLL
        for (int j = 0; j < packs; ++j) across_[j] = across[j];
      }
    }

    // Rows run to and fro, so that consecutive instructions always share an operand.
    RIDGELINE_INLINE void finish() {
      RIDGELINE_UNROLL
      for (int i = 0; i < Rows; ++i) {
        RIDGELINE_UNROLL
        for (int step = 0; step < Columns; ++step) {
          const int j = i % 2 == 0 ? step : Columns - 1 - step;
          sums_[i][j / width].lanes[j % width] += down_[i] * across_[j / width][j % width];
        }
      }
    }

    template <class Visit>
    RIDGELINE_INLINE void for_each(const Visit& visit) const {
      RIDGELINE_UNROLL
      for (int i = 0; i < Rows; ++i) {
        RIDGELINE_UNROLL
        for (int j = 0; j < packs; ++j)
          visit(row_ + Down * i, column_ + j * Across * width, sums_[i][j]);
      }
    }

   private:
    static constexpr int width = Pack::width;
    static constexpr int packs = Columns / width;
    int row_, column_;
    T down_[Rows] = {};
    Pack across_[packs] = {};
    Pack sums_[Rows][packs] = {};
  };
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
