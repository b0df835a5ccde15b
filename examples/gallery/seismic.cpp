// Fires a shot, and compares when its peak reaches the receivers with the exact time. Saves the pressure.
#include "seismic.hpp"

#include "program.hpp"

using namespace gallery;
using Shot = Seismic<Space, Real>;

/// The pressure in an endless plane of the slow rock, but for a factor: the wavelet, spread by Green's
/// function.
double exact_pressure(double distance, double time) {
  double sum = 0;
  for (int part = 0; part < 400; ++part)
    sum += ricker(time - distance / Shot::slow * std::cosh(0.01 * (part + 0.5)));
  return sum;
}

/// Where a function of whole times peaks between two of them, by a parabola through its highest value.
template <class Function>
double peak_time(const Function& f, Index first, Index last) {
  Index top = first + 1;
  for (Index time = top; time < last; ++time) top = f(time) > f(top) ? time : top;
  return top + 0.5 * (f(top + 1) - f(top - 1)) / (2 * f(top) - f(top + 1) - f(top - 1));
}

void simulate(Run& run) {
  Shot shot(Space(), run.side, run.steps);
  run.advance(shot, run.steps);
  run.report(shot.stepper.field(Shot::P));

  const auto traces = on_host(shot.traces);
  int reached = 0;
  double worst = 0, latest = 0;
  for (std::size_t k = 0; k < shot.receivers.size(); ++k) {
    const Index x = shot.receivers[k][1], distance = std::abs(x - shot.source[1]);
    const auto first = static_cast<Index>(distance / Shot::slow) + 10, last = first + 80;
    // Left out: those beside the source or in the sponge, and those that the wave has not passed.
    if (distance < 8 || distance + shot.sponge_width + 8 > run.side / 2 || last > run.steps) continue;
    const double found = peak_time([&](Index time) -> double { return traces(time - 1, k); }, first, last);
    const double exact = peak_time([&](Index time) { return exact_pressure(distance, time); }, first, last);
    ++reached;
    worst = worse(worst, std::abs(found - exact));
    latest = std::max(latest, exact);
  }
  if (reached == 0) {
    std::puts("no arrival: that needs a larger side or more steps");
  } else {
    std::printf("arrivals at %d receivers, up to step %.0f: largest error in steps %.3f\n", reached, latest,
                worst);
  }
}

int main(int count, char** arguments) {
  return run_program(count, arguments, {"seismic", 2, 512, 720}, simulate);
}
