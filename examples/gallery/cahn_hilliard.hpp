// A mixture separates into two phases, c = -1 and c = 1, in a closed box. The cells are 1.
//   mu = c³ - c - kappa (laplacian of c)        dc/dt = laplacian of mu
#pragma once
#include "grid.hpp"

namespace gallery {

template <class T>
struct Potential : Stencil {
  static constexpr int axes = 2, inputs = 1;
  T kappa;

  template <class F>
  KOKKOS_FUNCTION auto operator()(F /*mu*/, F c) const {
    return c() * (c() * c() - 1) - kappa * laplacian(c);
  }
};

template <class T>
struct Separate : Stencil {
  static constexpr int axes = 2, inputs = 1;
  T dt;

  template <class F>
  KOKKOS_FUNCTION auto operator()(F c, F mu) const {
    return c() + dt * laplacian(mu);
  }
};

template <class Space, class T>
struct CahnHilliard {
  using Field = Plane<Space, T>;
  enum { C, Mu };                                // Mu has no view, and so is a temporary
  static constexpr double kappa = 1, dt = 0.02;  // stable up to 1 / (8 + 32 kappa)

  static auto scheme() {
    return stages(on<Mu, C>(Potential<T>{{}, T(kappa)}), on<C, Mu>(Separate<T>{{}, T(dt)}));
  }

  /// Walls are even by default, so that nothing flows through them.
  template <class... Options>
  CahnHilliard(const Space& space, Index side, Index /*most_steps*/, const Options&... options)
      : c("c", side, side), stepper(space, scheme(), std::tie(c), Boundaries(), options...) {
    mix(space, side);
  }

  void mix(const Space& space, Index side) {
    fill(
        space, stepper.field(C), KOKKOS_LAMBDA(Index y, Index x) { return 0.01 * noise(y * side + x); });
  }

  void advance(Index steps) { stepper.advance(steps); }

  Field c;
  ridgeline::Stepper<Space, decltype(scheme()), Field> stepper;
};

}  // namespace gallery
