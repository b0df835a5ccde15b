// The blocked product. A team owns a block of C and a slice of k. It walks the slice panel by
// panel, staging panels of A and B in a ring of scratch buffers while its threads multiply earlier
// ones into register tiles. Sizes, the tile's multiply-add and the panel copy come from the back
// end.
#pragma once

#include <string>

#include "ridgeline/kernels/common/workspace.hpp"
#include "ridgeline/kernels/matmul/plan.hpp"

namespace ridgeline::detail {

template <class T>
struct ProductOperands {
  T alpha, beta;
  StridedMatrix<const T> a, b;
  StridedMatrix<T> c;
};

/// `Packed`: all three matrices can be read a pack at a time.
template <class Space, class Shape, bool Packed>
struct BlockedMatmul {
  using T = typename Shape::Scalar;
  using Tile = typename Shape::Tile;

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

    const auto& [alpha, beta, a, b, c] = operands;
    const Index i = Index{top + in_band % height} * plan.block_rows;
    const Index j = Index{in_band / height} * plan.block_columns;
    const Index k = slice * plan.slice_depth;
    const auto rows = lesser<Index>(plan.block_rows, c.rows - i);
    const auto columns = lesser<Index>(plan.block_columns, c.columns - j);
    const Index depth = lesser(plan.slice_depth, a.columns - k);
    return {alpha,
            beta,
            {a.at(i, k), rows, depth, a.row_stride, a.column_stride},
            {b.at(k, j), depth, columns, b.row_stride, b.column_stride},
            {c.at(i, j) + slice * slice_stride, rows, columns, c.row_stride, c.column_stride}};
  }

  template <class Value>
  RIDGELINE_INLINE static void blend(T* target, const Value& sums, T alpha, T beta) {
    (beta == 0 ? alpha * sums : alpha * sums + beta * Value::load(target)).store(target);
  }

  /// c = alpha tile + beta c, for the part of a block-sized tile that lies in the block.
  RIDGELINE_INLINE static void write_block(const Tile& tile, const StridedMatrix<T>& c, T alpha,
                                           T beta) {
    const auto rows = static_cast<int>(c.rows);
    const auto columns = static_cast<int>(c.columns);
    tile.for_each([&](int i, int j, auto sums) {
      if (i >= rows || j >= columns) return;
      if constexpr (Packed) {
        blend(c.data + i * c.row_stride + j, sums, alpha, beta);
      } else {
        RIDGELINE_UNROLL
        for (int lane = 0; lane < sums.width; ++lane) {
          if (j + lane < columns)
            blend(c.at(i, j + lane), ArrayPack<T, 1>{{sums[lane]}}, alpha, beta);
        }
      }
    });
  }

  /// The same for one of a block's many tiles, at (top, left). One that the edge cuts goes through
  /// memory, which keeps the checks out of the unrolled code.
  RIDGELINE_INLINE static void write_tile(const Tile& tile, int top, int left,
                                          const StridedMatrix<T>& c, T alpha, T beta) {
    const auto rows = static_cast<int>(lesser<Index>(Shape::tile_rows, c.rows - top));
    const auto columns = static_cast<int>(lesser<Index>(Shape::tile_columns, c.columns - left));
    if (Packed && rows == Shape::tile_rows && columns == Shape::tile_columns) {
      tile.for_each([&](int i, int j, auto sums) {
        blend(c.data + i * c.row_stride + j, sums, alpha, beta);
      });
      return;
    }
    T values[Shape::tile_rows][Shape::tile_columns];
    tile.for_each([&](int i, int j, auto sums) { sums.store(&values[i - top][j - left]); });
    write_values(values[0], {c.at(top, left), rows, columns, c.row_stride, c.column_stride}, alpha,
                 beta);
  }

  RIDGELINE_OUT_OF_LINE static void write_values(const T* values, const StridedMatrix<T> c, T alpha,
                                                 T beta) {
    for (Index i = 0; i < c.rows; ++i, values += Shape::tile_columns) {
      T* const target = c.at(i, 0);
      for (Index j = 0; j < c.columns; ++j) {
        blend(target + j * (Packed ? 1 : c.column_stride), ArrayPack<T, 1>{{values[j]}}, alpha,
              beta);
      }
    }
  }

