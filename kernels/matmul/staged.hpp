// The blocked product. A team owns a block of C and a slice of k. It walks the slice panel by
// panel, staging panels of A and B in a ring of scratch buffers while its threads multiply earlier
// ones into register tiles. Sizes, the tile's multiply-add and the panel copy come from the back
// end.
#pragma once

#include "ridgeline/kernels/matmul/accumulators.hpp"
#include "ridgeline/kernels/matmul/product.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// `Packed`: A and B can be read a pack at a time.
template <class Shape, bool Packed, class Blend>
struct StagedBlocks {
  using T = typename Shape::Scalar;

  Work<T, Blend> work;
  bool packed_output;

  RIDGELINE_INLINE int left_size() const { return Shape::left_size(work.plan.block_rows); }
  RIDGELINE_INLINE int stage_size() const {
    return left_size() + Shape::right_size(work.plan.block_columns);
  }

  /// This team's part of the product. Teams go down a band of blocks before they go across, so that
  /// those which run together share panels in the last-level cache.
  RIDGELINE_INLINE Block<T, Blend> part(unsigned team) const {
    constexpr unsigned band_height = 8;
    const unsigned down = work.plan.blocks_down;
    const unsigned across = work.plan.blocks_across;
    const unsigned slices = work.plan.slices;
    const unsigned block = team % (down * across);
    const unsigned layer = team / (down * across);
    const unsigned top = block / across / band_height * band_height;
    const unsigned in_band = block - top * across;
    const unsigned height = lesser(band_height, down - top);
    return work.part(layer / slices, top + in_band % height, in_band / height, layer % slices);
  }

  template <class Barrier>
  RIDGELINE_INLINE void run(int team, int thread, T* ring, const Barrier& barrier) const {
    constexpr int ahead = Shape::stages - 1;
    const Block<T, Blend> own = part(team);
    const Product<T>& block = own.product;
    typename Shape::template Stager<Packed> stager(block.a, block.b, thread);

    // The odd steps go into the last panel, and panels past it are empty.
    const auto last = static_cast<int>((block.a.columns - 1) / Shape::depth);
    const auto last_steps = static_cast<int>(block.a.columns - Index{last} * Shape::depth);
    const auto steps_in = [&](int panel) {
      return panel < last ? Shape::depth : panel == last ? last_steps : 0;
    };
    const auto fetch = [&](int panel, int offset) {
      stager.copy(ring + offset, ring + offset + left_size(), steps_in(panel));
    };

    RIDGELINE_UNROLL
    for (int panel = 0; panel < ahead; ++panel) fetch(panel, panel * stage_size());
    Accumulator<Shape, Blend> sums(thread, packed_output);
    int filling = ahead * stage_size();
    for (int panel = 0; panel <= last; ++panel) {
      stager.template await<ahead - 1>();
      barrier();
      const int ready = filling == ahead * stage_size() ? 0 : filling + stage_size();
      fetch(panel + ahead, filling);
      sums.add(ring + ready, ring + ready + left_size(), steps_in(panel), block.c, own.blend,
               panel == last);
      filling = ready;
    }
    stager.template await<0>();
    barrier();
    sums.finish(block.c, own.blend);
  }

  /// Out of line, so that all of a CPU's execution spaces share one copy.
  RIDGELINE_OUT_OF_LINE void run_alone(int team, T* ring) const {
    run(team, 0, ring, [] {});
  }
};

template <class Backend, class Shape, bool Packed, class Blend>
struct StagedMatmul {
  StagedBlocks<Shape, Packed, Blend> blocks;

  RIDGELINE_INLINE int scratch_size() const { return Shape::stages * blocks.stage_size(); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    auto* const ring = Backend::template scratch<typename Shape::Scalar>(team, scratch_size());
    if constexpr (Shape::threads == 1) {
      blocks.run_alone(team.league_rank(), ring);
    } else {
      blocks.run(team.league_rank(), team.team_rank(), ring, [&] { Backend::barrier(team); });
    }
  }
};

template <class Backend, class Shape, bool Packed, class T, class Blend>
void launch_staged(const typename Backend::Space& space, const Work<T, Blend>& work) {
  require_product_shape<Shape>();
  const StagedMatmul<Backend, Shape, Packed, Blend> kernel{
      {work, work.product.c.template has_packs<typename Shape::Pack>()}};
  Backend::template launch_teams<Shape>("ridgeline::matmul::tuned", space,
                                        league_size(work.plan.teams),
                                        kernel.scratch_size() * sizeof(T), kernel);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
