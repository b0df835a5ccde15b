// The two plain loop orders of C = alpha A B + beta C.
#pragma once

#include "ridgeline/backends/traits.hpp"
#include "ridgeline/kernels/matmul/blend.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// An element of one item of a stack. A matrix serves every item, and so does a stack of one.
template <class View>
RIDGELINE_INLINE decltype(auto) element(const View& view, [[maybe_unused]] Index item, Index i,
                                        Index j) {
  if constexpr (static_cast<int>(View::rank) == 2) {
    return view(i, j);
  } else {
    return view(view.extent(0) == 1 ? 0 : item, i, j);
  }
}

template <class View>
RIDGELINE_INLINE Index rows_of(const View& view) {
  return static_cast<Index>(view.extent(static_cast<int>(View::rank) - 2));
}
template <class View>
RIDGELINE_INLINE Index columns_of(const View& view) {
  return static_cast<Index>(view.extent(static_cast<int>(View::rank) - 1));
}
template <class View>
RIDGELINE_INLINE Index items_of(const View& view) {
  return static_cast<int>(View::rank) == 2 ? 1 : static_cast<Index>(view.extent(0));
}

/// The item that holds a row of a whole stack.
template <class View>
RIDGELINE_INLINE Index item_with(const View& view, Index row) {
  return static_cast<int>(View::rank) == 2 ? 0 : row / rows_of(view);
}

/// The textbook loop, i-j-k: each element of C is a dot product that walks down a column of B.
template <class Blend, class A, class B, class C>
struct NaiveMatmul {
  Blend blend;
  A a;
  B b;
  C c;
  bool
      by_columns;  ///< Elements are numbered as C lies in memory, for a GPU's neighbouring threads.

  KOKKOS_FUNCTION void operator()(Index number) const {
    const Index length = by_columns ? items_of(c) * rows_of(c) : columns_of(c);
    const Index line = number / length, place = number - line * length;
    const Index row = by_columns ? place : line, j = by_columns ? line : place;
    const Index item = item_with(c, row), i = row - item * rows_of(c);
    const Index depth = columns_of(a);
    typename C::value_type sum = 0;
    for (Index k = 0; k < depth; ++k) sum += element(a, item, i, k) * element(b, item, k, j);
    blend.at(item, 0, 0)(element(c, item, i, j), sum, i, j);
  }
};

template <class Space, class Blend, class A, class B, class C>
void naive_matmul(const Space& space, const Blend& blend, const A& a, const B& b, const C& c) {
  constexpr int rank = static_cast<int>(C::rank);
  launch_range(
      "ridgeline::matmul::naive", space, static_cast<Index>(c.size()),
      NaiveMatmul<Blend, A, B, C>{blend, a, b, c, c.stride(rank - 2) < c.stride(rank - 1)});
}

/// i-k-j: a thread takes a strip of one row of C, with j across its vector lanes, so that B is read
/// along its rows.
template <class Space, class Blend, class A, class B, class C>
struct InterchangedMatmul {
  using T = typename C::value_type;
  using Policy = Kokkos::TeamPolicy<Space>;
  static constexpr int threads = Traits<Space>::strip_threads;
  static constexpr int lanes = Traits<Space>::strip_lanes;
  static constexpr int columns = Traits<Space>::strip_columns;

  Blend blend;
  A a;
  B b;
  C c;
  int strips;

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const Index row = Index{team.league_rank() / strips} * threads + team.team_rank();
    if (row >= items_of(c) * rows_of(c)) return;
    const Index strip = Index{team.league_rank() % strips} * lanes * columns;
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, int{lanes}),
                         [&](int lane) { run_lane(row, strip + lane); });
  }

  RIDGELINE_INLINE void run_lane(Index row, Index first) const {
    const Index item = item_with(c, row), i = row - item * rows_of(c);
    const Index remaining = ceil_div<Index>(columns_of(c) - first, lanes);
    const int count = static_cast<int>(lesser<Index>(columns, remaining));
    const Index depth = columns_of(a);
    T sums[columns] = {};
    for (Index k = 0; k < depth; ++k) {
      const T factor = element(a, item, i, k);
      if (count == columns) {
        RIDGELINE_UNROLL_FIXED
        for (Index j = 0; j < columns; ++j)
          sums[j] += factor * element(b, item, k, first + j * lanes);
      } else {
        RIDGELINE_UNROLL_FIXED
        for (Index j = 0; j < (lanes > 1 ? columns : count); ++j) {
          if (j < count) sums[j] += factor * element(b, item, k, first + j * lanes);
        }
      }
    }
    RIDGELINE_UNROLL_FIXED
    for (Index j = 0; j < columns; ++j) {
      const Index column = first + j * lanes;
      if (j < count) blend.at(item, 0, 0)(element(c, item, i, column), sums[j], i, column);
    }
  }
};

template <class Space, class Blend, class A, class B, class C>
void interchanged_matmul(const Space& space, const Blend& blend, const A& a, const B& b,
                         const C& c) {
  using Kernel = InterchangedMatmul<Space, Blend, A, B, C>;
  const auto strips = ceil_div<Index>(columns_of(c), Kernel::lanes * Kernel::columns);
  const Index teams = ceil_div<Index>(items_of(c) * rows_of(c), Kernel::threads) * strips;
  launch("ridgeline::matmul::interchanged", space,
         typename Kernel::Policy(space, league_size(teams), Kernel::threads, Kernel::lanes),
         Kernel{blend, a, b, c, static_cast<int>(strips)});
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
