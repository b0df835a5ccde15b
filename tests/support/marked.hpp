// A product with an epilogue. That compiles every shape again, so it has a file of its own.
#pragma once

#include "ridgeline/kernels/matmul/matmul.hpp"

namespace ridgeline::test {

template <class Value>
using Stack =
    Kokkos::View<Value***, Kokkos::LayoutStride, Kokkos::DefaultExecutionSpace::memory_space,
                 Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

Mapping marked_matmul(float alpha, const Stack<const float>& a, const Stack<const float>& b,
                      float beta, const Stack<float>& c, const MatmulOptions& options);

}  // namespace ridgeline::test
