// Diffusion's stencils: one forward-Euler update of a cell. Offsets are in the order z, y, x.
//
// Each adds a multiple of differences to the cell. Seven rounded weights would not sum to one, and
// in FP32 would visibly leak mass.
#pragma once

#include <limits>

#include "ridgeline/kernels/stencil/rule.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// kappa dt / h^2 along each axis.
template <class T>
struct Rates {
  T x, y, z;
};

struct DiffusionStencil : Stencil {
  static constexpr StencilLabels labels{"ridgeline::diffusion::naive",
                                        "ridgeline::diffusion::single_step",
                                        "ridgeline::diffusion::tuned"};
};

/// Equal rates allow a shorter form, provided that 6 f is never rounded on its own. What arrives
/// last is added last: the neighbours along x, out of a CPU's shuffles; or with `AboveLast`, the
/// plane that the level before has only just made.
template <class T, bool AboveLast>
struct EvenDiffusion : DiffusionStencil {
  static constexpr const char* name = "diffusion";
  T rate;

  template <class F>
  RIDGELINE_INLINE auto operator()(F f) const {
    const auto along_x = f(0, 0, -1) + f(0, 0, 1), along_y = f(0, -1, 0) + f(0, 1, 0);
    const auto sum = AboveLast ? ((along_x + along_y) + f(-1, 0, 0)) + f(1, 0, 0)
                               : (along_y + (f(-1, 0, 0) + f(1, 0, 0))) + along_x;
    return f() + rate * (sum - 6 * f());
  }
};

/// A neighbour of `f` on a grid of three axes, or on one of z and x.
template <int Axes, class F>
RIDGELINE_INLINE auto beside(const F& f, int z, [[maybe_unused]] int y, int x) {
  if constexpr (Axes == 3) {
    return f(z, y, x);
  } else {
    return f(z, x);
  }
}

template <class T, int Axes>
struct PlainDiffusion : DiffusionStencil {
  static constexpr const char* name = "diffusion";
  static constexpr int axes = Axes;
  Rates<T> rates;
  T gain;  ///< dt times the source

  template <class F>
  RIDGELINE_INLINE auto operator()(F f) const {
    const auto at = [&](int z, int y, int x) { return beside<Axes>(f, z, y, x); };
    auto change = gain + rates.x * ((at(0, 0, -1) + at(0, 0, 1)) - 2 * f());
    if constexpr (Axes == 3) change += rates.y * ((at(0, -1, 0) + at(0, 1, 0)) - 2 * f());
    return f() + (change + rates.z * ((at(-1, 0, 0) - 2 * f()) + at(1, 0, 0)));
  }
};

/// With fields of kappa and of sources. On a face, kappa is the harmonic mean of its two cells'.
template <class T, int Axes>
struct VaryingDiffusion : DiffusionStencil {
  static constexpr int axes = Axes, inputs = 2;
  static constexpr T tiny = std::numeric_limits<T>::min();
  Rates<T> rates;  ///< For the largest kappa.
  T unit;          ///< One over that kappa.
  T dt;

  template <class F>
  RIDGELINE_INLINE auto operator()(F f, F kappa, F source) const {
    // The mean is 2 a b / (a + b). Its 2 a comes in at the end, so where a is zero any other may
    // keep the divisor from being so.
    const auto own = where(kappa() < T{tiny}, 1, kappa());
    const auto flux = [&](int z, int y, int x) {
      const auto other = beside<Axes>(kappa, z, y, x);
      return other * reciprocal(own + other) * (beside<Axes>(f, z, y, x) - f());
    };
    auto change =
        rates.x * (flux(0, 0, -1) + flux(0, 0, 1)) + rates.z * (flux(-1, 0, 0) + flux(1, 0, 0));
    if constexpr (Axes == 3) change += rates.y * (flux(0, -1, 0) + flux(0, 1, 0));
    return f() + (2 * unit * kappa() * change + dt * source());
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
