// The register tile of f16x3: FP32 from three FP16 tensor-core products (Ootomo and Yokota, arXiv
// 2203.03341). With x = high + low / 2048,
//
//   A B = A_high B_high + (A_low B_high + A_high B_low) / 2048
//
// Operands come split already. Four values along k become four words of two halves each, the high
// parts first, so a split matrix is staged like any matrix of floats.
#pragma once

#include "ridgeline/backends/cuda/product_tiles.hpp"

namespace ridgeline::cuda {
inline namespace RIDGELINE_ISA {

template <int Rows, int Columns>
struct HalfTile {
  using Scalar = float;
  static constexpr int warp_threads = 32;
  static constexpr int warp_rows = Rows;
  static constexpr int warp_columns = Columns;
  static constexpr Units units = Units::tensor;
  static constexpr int left_padding(int depth) { return depth % 32 == 0 ? 16 : 0; }
  static constexpr int right_padding = 8;
  static constexpr const char* primitives = "FP16 tensor cores, three products";
  static constexpr float low_scale = 2048;

  RIDGELINE_INLINE static void split(float (&values)[4]) {
    float low[4];
    RIDGELINE_UNROLL
    for (int i = 0; i < 4; ++i) low[i] = (values[i] - nearest_half(values[i])) * low_scale;
    values[0] = two_halves(values[0], values[1]);
    values[1] = two_halves(values[2], values[3]);
    values[2] = two_halves(low[0], low[1]);
    values[3] = two_halves(low[2], low[3]);
  }

  /// Where the right operand keeps the word of step `k`, so that a warp reads without conflicts.
  RIDGELINE_INLINE static Index right_row(Index k) { return k / 16 * 16 + k % 4 * 4 + k / 4 % 4; }

  template <int Depth, int LeftPitch, int RightPitch>
  class Registers : public TensorSums<float, Rows, Columns> {
    using Base = TensorSums<float, Rows, Columns>;
    using Base::across, Base::down, Base::sums_;

   public:
    RIDGELINE_INLINE Registers(int lane, int warp_row, int warp_column)
        : Base(lane, warp_row, warp_column) {}

    RIDGELINE_INLINE void multiply_add(const float* left_panel, const float* right_panel) {
      const float* left =
          left_panel + (this->warp_row_ + this->group_) * LeftPitch + 2 * this->pair_;
      const float* right = right_panel + this->pair_ / 2 * RightPitch + this->column_;
      RIDGELINE_UNROLL
      for (int k = 0; k < Depth; k += 16) {
        float tall[across][2][4];
        RIDGELINE_UNROLL
        for (int j = 0; j < across; ++j) {
          RIDGELINE_UNROLL
          for (int word = 0; word < 4; ++word) {
            const auto pair =
                ArrayPack<float, 2>::load(right + (k + 4 * word) * RightPitch + 16 * j);
            tall[j][word / 2][word % 2 * 2] = pair[0];
            tall[j][word / 2][word % 2 * 2 + 1] = pair[1];
          }
        }
        RIDGELINE_UNROLL
        for (int i = 0; i < down; ++i) {
          const auto flat = ArrayPack<float, 4>::load(left + 8 * i * LeftPitch + k);
          RIDGELINE_UNROLL
          for (int j = 0; j < across; ++j)
            accumulate(sums_[i][j], small_[i][j], tall[j], {flat[0], flat[1]}, {flat[2], flat[3]});
        }
      }
    }

    RIDGELINE_INLINE void finish() {
      RIDGELINE_UNROLL
      for (int at = 0; at < down * across * 4; ++at)
        sums_[at / 4 / across][at / 4 % across][at % 4] +=
            small_[at / 4 / across][at / 4 % across][at % 4] / low_scale;
    }

   private:
    // Tensor cores truncate as they add, so each large product joins the sum by an ordinary
    // addition. In the small ones that bias is too slight to matter.
    RIDGELINE_INLINE static void accumulate(float (&sums)[4], float (&small)[4],
                                            const float (&tall)[2][4], const float (&flat_high)[2],
                                            const float (&flat_low)[2]) {
      float large[4] = {};
      half_multiply_add(small, tall[1], flat_high);
      half_multiply_add(large, tall[0], flat_high);
      half_multiply_add(small, tall[0], flat_low);
      RIDGELINE_UNROLL
      for (int i = 0; i < 4; ++i) sums[i] += large[i];
    }

    float small_[down][across][4] = {};
  };
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::cuda
