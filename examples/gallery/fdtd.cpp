// Rings a metal cube, and compares the frequencies at a probe with the cube's resonances. Saves Ez.
#include "fdtd.hpp"

#include "program.hpp"

using namespace gallery;

/// In radians a step, by least squares: a sinusoid has e(n + 1) - 2 e(n) + e(n - 1) = -4 sin²(w / 2) e(n).
template <class Trace>
double frequency(const Trace& e, Index steps) {
  double curvature = 0, square = 0;
  for (Index n = 1; n + 1 < steps; ++n) {
    const double now = e(n, 0);
    curvature += now * (2 * now - e(n + 1, 0) - e(n - 1, 0));
    square += now * now;
  }
  return 2 * std::asin(std::sqrt(curvature / square) / 2);
}

void simulate(Run& run) {
  using Cavity = Fdtd<Space, Real>;
  Cavity cavity(Space(), run.side, run.steps);
  run.advance(cavity, run.steps);
  run.report(cavity.stepper.field(Cavity::Ez));

  if (run.steps < 3) {
    std::puts("no resonance: that needs 3 steps");
    return;
  }
  for (const int slot : {Cavity::Ex, Cavity::Ey, Cavity::Ez}) {
    const auto [z, y, x] = Cavity::modes[slot];
    const double exact = pi * std::sqrt(z * z + y * y + x * x) / run.side;
    const double found = frequency(on_host(cavity.traces[slot]), run.steps) / Cavity::dt;
    std::printf("resonance (%d, %d, %d): %.7f, exact %.7f, error %.3e\n", x, y, z, found, exact,
                std::abs(found / exact - 1));
  }
}

int main(int count, char** arguments) {
  return run_program(count, arguments, {"fdtd", 3, 96, 1000}, simulate);
}
