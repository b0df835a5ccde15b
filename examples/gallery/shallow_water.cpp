// Breaks a dam, and compares the depth across it with Stoker's solution. Saves the depth.
#include "shallow_water.hpp"

#include "program.hpp"

using namespace gallery;
using Basin = ShallowWater<Space, Real>;

struct Depth : Stencil {
  static constexpr int axes = 2;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F h) const {
    return h();
  }
};

/// The exact depth where distance / time = `speed`: deep water, a fan, a plateau, and a bore into shallow
/// water.
double stoker(double speed) {
  const double wave = std::sqrt(Basin::deep), ahead = Basin::shallow;
  double low = ahead, high = Basin::deep, plateau = 0, flow = 0;
  for (int halving = 0; halving < 50; ++halving) {  // until the fan and the bore give the same flow
    plateau = (low + high) / 2;
    flow = 2 * (wave - std::sqrt(plateau));
    (flow > (plateau - ahead) * std::sqrt((1 / plateau + 1 / ahead) / 2) ? low : high) = plateau;
  }
  if (speed > plateau * flow / (plateau - ahead)) return ahead;
  return speed < -wave                       ? Basin::deep
         : speed < flow - std::sqrt(plateau) ? std::pow((2 * wave - speed) / 3, 2)
                                             : plateau;
}

void simulate(Run& run) {
  Basin basin(Space(), run.side, run.steps);
  const auto mass = [&] { return basin.stepper.sum(on<Basin::H>(Depth{})); };
  const double mass_at_start = mass();
  run.advance(basin, run.steps);
  run.report(basin.stepper.field(Basin::H));
  std::printf("mass: relative change %.3e\n", std::abs(mass() / mass_at_start - 1));

  const double time = basin.stepper.time();
  if (time == 0 || time > 0.4 * run.side) {
    std::puts("no Stoker's solution: it holds from the first step until the walls' echoes come");
    return;
  }
  const auto h = on_host(basin.stepper.field(Basin::H));
  double error = 0;
  for (Index i = 0; i < run.side; ++i)
    error += std::abs(h(i, i) - stoker((2 * i + 1 - run.side) / std::sqrt(2) / time)) / run.side;
  std::printf("depth along the diagonal at time %.1f, against Stoker's: mean error %.3e\n", time, error);
}

int main(int count, char** arguments) {
  return run_program(count, arguments, {"shallow_water", 2, 512, 512}, simulate);
}
