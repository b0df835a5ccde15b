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
  const auto product = [&](const auto& a, const auto& b, const auto& c) {
    return detail::matmul_on<Traits<Space>, detail::WorkerNeeds>(space, detail::Blend<T>{1, 0}, a,
                                                                 b, c, options, workspace);
  };
  if (p.batch == 1 && !p.a_transposed && !p.b_transposed) {
    const auto matrix = [](auto* data, Index rows, Index columns) {
      return Kokkos::View<decltype(&data), Kokkos::LayoutRight, Where, Unmanaged>(data, rows,
                                                                                  columns);
    };
    return product(matrix(p.a, p.m, p.k), matrix(p.b, p.k, p.n), matrix(p.c, p.m, p.n));
  }
  const auto stack = [&](auto* data, Index rows, Index columns, bool transposed) {
    return Kokkos::View<decltype(data)**, Kokkos::LayoutStride, Where, Unmanaged>(
        data, Kokkos::LayoutStride(p.batch, rows * columns, rows, transposed ? 1 : columns, columns,
                                   transposed ? rows : 1));
  };
  return product(stack(p.a, p.m, p.k, p.a_transposed), stack(p.b, p.k, p.n, p.b_transposed),
                 stack(p.c, p.m, p.n, false));
}

}  // namespace ridgeline
