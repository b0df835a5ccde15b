// The blocked product. A team owns a block of C and a slice of k. It walks the slice panel by
// panel, staging panels of A and B in a ring of scratch buffers while its threads multiply earlier
// ones into register tiles. Sizes, the tile's multiply-add and the panel copy come from the back
// end.
#pragma once

#include <string>

#include "ridgeline/kernels/common/workspace.hpp"
#include "ridgeline/kernels/matmul/accumulators.hpp"
#include "ridgeline/kernels/matmul/plan.hpp"

namespace ridgeline::detail {

template <class T>
struct ProductOperands {
  Blend<T> blend;
  StridedMatrix<const T> a, b;
  StridedMatrix<T> c;
};

/// `Packed`: all three matrices can be read a pack at a time.
template <class Backend, class Shape, bool Packed>
struct BlockedMatmul {
  using T = typename Shape::Scalar;

  ProductOperands<T> operands;
  MatmulPlan plan;
  Index slice_stride;  // between the slices' own copies of C

  RIDGELINE_INLINE int left_size() const { return Shape::left_size(plan.block_rows); }
  RIDGELINE_INLINE int stage_size() const {
    return left_size() + Shape::right_size(plan.block_columns);
  }

  /// This team's part of the product. Teams go down a band of blocks before they go across, so that
  /// those which run together share panels in the last-level cache.
  RIDGELINE_INLINE ProductOperands<T> part(int team) const {
    constexpr int band_height = 8;
    const int blocks = plan.blocks_down * plan.blocks_across;
    const int slice = team / blocks;
    const int top = team % blocks / plan.blocks_across / band_height * band_height;
    const int in_band = team % blocks - top * plan.blocks_across;
    const int height = lesser(band_height, plan.blocks_down - top);

    const auto& [blend, a, b, c] = operands;
    const Index i = Index{top + in_band % height} * plan.block_rows;
    const Index j = Index{in_band / height} * plan.block_columns;
    const Index k = slice * plan.slice_depth;
    const auto rows = lesser<Index>(plan.block_rows, c.rows - i);
    const auto columns = lesser<Index>(plan.block_columns, c.columns - j);
    const Index depth = lesser(plan.slice_depth, a.columns - k);
    return {blend,
            {a.at(i, k), rows, depth, a.row_stride, a.column_stride},
            {b.at(k, j), depth, columns, b.row_stride, b.column_stride},
            {c.at(i, j) + slice * slice_stride, rows, columns, c.row_stride, c.column_stride}};
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    constexpr int ahead = Shape::stages - 1;
    const ProductOperands<T> block = part(team.league_rank());
    const int thread = team.team_rank();
    T* const ring = Backend::template scratch<T>(team, Shape::stages * stage_size());
    typename Shape::template Stager<Packed> stager(block.a, block.b, thread);

    // The odd steps go into the first panel, and panels past the last are empty.
    const auto panels = static_cast<int>(ceil_div<Index>(block.a.columns, Shape::depth));
    const auto first_steps = static_cast<int>(block.a.columns - Index{panels - 1} * Shape::depth);
    const auto steps_in = [&](int panel) {
      return panel == 0 ? first_steps : panel < panels ? Shape::depth : 0;
    };
    const auto fetch = [&](int panel, int offset) {
      stager.copy(ring + offset, ring + offset + left_size(), steps_in(panel));
    };

    RIDGELINE_UNROLL
    for (int panel = 0; panel < ahead; ++panel) fetch(panel, panel * stage_size());
    Accumulator<Shape, Packed> sums(thread);
    int filling = ahead * stage_size();
    for (int panel = 0; panel < panels; ++panel) {
      stager.template await<ahead - 1>();
      Backend::barrier(team);
      const int ready = filling == ahead * stage_size() ? 0 : filling + stage_size();
      fetch(panel + ahead, filling);
      sums.add(ring + ready, ring + ready + left_size(), steps_in(panel), block.c, block.blend);
      filling = ready;
    }
    stager.template await<0>();
    Backend::barrier(team);
    sums.finish(block.c, block.blend);
  }
};

/// c = alpha (sum of the slices' products) + beta c, always added in the same order.
template <class T>
struct SumSlices {
  Blend<T> blend;
  const T* partial;
  int slices;
  StridedMatrix<T> c;

