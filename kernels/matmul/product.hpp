// The operands of a stack of products, and the plan by which teams share them.
#pragma once

#include "ridgeline/backends/common/strided.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// An axis of one value has a stride of 1, so that it counts as contiguous.
template <class T>
struct Product {
  StridedMatrix<const T> a, b;
  StridedMatrix<T> c;
  Index items = 1;

  /// The same sums, as the product of the transposes.
  Product transposed() const { return {b.transposed(), a.transposed(), c.transposed(), items}; }

  /// How many values the operands hold, which scratch memory never outgrows.
  Index size() const { return a.size(items) + b.size(items) + c.size(items); }
  /// The most copies of C that partial sums may take.
  Index most_slices() const { return greater<Index>(1, (size() - c.size(items)) / c.size(items)); }
};

struct MatmulPlan {
  int shape;
  double cost;   // in one processor's multiply-adds
  bool swapped;  // it is for the transposed product
  int block_rows, block_columns;
  int blocks_down, blocks_across;
  int slices = 1;
  Index slice_depth;
  Index teams;

  bool relays_left, relays_right;  // the operand is first copied into aligned rows
  bool along_k;                    // a direct shape's packs lie along k, and not along a row of C
  int lanes;                       // threads of a direct shape that share one sum
};

template <class T, class Blend>
struct Block {
  Product<T> product;
  Blend blend;
};

/// What a kernel is launched with. With several slices, `product.c` is the first of their copies.
template <class T, class Blend>
struct Work {
  Product<T> product;
  Blend blend;
  MatmulPlan plan;

  /// One block of one item, over one slice of k.
  RIDGELINE_INLINE Block<T, Blend> part(Index item, int down, int across, int slice) const {
    const auto& [a, b, c, items] = product;
    const Index i = Index{down} * plan.block_rows;
    const Index j = Index{across} * plan.block_columns;
    const Index k = slice * plan.slice_depth;
    return {{a.item(item).part(i, k, plan.block_rows, plan.slice_depth),
             b.item(item).part(k, j, plan.slice_depth, plan.block_columns),
             c.item(slice * items + item).part(i, j, plan.block_rows, plan.block_columns)},
            blend.at(item, i, j)};
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
