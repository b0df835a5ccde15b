// The direct product for a team of one thread. It sweeps register tiles over operands where they
// lie, and copies only a panel whose packs would not be contiguous.
#pragma once

#include <numeric>

#include "ridgeline/backends/common/copy_by_rows.hpp"
#include "ridgeline/kernels/common/mapping.hpp"
#include "ridgeline/kernels/matmul/direct_tiles.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// An operand of more bytes than this is not expected in a core's own caches.
inline constexpr Index far_bytes = Index{1} << 19;

template <class Shape, class Blend>
struct DirectSweeps {
  using T = typename Shape::Scalar;
  using Pack = typename Shape::Pack;

  const Work<T, Blend> work;
  bool copies = false;   // a panel of B, or with `along_k` of A, goes through scratch
  bool gathers = false;  // so do the sums, on their way to C
  bool streams = false;  // B comes from afar
  Index rows = 0, columns = 0, depth = 0;  // of a panel

  explicit DirectSweeps(const Work<T, Blend>& whole) : work(whole) {
    constexpr Index budget = (Index{128} << 10) / sizeof(T);
    const auto& [a, b, c, items] = work.product;
    const MatmulPlan& plan = work.plan;
    copies = (plan.along_k ? a : b).column_stride != 1;
    gathers = !Blend::is_linear || (!plan.along_k && c.column_stride != 1);
    streams = plan.slice_depth * plan.block_columns * Index{sizeof(T)} > far_bytes / 2;
    if (plan.along_k) {
      depth = lesser<Index>(plan.slice_depth, copies || plan.block_rows > 1 ? 2048 : INT32_MAX);
      rows = lesser<Index>(plan.block_rows, 16);
      columns = lesser<Index>(plan.block_columns, gathers ? budget / rows : INT32_MAX);
      return;
    }
    // Rows that lie far apart crowd a few sets of a cache, which matters once they are read again.
    copies = copies ||
             (plan.block_rows > 4 * Shape::tile_rows && b.row_stride * Index{sizeof(T)} > 1024);
    // Memory keeps up with few rows at once, and long ones.
    const bool is_wide = plan.block_columns > 2 * Shape::tile_columns;
    depth = lesser<Index>(plan.slice_depth, !is_wide ? budget / (2 * Shape::tile_columns)
                                            : !streams || plan.block_rows > 128 ? 128
                                            : copies                            ? 64
                                                     : 8 + plan.block_rows);
    columns = plan.block_columns;
    if (columns * depth > budget)
      columns = greater<Index>(1, budget / depth / Shape::tile_columns) * Shape::tile_columns;
    rows = gathers ? lesser<Index>(plan.block_rows,
                                   round_up<Index>(ceil_div(budget, columns), Shape::tile_rows))
                   : plan.block_rows;
  }

  RIDGELINE_INLINE Index pitch() const {
    return round_up<Index>(work.plan.along_k ? depth : columns, 2 * Pack::width) + Pack::width;
  }
  RIDGELINE_INLINE Index panel_size() const {
    return copies ? pitch() * (work.plan.along_k ? rows : depth) : 0;
  }
  RIDGELINE_INLINE Index scratch_size() const {
    return panel_size() + (gathers ? rows * columns : 0);
  }

  /// Out of line, so that all of a CPU's execution spaces share one copy.
  RIDGELINE_OUT_OF_LINE void run_team(int team, T* scratch) const {
    const MatmulPlan& plan = work.plan;
    const int blocks = plan.blocks_down * plan.blocks_across;
    const int parts = blocks * plan.slices;
    const Index all = work.product.items * parts;
    const Index each = plan.teams == 1 ? all : ceil_div(all, plan.teams);
    const Index first = team * each;
    const Index last = lesser(all, first + each);
    if (parts == 1 && !gathers && depth == plan.slice_depth && rows == plan.block_rows &&
        columns == plan.block_columns) {
      return run_items(first, last, scratch);
    }
    for (Index next = first; next < last; ++next) {
      const auto part = static_cast<int>(next % parts);
      run(work.part(next / parts, part % blocks / plan.blocks_across, part % plan.blocks_across,
                    part / blocks),
          scratch);
    }
  }