  /// Multiplies one panel into a block that has more tiles than the team's registers hold. Each
  /// tile is added to C at once; its lines of C are asked for while it is being computed.
  RIDGELINE_INLINE void sweep(const ProductOperands<T>& block, int thread, const T* stage,
                              int steps, T beta) const {
    constexpr int sweep_columns = Shape::sweep_tiles * Shape::tile_columns;
    const auto rows = static_cast<int>(block.c.rows);
    const auto columns = static_cast<int>(block.c.columns);
    for (int first = 0; first < columns; first += sweep_columns) {
      const int last = lesser(first + sweep_columns, columns);
      for (int i = 0; i < rows; i += Shape::tile_rows) {
        for (int j = first; j < last; j += Shape::tile_columns) {
          Tile tile(thread, i, j);
          const int width = lesser(int{Shape::tile_columns}, columns - j);
          tile.multiply_add(stage, stage + left_size(), steps, [&](int row) {
            const T* const target = block.c.at(lesser(row, rows - 1), j);
            RIDGELINE_UNROLL
            for (int at = 0; at < Shape::tile_columns + Shape::line; at += Shape::line) {
              Shape::Pack::prefetch(target + lesser(at, width - 1) * block.c.column_stride);
            }
          });
          tile.finish();
          write_tile(tile, i, j, block.c, block.alpha, beta);
        }
      }
    }
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    constexpr int ahead = Shape::stages - 1;
    const ProductOperands<T> block = part(team.league_rank());
    const int thread = team.team_rank();
    T* const ring = Traits<Space>::template scratch<T>(team, Shape::stages * stage_size());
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
    Tile resident(thread, 0, 0);
    int filling = ahead * stage_size();
    for (int panel = 0; panel < panels; ++panel) {
      Traits<Space>::template await_panels<ahead - 1>();
      const int ready = filling == ahead * stage_size() ? 0 : filling + stage_size();
      fetch(panel + ahead, filling);
      if constexpr (Shape::fixed_block) {
        resident.multiply_add(ring + ready, ring + ready + left_size());
      } else {
        sweep(block, thread, ring + ready, steps_in(panel), panel == 0 ? block.beta : T{1});
      }
      filling = ready;
    }
    Traits<Space>::template await_panels<0>();
    if constexpr (Shape::fixed_block) {
      resident.finish();
      write_block(resident, block.c, block.alpha, block.beta);
    }
  }
};

/// c = alpha (sum of the slices' products) + beta c, always added in the same order.
template <class T>
struct SumSlices {
  T alpha, beta;
  const T* partial;
  int slices;
  StridedMatrix<T> c;

  KOKKOS_FUNCTION void operator()(Index element) const {
    const Index stride = c.rows * c.columns;
    T sum = 0;
    RIDGELINE_UNROLL_BY(8)
    for (int slice = 0; slice < slices; ++slice) sum += partial[slice * stride + element];
    T& target = *c.at(element / c.columns, element % c.columns);
    target = beta == 0 ? alpha * sum : alpha * sum + beta * target;
  }
};

template <class Space, class T>
void sum_slices(const Space& space, const ProductOperands<T>& operands, const T* partial,
                int slices) {
  const StridedMatrix<T>& c = operands.c;
  launch("ridgeline::matmul::sum_slices", space,
         Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(space, 0, c.rows * c.columns),
         SumSlices<T>{operands.alpha, operands.beta, partial, slices, c});
}

template <class Shape, bool Packed, class Space, class T>
void launch_blocks(const Space& space, const ProductOperands<T>& operands, const MatmulPlan& plan) {
  const BlockedMatmul<Space, Shape, Packed> kernel{operands, plan,
                                                   operands.c.rows * operands.c.columns};
  Traits<Space>::template launch_teams<Shape>(
      "ridgeline::matmul::tuned", space, league_size(plan.teams()),
      Shape::stages * kernel.stage_size() * sizeof(T), kernel);
}

template <class Space, class T, bool Split>
using ProductShapesOf = std::conditional_t<Split, typename Traits<Space>::SplitProductShapes,
                                           typename Traits<Space>::template ProductShapes<T>>;

/// `Split` selects the shapes that split FP32 into TF32. No operand may be empty.
template <class Space, class T, bool Split>
Mapping tuned_matmul(const Space& space, ProductOperands<T> operands, const std::string& shape_name,
                     int slices, Workspace<Space>& workspace) {
  using Shapes = ProductShapesOf<Space, T, Split>;
  // A column-major product is the row-major product of the transposes.
  if (operands.c.row_stride < operands.c.column_stride) {
    operands = {operands.alpha, operands.beta, operands.b.transposed(), operands.a.transposed(),
                operands.c.transposed()};
  }
  const Index m = operands.c.rows;
  const Index n = operands.c.columns;
  const Index k = operands.a.columns;
  const int processors = Traits<Space>::processors(space);
  const auto plan = cheapest_plan<Shapes, MatmulPlan>(
      preferred_shape<Shapes, T>(space, shape_name, "matmul", Split ? "tf32x3" : "tuned",
                                 {m, n, k}),
      [&](auto shape) {
        return plan_product<Space, decltype(shape)>(m, n, k, processors, slices);
      });

  ProductOperands<T> blocks = operands;
  if (plan.slices > 1) {
    T* const partial = workspace.template borrow<T>(space, m * n * plan.slices);
    blocks = {1, 0, operands.a, operands.b, {partial, m, n, n, 1}};
  }
  Mapping mapping{Shapes::names()[plan.shape], "", plan.slices};
  Shapes::for_each([&](auto shape, int position) {
    using Shape = decltype(shape);
    using Pack = typename Shape::Pack;
    if (position != plan.shape) return;
    mapping.primitives = Shape::primitives();
    if (blocks.a.template has_packs<Pack>() && blocks.b.template has_packs<Pack>() &&
        blocks.c.template has_packs<Pack>()) {
      launch_blocks<Shape, true>(space, blocks, plan);
    } else {
      launch_blocks<Shape, false>(space, blocks, plan);
    }
  });
  if (plan.slices > 1) sum_slices<Space, T>(space, operands, blocks.c.data, plan.slices);
  return mapping;
}

}  // namespace ridgeline::detail
