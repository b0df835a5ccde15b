// Maxwell's equations in a metal cube, by Yee's scheme. The cells and the speed of light are 1.
//   dH/dt = -curl E        dE/dt = curl H
// E lies on the cells' edges and H on their faces, half a step earlier. Indices are (z, y, x).
#pragma once
#include "grid.hpp"

namespace gallery {

template <class T>
struct Faraday : Stencil {
  static constexpr int fields = 3, inputs = 3;
  T dt;

  template <class F>
  KOKKOS_FUNCTION auto operator()(F hx, F hy, F hz, F ex, F ey, F ez) const {
    return results(hx() - dt * ((ez(0, 1, 0) - ez()) - (ey(1, 0, 0) - ey())),
                   hy() - dt * ((ex(1, 0, 0) - ex()) - (ez(0, 0, 1) - ez())),
                   hz() - dt * ((ey(0, 0, 1) - ey()) - (ex(0, 1, 0) - ex())));
  }
};

template <class T>
struct Ampere : Stencil {
  static constexpr int fields = 3, inputs = 3;
  T dt;

  template <class F>
  KOKKOS_FUNCTION auto operator()(F ex, F ey, F ez, F hx, F hy, F hz) const {
    return results(ex() + dt * ((hz() - hz(0, -1, 0)) - (hy() - hy(-1, 0, 0))),
                   ey() + dt * ((hx() - hx(-1, 0, 0)) - (hz() - hz(0, 0, -1))),
                   ez() + dt * ((hy() - hy(0, 0, -1)) - (hx() - hx(0, -1, 0))));
  }
};

template <class Space, class T>
struct Fdtd {
  using Field = Volume<Space, T>;
  enum { Ex, Ey, Ez, Hx, Hy, Hz };
  static constexpr double dt = 0.5;  // stable up to 1 / sqrt(3)
  /// Each component of E starts as one standing wave, with so many half waves along z, y and x.
  static constexpr int modes[3][3] = {{1, 1, 0}, {1, 0, 2}, {0, 2, 3}};

  static auto yee() {
    return stages(on<Hx, Hy, Hz, Ex, Ey, Ez>(Faraday<T>{{}, dt}),
                  on<Ex, Ey, Ez, Hx, Hy, Hz>(Ampere<T>{{}, dt}));
  }

  /// On metal, E has no part along the wall. A high wall goes through the first ghost's edges, which are
  /// held at 0. A low wall goes through the first cell's, where an even H leaves E at the 0 that it starts
  /// with.
  static Boundaries metal() {
    Boundaries walls;
    const Boundary zero = Boundary::fixed(0).at_outer_node();
    walls.high(0, Ex) = walls.high(0, Ey) = zero;
    walls.high(1, Ez) = walls.high(1, Ex) = zero;
    walls.high(2, Ey) = walls.high(2, Ez) = zero;
    return walls;
  }

  template <class... Options>
  Fdtd(const Space& space, Index side, Index most_steps, const Options&... options)
      : ex("ex", side, side, side),
        ey("ey", side, side, side),
        ez("ez", side, side, side),
        hx("hx", side, side, side),
        hy("hy", side, side, side),
        hz("hz", side, side, side),
        stepper(space, yee(), std::tie(ex, ey, ez, hx, hy, hz), metal(), options...) {
    for (const int slot : {Ex, Ey, Ez}) {
      excite(space, slot, pi / side);
      traces[slot] = Plane<Space, T>("trace", most_steps, 1);
      stepper.record(slot, {Place{side / 4, side / 4, side / 4}}, traces[slot]);
    }
  }

  void excite(const Space& space, int slot, double k) {
    const double kz = k * modes[slot][0], ky = k * modes[slot][1], kx = k * modes[slot][2];
    fill(
        space, stepper.field(slot), KOKKOS_LAMBDA(Index z, Index y, Index x) {
          return (kz > 0 ? std::sin(kz * z) : 1) * (ky > 0 ? std::sin(ky * y) : 1) *
                 (kx > 0 ? std::sin(kx * x) : 1);
        });
  }

  void advance(Index steps) { stepper.advance(steps); }

  Field ex, ey, ez, hx, hy, hz;
  Plane<Space, T> traces[3];  // of Ex, Ey and Ez at one cell
  ridgeline::Stepper<Space, decltype(yee()), Field, Field, Field, Field, Field, Field> stepper;
};

}  // namespace gallery
