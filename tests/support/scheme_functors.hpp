// The stencils of the tested schemes. Each is lopsided, so that a mirrored or swapped axis shows,
// and none amplifies rounding errors much.
#pragma once

#include "ridgeline/kernels/stencil/stencil.hpp"
#include "ridgeline/tests/support/schemes.hpp"

namespace ridgeline::test {

struct Weighted : Stencil {
  double w[8]{};

  explicit Weighted(const Coefficients& from) { std::copy_n(from.weights, 8, w); }
};

struct Faraday : Weighted {
  static constexpr int fields = 2, inputs = 1;
  using Weighted::Weighted;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F hx, F hy, F e) const {
    return results(0.5 * hx() + 0.25 * (w[0] * e(0, 1, 0) - w[1] * e(0, 0, 1)),
                   0.5 * hy() + 0.25 * w[2] * (e(1, 0, 0) - e()));
  }
};

struct Ampere : Weighted {
  static constexpr int inputs = 2;
  using Weighted::Weighted;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F e, F hx, F hy) const {
    return 0.5 * e() + 0.125 * (w[3] * (hy() - hy(-1, 0, 0)) + w[4] * hx(0, -1, 0) + hx(0, 0, -1));
  }
};

struct Potential : Weighted {
  static constexpr int axes = 2, inputs = 2;
  using Weighted::Weighted;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F /*mu*/, F c, F mobility) const {
    return 0.25 * (w[0] * c(-1, 0) + w[1] * c(0, 1) + c(0, -1) + mobility(1, 0) * c(1, 0));
  }
};

struct Separate : Weighted {
  static constexpr int axes = 2, inputs = 2;
  static constexpr bool is_box = true;
  using Weighted::Weighted;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F c, F mu, F mobility) const {
    return 0.375 * c() + 0.125 * (w[2] * mu(-1, -1) + w[3] * mu(1, 1) + w[4] * c(1, -1) +
                                  mobility(-1, 1) * mu(-1, 1));
  }
};

template <class Space>
struct Shot : Weighted {
  static constexpr int axes = 2, radius = 4, inputs = 1;
  static constexpr bool has_earlier = true, takes_cell = true;
  Kokkos::View<float*, Space> first_sponge;
  Kokkos::View<double*, Space> second_sponge;

  using Weighted::Weighted;
  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F u, F earlier, F speed, Cell cell) const {
    const auto near = w[0] * u(-4, 0) + w[1] * u(3, 0) + w[2] * u(0, 4) + w[3] * u(0, -2) +
                      u(4, 0) + u(0, -4) + speed() * u(1, 0);
    const auto sponge = cell.along(0, first_sponge) - 0.5 * cell.along(1, second_sponge);
    const auto ramp = (cell.index(0) - 2 * cell.index(1)) / 4096;
    return 0.0625 * near + 0.25 * sponge * earlier() + cell.dt() * u() + ramp +
           0.125 * (cell.time() - static_cast<double>(cell.step() % 3));
  }
};

/// Its footprints are known only when it runs.
struct Roam : Weighted {
  static constexpr int axes = 2, radius = 2, inputs = 1;
  static constexpr bool is_box = true;
  int own[2], other[2];
  bool reads_own;

  Roam(const Coefficients& from, int stage, bool should_read_own)
      : Weighted(from),
        own{from.offsets[2 * stage][0], from.offsets[2 * stage][1]},
        other{from.offsets[2 * stage + 1][0], from.offsets[2 * stage + 1][1]},
        reads_own(should_read_own) {}
  template <class F>
  KOKKOS_FUNCTION auto operator()(F a, F b) const {
    const auto theirs = 0.5 * w[0] * b(other[0], other[1]);
    return reads_own ? theirs + 0.5 * a(own[0], own[1]) : theirs;
  }
};

/// It needs nothing but a Stencil's first form.
struct Drift : Weighted {
  static constexpr int axes = 2, fields = 2;
  using Weighted::Weighted;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F a, F b) const {
    return results(0.5 * a(0, -1) + 0.25 * (w[0] * b(1, 0) + a(-1, 0)),
                   0.5 * w[1] * b(0, 1) + 0.5 * a());
  }
};

/// Where a field is uniform, each right-hand side below is this, which u = 1 / (1 + t^2) solves.
template <class Value>
KOKKOS_FUNCTION auto reaction(const Value& u, double time) {
  const double exact = 1 / (1 + time * time);
  return 0.25 * (exact * exact - u * u) + 0.5 * (exact - u) - 2 * time * exact * exact;
}

struct Smear : Weighted {
  static constexpr bool is_box = true, takes_cell = true;
  using Weighted::Weighted;
  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F u, Cell cell) const {
    const auto ramp = (cell.index(0) + 2 * cell.index(1) - cell.index(2)) / 4096;
    return w[0] * (u(-1, -1, -1) - u(1, 1, 1)) + w[1] * (u(1, -1, 1) - u(0, 1, -1)) +
           ramp * (u(-1, 1, 0) - u(1, 0, -1)) + reaction(u(), cell.time());
  }
};

struct Flow : Weighted {
  static constexpr int axes = 2, fields = 2;
  static constexpr bool takes_cell = true;
  using Weighted::Weighted;
  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F h, F q, Cell cell) const {
    return results(
        w[0] * (q(1, 0) - q(0, -1)) + reaction(h(), cell.time()),
        w[1] * (h(0, 1) - h(-1, 0)) + cell.dt() * (q(-1, 0) - q()) + reaction(q(), cell.time()));
  }
};

struct Flux : Weighted {
  static constexpr int axes = 1, radius = 2, inputs = 1;
  static constexpr bool takes_cell = true;
  using Weighted::Weighted;
  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F /*flux*/, F u, Cell cell) const {
    return w[0] * u(2) + w[1] * u(-1) + 0.25 * cell.time();
  }
};

struct Divergence : Weighted {
  static constexpr int axes = 1, radius = 3, inputs = 1;
  static constexpr bool takes_cell = true;
  using Weighted::Weighted;
  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F u, F flux, Cell cell) const {
    return 0.5 * (flux(-3) - flux(1)) + w[2] * (u(3) - u(-2)) + reaction(u(), cell.time());
  }
};

struct Conduct : Weighted {
  static constexpr int axes = 2, inputs = 1;
  static constexpr bool takes_cell = true;
  using Weighted::Weighted;
  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F u, F kappa, Cell cell) const {
    return (1 + 0.25 * kappa(0, 1)) * (u(0, 1) - u()) + (1 + 0.5 * w[0]) * (u(1, 0) - u()) +
           u(0, -1) + u(-1, 0) - 2 * u() + reaction(u(), cell.time());
  }
};

struct Local : Stencil {
  static constexpr int axes = 2;
  static constexpr bool takes_cell = true;
  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F a, F b, Cell cell) const {
    return a() * (1 + 0.25 * b() + (cell.index(0) - cell.index(1)) / 8192 + cell.time() / 256);
  }
};

struct Slope : Stencil {
  static constexpr int axes = 2;
  static constexpr bool is_box = true;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F a) const {
    return 0.5 * (a(1, 0) - a(0, -1)) + 0.25 * a(-1, 1);
  }
};

}  // namespace ridgeline::test
