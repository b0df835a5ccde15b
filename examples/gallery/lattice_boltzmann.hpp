// A force drives a fluid along a channel, by the D2Q9 lattice Boltzmann scheme. The cells and the step are 1.
//   f(x + e, t + 1) = f + omega (equilibrium - f) + 3 w e . force
// for nine velocities e with weights w. The fields hold f - w, which keeps a slow flow's digits.
// Indices are (y, x); north is +y and east is +x.
#pragma once
#include "grid.hpp"

namespace gallery {

template <class T>
struct StreamAndCollide : Stencil {
  static constexpr int axes = 2, fields = 9;
  static constexpr bool is_box = true, takes_cell = true;
  T omega, force, last_row;

  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F rest, F east, F west, F north, F south, F north_east, F south_west,
                                  F north_west, F south_east, Cell cell) const {
    // Stream: pull each from where it was. What would come out of a wall is what went into it, turned round.
    const auto bottom = cell.index(0) <= 0, top = cell.index(0) >= last_row;
    const auto e = east(0, -1), w = west(0, 1);
    const auto n = where(bottom, south(), north(-1, 0)), s = where(top, north(), south(1, 0));
    const auto ne = where(bottom, south_west(), north_east(-1, -1)),
               sw = where(top, north_east(), south_west(1, 1));
    const auto nw = where(bottom, south_east(), north_west(-1, 1)),
               se = where(top, north_west(), south_east(1, -1));

    // The density is 1 + excess, the momentum (jx, jy) and the velocity (u, v).
    const auto excess = rest() + (e + w) + (n + s) + (ne + sw) + (nw + se);
    const auto jx = (e - w) + (ne - sw) - (nw - se), jy = (n - s) + (ne - sw) + (nw - se);
    const auto volume = ridgeline::reciprocal(1 + excess);
    const auto u = jx * volume, v = jy * volume;

    // Collide. Opposite velocities share an even part of their gain, and an odd one with opposite signs.
    const auto isotropic = excess - 1.5 * (jx * u + jy * v);
    const T straight = omega * T(1.0 / 9), diagonal = omega * T(1.0 / 36), kept = 1 - omega;
    const auto even_x = straight * (isotropic + 4.5 * jx * u), even_y = straight * (isotropic + 4.5 * jy * v);
    const auto even_ne = diagonal * (isotropic + 4.5 * (jx + jy) * (u + v));
    const auto even_nw = diagonal * (isotropic + 4.5 * (jy - jx) * (v - u));
    const auto odd_x = 3 * straight * jx + force * T(1.0 / 3), odd_y = 3 * straight * jy;
    const auto odd_ne = 0.25 * (odd_y + odd_x), odd_nw = 0.25 * (odd_y - odd_x);
    return results(kept * rest() + 4 * straight * isotropic,                    //
                   kept * e + even_x + odd_x, kept * w + even_x - odd_x,        //
                   kept * n + even_y + odd_y, kept * s + even_y - odd_y,        //
                   kept * ne + even_ne + odd_ne, kept * sw + even_ne - odd_ne,  //
                   kept * nw + even_nw + odd_nw, kept * se + even_nw - odd_nw);
  }
};

template <class Space, class T>
struct LatticeBoltzmann {
  using Field = Plane<Space, T>;
  enum { Rest, East, West, North, South, NorthEast, SouthWest, NorthWest, SouthEast };
  /// At this viscosity, sqrt(3) / 12, the walls lie exactly half a cell beyond the outer rows.
  static constexpr double viscosity = 0.14433756729740643, omega = 1 / (3 * viscosity + 0.5);
  static constexpr double final_speed = 0.05;  // in the middle of the channel

  static Boundaries channel() {
    Boundaries walls;
    walls.low(1) = walls.high(1) = Boundary::periodic();
    return walls;
  }

  /// The fluid starts at rest, where every field is 0.
  template <class... Options>
  LatticeBoltzmann(const Space& space, Index side, Index /*most_steps*/, const Options&... options)
      : force(8 * viscosity * final_speed / side / side),
        f{Field("rest", side, side),       Field("east", side, side),       Field("west", side, side),
          Field("north", side, side),      Field("south", side, side),      Field("north east", side, side),
          Field("south west", side, side), Field("north west", side, side), Field("south east", side, side)},
        stepper(space, StreamAndCollide<T>{{}, T(omega), T(force), T(side - 1)},
                std::tie(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8]), channel(), options...) {}

  void advance(Index steps) { stepper.advance(steps); }

  double force;
  Field f[9];
  ridgeline::Stepper<Space, StreamAndCollide<T>, Field, Field, Field, Field, Field, Field, Field, Field, Field>
      stepper;
};

}  // namespace gallery
