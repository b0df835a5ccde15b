// A seismic shot: sound from a point source, in slow rock above fast rock. The cells and the step are 1.
//   d²p/dt² = c² (laplacian of p) + source
// It is of eighth order in space. A sponge along the walls damps what would come back. Indices are (z, x).
#pragma once
#include "grid.hpp"

namespace gallery {

template <class Table>
struct Sound : Stencil {
  static constexpr int axes = 2, radius = 4, inputs = 1;
  static constexpr bool has_earlier = true, takes_cell = true;
  Table sponge_z, sponge_x;  // the share of the wave that a step keeps

  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F p, F earlier, F c_squared, Cell cell) const {
    const auto ring = [&](int d) { return p(-d, 0) + p(d, 0) + p(0, -d) + p(0, d); };
    const auto curvature =
        -205.0 / 36 * p() + 8.0 / 5 * ring(1) - 1.0 / 5 * ring(2) + 8.0 / 315 * ring(3) - 1.0 / 560 * ring(4);
    const auto kept = cell.along(0, sponge_z) * cell.along(1, sponge_x);
    return kept * (2 * p() - kept * earlier() + c_squared() * curvature);
  }
};

/// Ricker's wavelet, with a period of 40 steps and its peak at step 50.
KOKKOS_INLINE_FUNCTION double ricker(double time) {
  const double phase = pi * (time - 50) / 40;
  return (1 - 2 * phase * phase) * std::exp(-phase * phase);
}

template <class Space, class T>
struct Seismic {
  using Field = Plane<Space, T>;
  using Table = Line<Space, T>;
  enum { P, Earlier, CSquared };
  static constexpr double slow = 0.3, fast = 0.45;  // stable up to 0.55
  static constexpr Index receiver_spacing = 4;

  template <class... Options>
  Seismic(const Space& space, Index side, Index most_steps, const Options&... options)
      : source{side / 3, side / 2},
        sponge_width(std::min<Index>(40, side / 6)),
        p("p", side, side),
        earlier("earlier", side, side),
        c_squared("c squared", side, side),
        sponge("sponge", side),
        wavelet("wavelet", most_steps, 1),
        traces("traces", most_steps, side / receiver_spacing),
        stepper(space, Sound<Table>{{}, sponge, sponge}, std::tie(p, earlier, c_squared), Boundaries(),
                options...) {
    fill_tables(space, side, sponge_width);
    for (Index k = 0; k < side / receiver_spacing; ++k) receivers.push_back({source[0], k * receiver_spacing});
    stepper.inject(P, {source}, wavelet);
    stepper.record(P, receivers, traces);
  }

  void fill_tables(const Space& space, Index side, Index width) {
    fill(
        space, c_squared,
        KOKKOS_LAMBDA(Index z, Index) { return 5 * z < 3 * side ? slow * slow : fast * fast; });
    fill(
        space, wavelet, KOKKOS_LAMBDA(Index step, Index) { return ricker(step); });
    fill(
        space, sponge, KOKKOS_LAMBDA(Index i) {
          const Index inside = width - (2 * i < side ? i : side - 1 - i);
          return inside > 0 ? std::exp(-0.06 * inside * inside / (width * width)) : 1;
        });
  }

  void advance(Index steps) { stepper.advance(steps); }

  Place source;
  std::vector<Place> receivers;  // a line at the source's depth
  Index sponge_width;
  Field p, earlier, c_squared;
  Table sponge;
  Plane<Space, T> wavelet, traces;  // a row for each step
  ridgeline::Stepper<Space, Sound<Table>, Field, Field, Field> stepper;
};

}  // namespace gallery
