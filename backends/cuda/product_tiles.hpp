// The register tile of a warp on tensor cores. Like ScalarTile, it runs one step behind its reads.
#pragma once

#include <type_traits>

#include "ridgeline/backends/contract.hpp"
#include "ridgeline/backends/cuda/instructions.hpp"

namespace ridgeline::cuda {
inline namespace RIDGELINE_ISA {

/// A warp's sums, as the tensor cores hold those of the transposed product.
template <class T, int Rows, int Columns>
class TensorSums {
 public:
  RIDGELINE_INLINE TensorSums(int lane, int warp_row, int warp_column)
      : warp_row_(warp_row),
        group_(lane / 4),
        pair_(lane % 4 * 2),
        column_(warp_column + lane / 4 * 2) {}

  template <class Visit>
  RIDGELINE_INLINE void for_each(const Visit& visit) const {
    RIDGELINE_UNROLL
    for (int i = 0; i < 2 * down; ++i) {
      RIDGELINE_UNROLL
      for (int j = 0; j < across; ++j) {
        const T(&sums)[4] = sums_[i / 2][j];
        visit(warp_row_ + i / 2 * 8 + pair_ + i % 2, column_ + 16 * j,
              ArrayPack<T, 2>{{sums[i % 2], sums[i % 2 + 2]}});
      }
    }
  }

 protected:
  static constexpr int down = Rows / 8;
  static constexpr int across = Columns / 16;

  int warp_row_, group_, pair_, column_;
  T sums_[down][across][4] = {};
};

/// Tensor cores on Rows x Columns values a warp: FP64 directly, FP32 as three TF32 products.
///
/// The instruction computes the transpose, with the right panel as its tall operand, and is fed
/// columns and steps in a permuted order. That way every operand is read as adjacent pairs.
template <class T, int Rows, int Columns>
struct TensorTile {
  using Scalar = T;
  using Pack = ArrayPack<T, 2>;
  static constexpr int warp_threads = 32;
  static constexpr int warp_rows = Rows;
  static constexpr int warp_columns = Columns;
  static constexpr Units units = Units::tensor;
  static constexpr int left_padding(int depth) { return depth % 16 == 0 ? 8 : 0; }
  static constexpr int right_padding = 16 / sizeof(T);
  static constexpr const char* primitives =
      std::is_same_v<T, double> ? "FP64 tensor cores" : "TF32 tensor cores, three products";

  template <int Depth, int LeftPitch, int RightPitch>
  class Registers : public TensorSums<T, Rows, Columns> {
    using Base = TensorSums<T, Rows, Columns>;
    using Base::across, Base::down, Base::sums_;

   public:
    RIDGELINE_INLINE Registers(int lane, int warp_row, int warp_column)
        : Base(lane, warp_row, warp_column) {}

    RIDGELINE_INLINE void multiply_add(const T* left_panel, const T* right_panel) {
      const T* left = left_panel + (this->warp_row_ + this->group_) * LeftPitch + this->pair_;
      const T* right = right_panel + this->pair_ * RightPitch + this->column_;
      RIDGELINE_UNROLL
      for (int k = 0; k < Depth; k += 8) {
        Operands next;
        RIDGELINE_UNROLL
        for (int j = 0; j < across; ++j) {
          const Pack even = Pack::load(right + k * RightPitch + 16 * j);
          const Pack odd = Pack::load(right + (k + 1) * RightPitch + 16 * j);
          next.tall[j][0] = even[0];
          next.tall[j][1] = even[1];
          next.tall[j][2] = odd[0];
          next.tall[j][3] = odd[1];
        }
        RIDGELINE_UNROLL
        for (int i = 0; i < down; ++i) {
          const Pack steps = Pack::load(left + 8 * i * LeftPitch + k);
          next.flat[i][0] = steps[0];
          next.flat[i][1] = steps[1];
        }
        finish();
        pending_ = next;
      }
    }

    RIDGELINE_INLINE void finish() {
      RIDGELINE_UNROLL
      for (int i = 0; i < down; ++i) {
        RIDGELINE_UNROLL
        for (int j = 0; j < across; ++j)
          accumulate(sums_[i][j], pending_.tall[j], pending_.flat[i]);
      }
    }

   private:
    struct Operands {
      T tall[across][4];
      T flat[down][2];
    };

    template <int Count>
    RIDGELINE_INLINE static void split(const T (&values)[Count], T (&high)[Count],
                                       T (&low)[Count]) {
      RIDGELINE_UNROLL
      for (int i = 0; i < Count; ++i) {
        high[i] = nearest_tf32(values[i]);
        low[i] = values[i] - high[i];
      }
    }

    // Tensor cores truncate as they add, which would bias a long FP32 sum; so each step starts from
    // zero and joins the running sum by an ordinary addition (Ootomo and Yokota, arXiv 2203.03341).
    RIDGELINE_INLINE static void accumulate(T (&sums)[4], const T (&tall)[4], const T (&flat)[2]) {
      if constexpr (std::is_same_v<T, double>) {
        tensor_multiply_add(sums, tall, flat);
      } else {
        T tall_high[4], tall_low[4], flat_high[2], flat_low[2];
        split(tall, tall_high, tall_low);
        split(flat, flat_high, flat_low);
        T step[4] = {};
        tensor_multiply_add(step, tall_low, flat_high);
        tensor_multiply_add(step, tall_high, flat_low);
        tensor_multiply_add(step, tall_high, flat_high);
        RIDGELINE_UNROLL
        for (int i = 0; i < 4; ++i) sums[i] += step[i];
      }
    }

    Operands pending_ = {};
  };
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::cuda
