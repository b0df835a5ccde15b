// Cuts a staged product into blocks of C, and its sum over k into slices, by a small model of their
// cost.
#pragma once

#include "ridgeline/kernels/common/mapping.hpp"
#include "ridgeline/kernels/matmul/product.hpp"
#include "ridgeline/kernels/matmul/relay.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// The plan with about `down` by `across` blocks and `slices` slices.
template <class Backend, class Shape, class T>
MatmulPlan cut_product(const Product<T>& product, Index down, Index across, Index slices,
                       const Occupancy& occupancy) {
  const Index m = product.c.rows, n = product.c.columns, k = product.a.columns;
  MatmulPlan plan{};
  plan.block_rows = static_cast<int>(round_up<Index>(ceil_div(m, down), Shape::tile_rows));
  plan.block_columns = static_cast<int>(round_up<Index>(ceil_div(n, across), Shape::tile_columns));
  plan.blocks_down = league_size(ceil_div<Index>(m, plan.block_rows));
  plan.blocks_across = league_size(ceil_div<Index>(n, plan.block_columns));
  plan.slice_depth = round_up<Index>(ceil_div(k, slices), Shape::depth);
  plan.slices = static_cast<int>(ceil_div(k, plan.slice_depth));
  plan.teams = Index{plan.blocks_down} * plan.blocks_across * plan.slices * product.items;

  // Filling the pipeline and writing the block cost about as much as this many more steps.
  constexpr double start_and_finish = 24;
  const double rows = plan.block_rows;
  const double columns = plan.block_columns;
  const double step =
      rows * columns * Shape::multiply_cost + (rows + columns) * Shape::staging_cost;
  const double steps = static_cast<double>(lesser(k, plan.slice_depth)) + start_and_finish;
  plan.cost = step * steps * launch_length<Backend, Shape>(plan.teams, occupancy);
  if (plan.slices > 1) {
    const double partial_sums = static_cast<double>(product.c.size(product.items)) * plan.slices;
    plan.cost += Backend::launch_multiply_adds +
                 partial_sums * Backend::partial_sum_cost / occupancy.processors;
  }
  return plan;
}

/// The cheapest cut for one shape, in at most `most_slices`, or in `slices` if that is positive.
template <class Backend, class Shape, class T>
MatmulPlan best_cut(const Product<T>& product, const Occupancy& occupancy, int slices,
                    Index most_slices) {
  const int processors = occupancy.processors;
  MatmulPlan best{};
  best.cost = prohibitive_cost;
  const auto consider = [&](Index down, Index across, Index count) {
    const MatmulPlan plan = cut_product<Backend, Shape>(product, down, across, count, occupancy);
    if (plan.cost < best.cost) best = plan;
  };
  const auto fewest_down = ceil_div<Index>(product.c.rows, Shape::block_rows);
  const auto fewest_across = ceil_div<Index>(product.c.columns, Shape::block_columns);

  // Where blocks may shrink, try every cut that gives all processors the same number of them.
  const auto consider_cuts = [&](Index count) {
    consider(fewest_down, fewest_across, count);
    if constexpr (Shape::sums == Sums::swept) {
      const Index layers = count * product.items;
      const auto blocks =
          round_up<Index>(fewest_down * fewest_across * layers, processors) / layers;
      for (Index down = fewest_down; down <= blocks / fewest_across; ++down) {
        consider(down, blocks / down, count);
      }
      consider(round_up<Index>(fewest_down, processors), fewest_across, count);
      consider(fewest_down, round_up<Index>(fewest_across, processors), count);
    }
  };
  if (slices > 0) {
    consider_cuts(slices);
    return best;
  }

  // Slices put idle processors to work.
  consider_cuts(1);
  most_slices = lesser(product.a.columns / (4 * Shape::depth), most_slices);
  const Index blocks = fewest_down * fewest_across * product.items;
  for (int resident = 1; resident <= 2 * occupancy.teams; ++resident) {
    Index count = lesser(most_slices, Index{processors} * resident / blocks);
    for (; count > 1; count = Shape::sums == Sums::resident ? 0 : count / 2) consider_cuts(count);
  }
  return best;
}

/// How many values of a product a shape cannot take a pack at a time.
template <class Shape, class T>
Index awkward_values(const Product<T>& product) {
  const auto count = [&](const auto& matrix) {
    return matrix.template has_packs<typename Shape::Pack>() ? 0 : matrix.size(product.items);
  };
  // A stager that transposes cheaply leaves only C to matter.
  return (Shape::stages_any_layout ? 0 : count(product.a) + count(product.b)) +
         (product.c.column_stride == 1 ? 0 : product.c.size(product.items));
}

/// The plan for a staged shape. Its scratch takes at most `room` values.
template <class Backend, class Shape, class T>
MatmulPlan plan_staged(const typename Backend::Space& space, const Product<T>& given, int slices,
                       Index room) {
  using Pack = typename Shape::Pack;
  const Occupancy occupancy = occupancy_of<Backend, Shape>(
      space, Shape::stages *
                 (Shape::left_size(Shape::block_rows) + Shape::right_size(Shape::block_columns)));
  const bool swapped = awkward_values<Shape>(given.transposed()) < awkward_values<Shape>(given);
  const Product<T> product = swapped ? given.transposed() : given;
  const auto cut = [&](Index spare) {
    const Index most = lesser(product.most_slices(), spare / product.c.size(product.items));
    MatmulPlan plan = best_cut<Backend, Shape>(product, occupancy, slices, most);
    plan.swapped = swapped;
    return plan;
  };
  MatmulPlan plan = cut(room);
  const bool left = !product.a.template has_packs<Pack>();
  const bool right = !product.b.template has_packs<Pack>();
  if (Shape::stages_any_layout || !(left || right)) return plan;

  // Staging value by value is slower, and more so across the grain. One copy beforehand avoids it.
  plan.cost *= product.a.column_stride == 1 && product.b.column_stride == 1 ? 1.17 : 1.6;
  const Index copied = (left ? relaid(product.a).size(product.items) : 0) +
                       (right ? relaid(product.b).size(product.items) : 0);
  // A relay's threads would mostly idle on a stack of small matrices.
  const bool is_small = product.items > 1 && lesser(product.a.size(1), product.b.size(1)) < 2048;
  if (copied > room || is_small) return plan;
  MatmulPlan copying = cut(room - copied);
  copying.relays_left = left;
  copying.relays_right = right;
  copying.cost += (left + right) * Backend::launch_multiply_adds +
                  static_cast<double>(copied) * Backend::partial_sum_cost * sizeof(T) / 3 /
                      occupancy.processors;
  return copying.cost < plan.cost ? copying : plan;
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
