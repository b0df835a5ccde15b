// The direct product for a team of many threads. A thread keeps a few rows of one pack of C, or
// with `along_k` of one column, and reads its operands straight from memory. Where such tiles are
// too few to fill the processors, several lanes share each sum, and add up through scratch.
#pragma once

#include "ridgeline/kernels/common/mapping.hpp"
#include "ridgeline/kernels/matmul/product.hpp"
#include "ridgeline/kernels/matmul/relay.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Backend, class Shape, class Pack, int Rows, bool AlongK, class Blend>
struct DirectTeams {
  using T = typename Pack::Scalar;
  static constexpr int width = Pack::width;

  Work<T, Blend> work;
  bool packed_left, packed_output;

  RIDGELINE_INLINE int scratch_size() const {
    return work.plan.lanes > 1 ? Shape::threads * Rows * width : 0;
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const MatmulPlan& plan = work.plan;
    const unsigned thread = team.team_rank(), league = team.league_rank();
    const unsigned lanes = plan.lanes, slots = Shape::threads / lanes, slices = plan.slices;
    const unsigned down = plan.blocks_down, across = plan.blocks_across;
    // Neighbouring threads read neighbouring packs of B.
    const unsigned lane = AlongK ? thread % lanes : thread / slots;
    const unsigned wanted = league / slices * slots + (AlongK ? thread / lanes : thread % slots);
    const unsigned tile =
        lesser(wanted, static_cast<unsigned>(work.product.items * down * across - 1));
    const unsigned within = tile % (down * across);
    const Block<T, Blend> own =
        work.part(tile / (down * across), AlongK ? within % down : within / across,
                  AlongK ? within / down : within % across, league % slices);

    Pack sums[Rows] = {};
    if (!AlongK && Rows > 1 && width > 1 && lanes == 1 && slices == 1 && packed_left) {
      multiply_runs(own.product, sums);
    } else {
      multiply(own.product, lane, lanes, sums);
    }
    if (lanes > 1) {
      T* const shared = Backend::template scratch<T>(team, scratch_size()) + thread * width;
      for (unsigned half = lanes / 2; half > 0; half /= 2) {
        RIDGELINE_UNROLL
        for (int i = 0; i < Rows; ++i) {
          if (lane >= half && lane < 2 * half) sums[i].store(shared + i * Shape::threads * width);
        }
        Backend::barrier(team);
        const T* const partner = shared + half * (AlongK ? 1 : slots) * width;
        RIDGELINE_UNROLL
        for (int i = 0; i < Rows; ++i) {
          if (lane < half) sums[i] = sums[i] + Pack::load(partner + i * Shape::threads * width);
        }
      }
    }
    if (lane == 0 && wanted == tile) write(sums, own.product.c, own.blend);
  }

  RIDGELINE_INLINE static void multiply(const Product<T>& tile, unsigned lane, unsigned lanes,
                                        Pack (&sums)[Rows]) {
    constexpr int unit = AlongK ? width : 1;
    const auto& [a, b, c, items] = tile;
    const Index first = Index{lane} * unit, step = Index{lanes} * unit;
    const auto count =
        static_cast<int>((static_cast<unsigned>(a.columns / unit) + lanes - 1 - lane) / lanes);
    const T* left[Rows];
    RIDGELINE_UNROLL
    for (int i = 0; i < Rows; ++i) left[i] = a.at(lesser<Index>(i, a.rows - 1), first);
    const T* right = b.at(first, 0);
    RIDGELINE_UNROLL_BY(8)
    for (int done = 0; done < count; ++done, right += step * b.row_stride) {
      const Pack values = Pack::read(right);
      RIDGELINE_UNROLL
      for (int i = 0; i < Rows; ++i) {
        sums[i].add_product(AlongK ? Pack::read(left[i]) : Pack::read_one(left[i]), values);
        left[i] += step * a.column_stride;
      }
    }
  }

  /// The same for a whole sum, with A read a pack at a time.
  RIDGELINE_INLINE static void multiply_runs(const Product<T>& tile, Pack (&sums)[Rows]) {
    const auto& [a, b, c, items] = tile;
    RIDGELINE_UNROLL_BY(4)
    for (int k = 0; k < static_cast<int>(a.columns); k += width) {
      Pack values[width];
      RIDGELINE_UNROLL
      for (int step = 0; step < width; ++step) values[step] = Pack::read(b.at(k + step, 0));
      RIDGELINE_UNROLL
      for (int i = 0; i < Rows; ++i) {
        const Pack run = Pack::read(a.at(lesser<Index>(i, a.rows - 1), 0) + k);
        RIDGELINE_UNROLL
        for (int step = 0; step < width; ++step)
          sums[i].add_product(Pack::all(run[step]), values[step]);
      }
    }
  }

  RIDGELINE_INLINE void write(const Pack (&sums)[Rows], const StridedMatrix<T>& c,
                              const Blend& blend) const {
    RIDGELINE_UNROLL
    for (int i = 0; i < Rows; ++i) {
      if (i >= c.rows) break;
      if (AlongK) {
        blend(*c.at(i, 0), sums[i].total(), i, 0);
      } else if (packed_output) {
        blend(c.at(i, 0), sums[i], i, 0);
      } else {
        RIDGELINE_UNROLL
        for (int j = 0; j < width; ++j) blend(*c.at(i, j), sums[i][j], i, j);
      }
    }
  }
};

