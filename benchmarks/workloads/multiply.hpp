// The library's product on the arrays that a baseline gets.
#pragma once

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline {

/// A plain product gets views whose layout the compiler knows, as a user's would.
template <class Space, class T>
Mapping multiply(const Space& space, const MatmulArguments<T>& p, const MatmulOptions& options,
                 Workspace<Space>& workspace) {
  using Where = typename Space::memory_space;
  using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  if (p.batch == 1 && !p.a_transposed && !p.b_transposed) {
    const auto matrix = [](auto* data, Index rows, Index columns) {
      return Kokkos::View<decltype(&data), Kokkos::LayoutRight, Where, Unmanaged>(data, rows,
                                                                                  columns);
    };
    return matmul(space, T{1}, matrix(p.a, p.m, p.k), matrix(p.b, p.k, p.n), T{0},
                  matrix(p.c, p.m, p.n), options, workspace);
  }
  const auto stack = [&](auto* data, Index rows, Index columns, bool transposed) {
    return Kokkos::View<decltype(data)**, Kokkos::LayoutStride, Where, Unmanaged>(
        data, Kokkos::LayoutStride(p.batch, rows * columns, rows, transposed ? 1 : columns, columns,
                                   transposed ? rows : 1));
  };
  return matmul(space, T{1}, stack(p.a, p.m, p.k, p.a_transposed),
                stack(p.b, p.k, p.n, p.b_transposed), T{0}, stack(p.c, p.m, p.n, false), options,
                workspace);
}

}  // namespace ridgeline
