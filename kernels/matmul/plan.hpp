// Cuts a product into blocks of C, and its sum over k into slices, by a small model of their cost.
#pragma once

#include <limits>

#include "ridgeline/kernels/common/mapping.hpp"

namespace ridgeline::detail {

struct MatmulPlan {
  int shape;
  int block_rows, block_columns;
  int blocks_down, blocks_across;
  int slices;
  Index slice_depth;
  double cost;  // in one processor's multiply-adds

  Index teams() const { return Index{blocks_down} * blocks_across * slices; }
};

/// The plan with about `down` by `across` blocks and `slices` slices.
template <class Backend, class Shape>
MatmulPlan cut_product(Index m, Index n, Index k, Index down, Index across, Index slices,
                       int processors) {
  MatmulPlan plan{};
  plan.block_rows = static_cast<int>(round_up<Index>(ceil_div(m, down), Shape::tile_rows));
  plan.block_columns = static_cast<int>(round_up<Index>(ceil_div(n, across), Shape::tile_columns));
  plan.blocks_down = league_size(ceil_div<Index>(m, plan.block_rows));
  plan.blocks_across = league_size(ceil_div<Index>(n, plan.block_columns));
  plan.slice_depth = round_up<Index>(ceil_div(k, slices), Shape::depth);
  plan.slices = static_cast<int>(ceil_div(k, plan.slice_depth));

  // Filling the pipeline and writing the block cost about as much as this many more steps.
  constexpr double start_and_finish = 24;
  const double rows = plan.block_rows;
  const double columns = plan.block_columns;
  const double step =
      rows * columns * Shape::multiply_cost + (rows + columns) * Shape::staging_cost;
  const double steps = static_cast<double>(lesser(k, plan.slice_depth)) + start_and_finish;
  plan.cost = step * steps * launch_length<Backend, Shape>(plan.teams(), processors);
  if (plan.slices > 1) {
    const double partial_sums = static_cast<double>(m) * static_cast<double>(n) * plan.slices;
    plan.cost +=
        Backend::launch_multiply_adds + partial_sums * Backend::partial_sum_cost / processors;
  }
  return plan;
}

/// The cheapest plan for one shape. `slices` fixes their number if it is positive.
template <class Backend, class Shape>
MatmulPlan plan_product(Index m, Index n, Index k, int processors, int slices) {
  MatmulPlan best{};
  best.cost = std::numeric_limits<double>::infinity();
  const auto consider = [&](Index down, Index across, Index count) {
    const MatmulPlan plan = cut_product<Backend, Shape>(m, n, k, down, across, count, processors);
    if (plan.cost < best.cost) best = plan;
  };
  const auto fewest_down = ceil_div<Index>(m, Shape::block_rows);
  const auto fewest_across = ceil_div<Index>(n, Shape::block_columns);

  // Where blocks may shrink, try every cut that gives all processors the same number of them.
  const auto consider_cuts = [&](Index count) {
    consider(fewest_down, fewest_across, count);
    if constexpr (Shape::sums == Sums::swept) {
      const auto blocks = round_up<Index>(fewest_down * fewest_across * count, processors) / count;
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

  // Slices put idle processors to work. Their partial sums never outgrow A and B together.
  consider_cuts(1);
  const Index most_slices = lesser(k / (4 * Shape::depth), k / m + k / n);
  for (int resident = 1; resident <= 2 * Shape::teams_per_processor; ++resident) {
    Index count = lesser(most_slices, Index{processors} * resident / (fewest_down * fewest_across));
    for (; count > 1; count = Shape::sums == Sums::resident ? 0 : count / 2) consider_cuts(count);
  }
  return best;
}

}  // namespace ridgeline::detail
