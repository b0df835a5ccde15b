// What the five problems share: square and cubic grids, and a way to fill them.
#pragma once
#include <Kokkos_Core.hpp>
#include <cstdint>
#include <ridgeline/kernels/stencil/stencil.hpp>
#include <vector>

namespace gallery {

using ridgeline::Boundaries, ridgeline::Boundary, ridgeline::Index, ridgeline::on, ridgeline::Place,
    ridgeline::results, ridgeline::stages, ridgeline::Stencil;

inline constexpr double pi = 3.14159265358979323846;

template <class Space, class T>
using Line = Kokkos::View<T*, Kokkos::LayoutRight, typename Space::memory_space>;
template <class Space, class T>
using Plane = Kokkos::View<T**, Kokkos::LayoutRight, typename Space::memory_space>;
template <class Space, class T>
using Volume = Kokkos::View<T***, Kokkos::LayoutRight, typename Space::memory_space>;

template <class View, class Function>
struct SetCell {
  View view;
  Function value;

  KOKKOS_FUNCTION void operator()(Index cell) const {
    if constexpr (View::rank == 1) {
      view(cell) = value(cell);
    } else if constexpr (View::rank == 2) {
      const Index nx = view.extent(1);
      view.data()[cell] = value(cell / nx, cell % nx);
    } else {
      const Index ny = view.extent(1), nx = view.extent(2);
      view.data()[cell] = value(cell / nx / ny, cell / nx % ny, cell % nx);
    }
  }
};

/// Sets each cell of a Line, Plane or Volume to `value` of its indices.
template <class Space, class View, class Function>
void fill(const Space& space, const View& view, const Function& value) {
  Kokkos::parallel_for("gallery::fill",
                       Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(space, 0, view.size()),
                       SetCell<View, Function>{view, value});
}

/// Between -1 and 1, and the same for the same seed on every processor.
KOKKOS_INLINE_FUNCTION double noise(std::uint64_t seed) {
  for (int round = 0; round < 3; ++round)
    seed = (seed ^ (seed >> 29)) * 6364136223846793005U + 1442695040888963407U;
  return static_cast<double>(seed >> 11) * 0x1p-52 - 1;
}

/// The five-point Laplacian, for cells of unit size.
template <class F>
KOKKOS_INLINE_FUNCTION auto laplacian(F f) {
  return f(-1, 0) + f(1, 0) + f(0, -1) + f(0, 1) - 4 * f();
}

}  // namespace gallery
