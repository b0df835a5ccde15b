// The two plain loop orders of C = alpha A B + beta C.
#pragma once

#include "ridgeline/backends/traits.hpp"
#include "ridgeline/kernels/matmul/blend.hpp"

namespace ridgeline::detail {

/// The textbook loop, i-j-k: each element of C is a dot product that walks down a column of B.
template <class T, class A, class B, class C>
struct NaiveMatmul {
  Blend<T> blend;
  A a;
  B b;
  C c;

  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    const auto depth = static_cast<Index>(a.extent(1));
    T sum = 0;
    for (Index k = 0; k < depth; ++k) sum += a(i, k) * b(k, j);
    blend(c(i, j), sum);
  }
};

template <class Space, class T, class A, class B, class C>
void naive_matmul(const Space& space, Blend<T> blend, const A& a, const B& b, const C& c) {
  using Policy = Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>, Kokkos::IndexType<Index>>;
  launch("ridgeline::matmul::naive", space,
         Policy(space, {0, 0}, {static_cast<Index>(c.extent(0)), static_cast<Index>(c.extent(1))}),
         NaiveMatmul<T, A, B, C>{blend, a, b, c});
}

/// i-k-j: a thread takes a strip of one row of C, with j across its vector lanes, so that B is read
/// along its rows.
template <class Space, class T, class A, class B, class C>
struct InterchangedMatmul {
  using Policy = Kokkos::TeamPolicy<Space>;
  static constexpr int threads = Traits<Space>::strip_threads;
  static constexpr int lanes = Traits<Space>::strip_lanes;
  static constexpr int columns = Traits<Space>::strip_columns;

  Blend<T> blend;
  A a;
  B b;
  C c;
  int strips;

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const Index i = Index{team.league_rank() / strips} * threads + team.team_rank();
    if (i >= static_cast<Index>(c.extent(0))) return;
    const Index strip = Index{team.league_rank() % strips} * lanes * columns;
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, int{lanes}),
                         [&](int lane) { run_lane(i, strip + lane); });
  }

  RIDGELINE_INLINE void run_lane(Index i, Index first) const {
    const Index remaining = ceil_div<Index>(static_cast<Index>(c.extent(1)) - first, lanes);
    const int count = static_cast<int>(lesser<Index>(columns, remaining));
    const auto depth = static_cast<Index>(a.extent(1));
    T sums[columns] = {};
    for (Index k = 0; k < depth; ++k) {
      const T factor = a(i, k);
      if (count == columns) {
        RIDGELINE_UNROLL_FIXED
        for (Index j = 0; j < columns; ++j) sums[j] += factor * b(k, first + j * lanes);
      } else {
        RIDGELINE_UNROLL_FIXED
        for (Index j = 0; j < (lanes > 1 ? columns : count); ++j) {
          if (j < count) sums[j] += factor * b(k, first + j * lanes);
        }
      }
    }
    RIDGELINE_UNROLL_FIXED
    for (Index j = 0; j < columns; ++j) {
      if (j < count) blend(c(i, first + j * lanes), sums[j]);
    }
  }
};

template <class Space, class T, class A, class B, class C>
void interchanged_matmul(const Space& space, Blend<T> blend, const A& a, const B& b, const C& c) {
  using Kernel = InterchangedMatmul<Space, T, A, B, C>;
  const auto strips =
      ceil_div<Index>(static_cast<Index>(c.extent(1)), Kernel::lanes * Kernel::columns);
  const Index teams = ceil_div<Index>(static_cast<Index>(c.extent(0)), Kernel::threads) * strips;
  launch("ridgeline::matmul::interchanged", space,
         typename Kernel::Policy(space, league_size(teams), Kernel::threads, Kernel::lanes),
         Kernel{blend, a, b, c, static_cast<int>(strips)});
}

}  // namespace ridgeline::detail