  /// Where each item is one panel, only the pointers change.
  RIDGELINE_INLINE void run_items(Index first, Index last, T* scratch) const {
    const auto& [a, b, c, items] = work.product;
    Sweep<T> next{work.product, work.blend.alpha, work.blend.beta, 0};
    for (Index item = first; item < last; ++item) {
      next.panel.a.data = a.item(item).data;
      next.panel.b.data = b.item(item).data;
      next.panel.c.data = c.item(item).data;
      copies ? copy_and_sweep(next, scratch) : sweep(next);
    }
  }

  RIDGELINE_INLINE void run(const Block<T, Blend>& block, T* scratch) const {
    const auto& [a, b, c, items] = block.product;
    for (Index j = 0; j < c.columns; j += columns) {
      for (Index i = 0; i < c.rows; i += rows) {
        const StridedMatrix<T> part = c.part(i, j, rows, columns);
        const StridedMatrix<T> gathered{scratch + panel_size(), part.rows, part.columns, columns,
                                        1};
        for (Index k = 0; k < a.columns; k += depth) {
          Sweep<T> next{
              {a.part(i, k, rows, depth), b.part(k, j, depth, columns), gathers ? gathered : part},
              gathers ? 1 : block.blend.alpha,
              k > 0     ? 1
              : gathers ? 0
                        : block.blend.beta,
              0};
          if (streams && work.plan.along_k) next.ahead = 4 * b.column_stride;
          if (streams && !work.plan.along_k && !copies)
            next.ahead = lesser<Index>(depth, 32) * b.row_stride;
          copies ? copy_and_sweep(next, scratch) : sweep(next);
        }
        if (gathers) blend_values(gathered.data, columns, part, block.blend.at(0, i, j));
      }
    }
  }

  RIDGELINE_INLINE void copy_and_sweep(Sweep<T>& next, T* scratch) const {
    StridedMatrix<const T>& operand = work.plan.along_k ? next.panel.a : next.panel.b;
    const Index row_stride = operand.row_stride, column_stride = operand.column_stride;
    copy_by_rows<Pack>(operand, scratch, pitch());
    operand.data = scratch, operand.row_stride = pitch(), operand.column_stride = 1;
    sweep(next);
    operand.row_stride = row_stride, operand.column_stride = column_stride;
  }

  RIDGELINE_OUT_OF_LINE void sweep(const Sweep<T>& next) const {
    work.plan.along_k ? sweep_dots<Pack, lesser(4, Shape::tile_packs)>(next)
                      : sweep_rows<Pack, Shape::tile_rows, Shape::tile_packs>(next);
  }
};

template <class Backend, class Shape, class Blend>
struct DirectLone : DirectSweeps<Shape, Blend> {
  using DirectSweeps<Shape, Blend>::DirectSweeps;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    this->run_team(team.league_rank(),
                   Backend::template scratch<typename Shape::Scalar>(team, this->scratch_size()));
  }
};

/// The time of one item, in multiply-adds of a pack.
template <class Pack, class T>
double direct_cost(const Product<T>& product, bool along_k) {
  const auto& [a, b, c, items] = product;
  const auto m = static_cast<double>(c.rows), n = static_cast<double>(c.columns),
             k = static_cast<double>(a.columns);
  const auto packs = [](Index values) {
    return static_cast<double>(ceil_div<Index>(values, Pack::width));
  };
  // Of laying one value out by rows.
  const auto copying = [](const auto& matrix) {
    return matrix.column_stride == 1 ? 0 : matrix.row_stride == 1 ? 14.0 / Pack::width : 3;
  };
  if (along_k) {
    if (b.row_stride != 1) return prohibitive_cost;
    return (m + 1) * static_cast<double>(round_up<Index>(c.columns, 2)) * packs(a.columns) +
           14 * m * n + m * k * greater<double>(copying(a), a.column_stride == 1 ? 0 : 16 / m);
  }
  const bool is_far = a.size(1) * Index{sizeof(T)} > far_bytes;
  return (m + 1) * (k + 2) * greater(packs(c.columns), 1.5) + k * n * copying(b) +
         (c.column_stride == 1 ? 0 : 3 * m * n) + (is_far && a.column_stride != 1 ? m * k : 0);
}