  KOKKOS_FUNCTION void operator()(Index element) const {
    const Index stride = c.rows * c.columns;
    T sum = 0;
    RIDGELINE_UNROLL_BY(8)
    for (int slice = 0; slice < slices; ++slice) sum += partial[slice * stride + element];
    blend(*c.at(element / c.columns, element % c.columns), sum);
  }
};

template <class Space, class T>
void sum_slices(const Space& space, const ProductOperands<T>& operands, const T* partial,
                int slices) {
  const StridedMatrix<T>& c = operands.c;
  launch("ridgeline::matmul::sum_slices", space,
         Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(space, 0, c.rows * c.columns),
         SumSlices<T>{operands.blend, partial, slices, c});
}

template <class Backend, class Shape, bool Packed, class Space, class T>
void launch_blocks(const Space& space, const ProductOperands<T>& operands, const MatmulPlan& plan) {
  require_product_shape<Shape>();
  const BlockedMatmul<Backend, Shape, Packed> kernel{operands, plan,
                                                     operands.c.rows * operands.c.columns};
  Backend::template launch_teams<Shape>("ridgeline::matmul::tuned", space,
                                        league_size(plan.teams()),
                                        Shape::stages * kernel.stage_size() * sizeof(T), kernel);
}

template <class Backend, class T, bool Split>
using ProductShapesOf = std::conditional_t<Split, typename Backend::SplitProductShapes,
                                           typename Backend::template ProductShapes<T>>;

/// `Split` selects the shapes that split FP32 into TF32. No operand may be empty.
template <class Backend, class T, bool Split>
Mapping tuned_matmul(const typename Backend::Space& space, ProductOperands<T> operands,
                     const ShapeWish& wish, int slices,
                     Workspace<typename Backend::Space>& workspace) {
  using Shapes = ProductShapesOf<Backend, T, Split>;
  // A column-major product is the row-major product of the transposes.
  if (operands.c.row_stride < operands.c.column_stride) {
    operands = {operands.blend, operands.b.transposed(), operands.a.transposed(),
                operands.c.transposed()};
  }
  const Index m = operands.c.rows;
  const Index n = operands.c.columns;
  const Index k = operands.a.columns;
  const int processors = Backend::processors(space);
  const auto plan = cheapest_plan<Shapes, MatmulPlan>(
      preferred_shape<Shapes, T>(space, wish, "matmul", {m, n, k}), [&](auto shape) {
        return plan_product<Backend, decltype(shape)>(m, n, k, processors, slices);
      });

  ProductOperands<T> blocks = operands;
  if (plan.slices > 1) {
    T* const partial = workspace.template borrow<T>(space, m * n * plan.slices);
    blocks = {{1, 0}, operands.a, operands.b, {partial, m, n, n, 1}};
  }
  Mapping mapping{Shapes::names()[plan.shape], "", plan.slices};
  Shapes::for_each([&](auto shape, int position) {
    using Shape = decltype(shape);
    using Pack = typename Shape::Pack;
    if (position != plan.shape) return;
    mapping.primitives = Shape::primitives();
    mapping.units = Shape::units;
    if (blocks.a.template has_packs<Pack>() && blocks.b.template has_packs<Pack>() &&
        blocks.c.template has_packs<Pack>()) {
      launch_blocks<Backend, Shape, true>(space, blocks, plan);
    } else {
      launch_blocks<Backend, Shape, false>(space, blocks, plan);
    }
  });
  if (plan.slices > 1) sum_slices(space, operands, blocks.c.data, plan.slices);
  return mapping;
}

}  // namespace ridgeline::detail
