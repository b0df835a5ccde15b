// A dam breaks in a closed basin. The depth is h and the velocity (u, v); the cells and gravity are 1.
//   dq/dt = -dF/dx - dG/dy,   q = (h, hu, hv),   F = (hu, hu u + h²/2, hv u),   G = (hv, hu v, hv v + h²/2)
// The fluxes are Lax and Friedrichs's, and the steps SSP-RK3's. Indices are (y, x).
#pragma once
#include "grid.hpp"

namespace gallery {

/// The time derivatives of h, hu and hv.
template <class T>
struct Flow : Stencil {
  static constexpr int axes = 2, fields = 3;
  static constexpr bool takes_cell = true;
  T courant;  // how far the fastest wave goes in a step

  template <class Value>
  struct Flux {
    Value mass, along, across;
  };
  /// Through a face, for the momenta along its normal and across it.
  template <class Value>
  KOKKOS_FUNCTION static Flux<Value> flux(const Value& h, const Value& along, const Value& across) {
    const auto velocity = along * ridgeline::reciprocal(h);
    return {along, along * velocity + 0.5 * h * h, across * velocity};
  }

  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F h, F hu, F hv, Cell cell) const {
    const auto west = flux(h(0, -1), hu(0, -1), hv(0, -1)), east = flux(h(0, 1), hu(0, 1), hv(0, 1));
    const auto south = flux(h(-1, 0), hv(-1, 0), hu(-1, 0)), north = flux(h(1, 0), hv(1, 0), hu(1, 0));
    const auto fastest = courant * ridgeline::reciprocal(decltype(h())(cell.dt()));
    return results(0.5 * (west.mass - east.mass + south.mass - north.mass + fastest * laplacian(h)),
                   0.5 * (west.along - east.along + south.across - north.across + fastest * laplacian(hu)),
                   0.5 * (west.across - east.across + south.along - north.along + fastest * laplacian(hv)));
  }
};

struct WaveSpeed : Stencil {
  static constexpr int axes = 2;

  template <class F>
  KOKKOS_FUNCTION auto operator()(F h, F hu, F hv) const {
    return ridgeline::max(abs(hu()), abs(hv())) * ridgeline::reciprocal(h()) + sqrt(h());
  }
};

template <class Space, class T>
struct ShallowWater {
  using Field = Plane<Space, T>;
  enum { H, Hu, Hv };
  static constexpr double courant = 0.4, deep = 1, shallow = 0.25;

  static auto scheme() { return ridgeline::ssp_rk3(Flow<T>{{}, T(courant)}); }

  /// A wall reflects the momentum towards it, and mirrors the rest.
  static Boundaries basin() {
    Boundaries walls;
    walls.low(0, Hv) = walls.high(0, Hv) = Boundary::odd();
    walls.low(1, Hu) = walls.high(1, Hu) = Boundary::odd();
    return walls;
  }

  template <class... Options>
  ShallowWater(const Space& space, Index side, Index /*most_steps*/, const Options&... options)
      : h("h", side, side),
        hu("hu", side, side),
        hv("hv", side, side),
        stepper(space, scheme(), std::tie(h, hu, hv), basin(), options...) {
    fill_behind_dam(space, side);
  }

  /// The dam runs from corner to corner, and halves the cells on its way.
  void fill_behind_dam(const Space& space, Index side) {
    fill(
        space, stepper.field(H), KOKKOS_LAMBDA(Index y, Index x) {
          const double share = x + y + 1 < side ? 1 : x + y + 1 == side ? 0.5 : 0;
          return shallow + share * (deep - shallow);
        });
  }

  /// Each step also finds the speed that sets the next one's length.
  void advance(Index steps) {
    if (stepper.step() == 0) fastest = stepper.max(WaveSpeed{});
    for (Index step = 0; step < steps; ++step)
      fastest = stepper.advance(1, courant / fastest, ridgeline::max_of(WaveSpeed{}));
  }

  Field h, hu, hv;
  double fastest = 0;
  ridgeline::Stepper<Space, decltype(scheme()), Field, Field, Field> stepper;
};

}  // namespace gallery