/// Gives each of `parts` threads a block and a slice, with the least to read.
template <class Shape, class T>
void cut_evenly(const Product<T>& product, int parts, int slices, double launch, MatmulPlan& plan) {
  constexpr int width = Shape::Pack::width;
  const Index m = product.c.rows, n = product.c.columns, k = product.a.columns;
  const auto share = [](Index whole, Index count, Index unit) {
    return lesser(lesser(whole, Index{1} << 30),
                  count == 1 ? whole : round_up(ceil_div(whole, count), unit));
  };
  if (parts == 1 && slices <= 0 && greater(m, n) <= INT32_MAX) {
    plan.block_rows = static_cast<int>(m);
    plan.block_columns = static_cast<int>(n);
    plan.slice_depth = k;
    plan.blocks_down = plan.blocks_across = 1;
    return;
  }
  double least = prohibitive_cost;
  for (int down = 1; down <= parts; ++down) {
    for (int across = 1; parts % down == 0 && down * across <= parts; ++across) {
      if (parts % (down * across) != 0) continue;
      const int deep = slices > 0 ? slices : parts / (down * across);
      if (slices <= 0 && deep > 1 && deep > product.most_slices()) continue;
      const Index rows = share(m, down, 2), columns = share(n, across, plan.along_k ? 4 : width);
      const Index depth = share(k, deep, width);
      const auto padded = static_cast<double>(round_up<Index>(columns, plan.along_k ? 4 : width));
      // Reading costs as much as eight uses, and more if it takes short stretches of long rows.
      const bool is_choppy = !plan.along_k && columns < n && n * sizeof(T) > 1024 &&
                             product.b.column_stride == 1 && rows <= 4 * Shape::tile_rows;
      const double step =
          (static_cast<double>(rows) + 8) * (padded + 8) + (is_choppy ? 512.0 * width : 0);
      const double cost = static_cast<double>(depth) / width * step +
                          (deep > 1 ? launch + static_cast<double>(4 * rows * columns) : 0);
      if (cost >= least) continue;
      least = cost;
      plan.block_rows = static_cast<int>(rows);
      plan.block_columns = static_cast<int>(columns);
      plan.slice_depth = depth;
    }
  }
  const auto count = [](Index whole, Index part) {
    return whole == part ? 1 : league_size(ceil_div(whole, part));
  };
  plan.blocks_down = count(m, plan.block_rows);
  plan.blocks_across = count(n, plan.block_columns);
  plan.slices = count(k, plan.slice_depth);
}

/// Its cost is zero where it should be chosen.
template <class Backend, class Shape, class T>
MatmulPlan plan_direct_lone(const Product<T>& given, int processors, int slices) {
  using Pack = typename Shape::Pack;
  MatmulPlan plan{};
  double least = prohibitive_cost;
  const Product<T> other = given.transposed();
  for (int way = 0; way < 4; ++way) {
    const double cost = direct_cost<Pack>(way % 2 == 1 ? other : given, way >= 2);
    if (cost >= least) continue;
    least = cost;
    plan.swapped = way % 2 == 1;
    plan.along_k = way >= 2;
  }
  const Product<T>& product = plan.swapped ? other : given;
  const Index items = product.items;

  // Waking the others must save more than it costs.
  const double launch = Backend::launch_multiply_adds / 16 * (1 + processors / 3.0);
  const double alone = (least + 200) * static_cast<double>(items) +
                       2.0 * static_cast<double>(product.size()) / Pack::width;
  const int threads = alone * (processors - 1) > launch * processors ? processors : 1;
  const auto parts = static_cast<int>(
      threads == 1 || items >= 4 * threads ? 1 : threads / std::gcd<Index>(threads, items));
  cut_evenly<Shape>(product, parts, slices, launch, plan);
  plan.teams = lesser<Index>(threads, items * plan.blocks_down * plan.blocks_across * plan.slices);

  // Staging pays once each copied value is used often enough.
  const Index rows = plan.block_rows, columns = plan.block_columns;
  const bool suits =
      rows * columns <= Shape::side * (rows + columns) || product.a.columns <= Shape::side / 4;
  plan.cost = suits ? 0 : prohibitive_cost;
  return plan;
}

template <class Backend, class Shape, class T, class Blend>
void launch_direct_lone(const typename Backend::Space& space, const Work<T, Blend>& work) {
  const DirectLone<Backend, Shape, Blend> kernel(work);
  Backend::template launch_teams<Shape>("ridgeline::matmul::direct", space,
                                        static_cast<int>(work.plan.teams),
                                        kernel.scratch_size() * sizeof(T), kernel);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