template <class Pack, class T>
bool reads_packs(const Product<T>& product, bool along_k) {
  return along_k ? product.a.template has_packs<Pack>() &&
                       product.b.transposed().template has_packs<Pack>()
                 : product.b.template has_packs<Pack>();
}

/// Its cost is zero where it should be chosen.
template <class Backend, class Shape, class T>
MatmulPlan plan_direct_teams(const Product<T>& given, int processors, int slices) {
  using Pack = typename Shape::Pack;
  // B is to be the larger operand; of two alike, the one whose rows and C's are contiguous.
  const auto merit = [](const Product<T>& one) {
    return one.c.columns * (2 + (one.b.column_stride == 1) + (one.c.column_stride == 1));
  };
  MatmulPlan plan{};
  plan.swapped = merit(given.transposed()) > merit(given);
  Product<T> product = plan.swapped ? given.transposed() : given;
  const Index m = product.c.rows, n = product.c.columns, k = product.a.columns;
  plan.along_k = product.b.row_stride == 1 && k > 1 && (product.b.column_stride != 1 || n == 1);
  if (plan.along_k && !reads_packs<Pack>(product, true) &&
      product.b.transposed().template has_packs<Pack>() && n >= 16 * m && n * k >= Index{1} << 20) {
    plan.relays_left = true;
    product.a = relaid(product.a).read_only();
  }
  const int width = reads_packs<Pack>(product, plan.along_k) ? Pack::width : 1;
  const int unit = plan.along_k ? width : 1;
  plan.block_rows = m == 1 ? 1 : Shape::tile_rows;
  plan.block_columns = plan.along_k ? 1 : width;
  plan.blocks_down = league_size(ceil_div<Index>(m, plan.block_rows));
  plan.blocks_across = league_size(ceil_div<Index>(n, plan.block_columns));
  const Index tiles = league_size(Index{plan.blocks_down} * plan.blocks_across * product.items);

  // Enough threads to keep memory busy; and along k, enough lanes to read whole lines.
  const Index enough = Index{processors} * Backend::resident_threads / 2 * (Pack::width / width);
  const Index most_lanes =
      plan.along_k
          ? Shape::threads
          : greater<Index>(1, Shape::threads / lesser<Index>(8 * Pack::width / width, tiles));
  plan.lanes = 1;
  while (2 * plan.lanes <= most_lanes && 8 * plan.lanes * unit < k &&
         (tiles * plan.lanes < enough || (plan.along_k && plan.lanes < 32))) {
    plan.lanes *= 2;
  }
  Index count = slices;
  if (count <= 0) {
    count = lesser(lesser(enough / (tiles * plan.lanes), k / (32 * plan.lanes * unit)),
                   product.most_slices());
    if (count <= 4) count = 1;  // too little gain for a second launch
  }
  plan.slice_depth =
      round_up<Index>(ceil_div(k, greater(count, ceil_div<Index>(k, INT32_MAX / 2))), unit);
  plan.slices = static_cast<int>(ceil_div(k, plan.slice_depth));
  plan.teams = ceil_div<Index>(tiles * plan.lanes, Shape::threads) * plan.slices;
  plan.cost =
      lesser(m, n) <= Shape::side || greater(m, n) <= 2 * Shape::side ? 0 : prohibitive_cost;
  return plan;
}

template <class Backend, class Shape, class Pack, int Rows, bool AlongK, class T, class Blend>
void launch_direct_tiles(const typename Backend::Space& space, const Work<T, Blend>& work) {
  const DirectTeams<Backend, Shape, Pack, Rows, AlongK, Blend> kernel{
      work, work.product.a.template has_packs<Pack>(), work.product.c.template has_packs<Pack>()};
  Backend::template launch_teams<Shape>("ridgeline::matmul::direct", space,
                                        league_size(work.plan.teams),
                                        kernel.scratch_size() * sizeof(T), kernel);
}

template <class Backend, class Shape, class Pack = typename Shape::Pack, class T, class Blend>
void launch_direct_teams(const typename Backend::Space& space, const Work<T, Blend>& work) {
  const bool along_k = work.plan.along_k;
  if constexpr (Pack::width > 1) {
    if (!reads_packs<Pack>(work.product, along_k))
      return launch_direct_teams<Backend, Shape, typename Pack::Single>(space, work);
  }
  constexpr int rows = Shape::tile_rows;
  if (work.plan.block_rows == 1) {
    along_k ? launch_direct_tiles<Backend, Shape, Pack, 1, true>(space, work)
            : launch_direct_tiles<Backend, Shape, Pack, 1, false>(space, work);
  } else {
    along_k ? launch_direct_tiles<Backend, Shape, Pack, rows, true>(space, work)
            : launch_direct_tiles<Backend, Shape, Pack, rows, false>(space, work);
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
