// Lets a mixture separate. Its mass must stay, its energy fall, and a small ripple grow at the rate that
// linear theory gives. Saves c.
#include "cahn_hilliard.hpp"

#include "program.hpp"

using namespace gallery;
using Mixture = CahnHilliard<Space, Real>;

struct Energy : Stencil {
  static constexpr int axes = 2;
  double kappa;

  template <class F>
  KOKKOS_FUNCTION auto operator()(F c) const {
    return 0.25 * pow(c() * c() - 1, 2) + 0.5 * kappa * (pow(c(0, 1) - c(), 2) + pow(c(1, 0) - c(), 2));
  }
};

/// Its sum is the part of c with the wave number k along x. With k = 0 that is the mass.
struct Ripple : Stencil {
  static constexpr int axes = 2;
  static constexpr bool takes_cell = true;
  double k;

  template <class F, class Cell>
  KOKKOS_FUNCTION auto operator()(F c, Cell cell) const {
    return c() * cos(k * (cell.index(1) + 0.5));
  }
};

void simulate(Run& run) {
  Mixture mixture(Space(), run.side, run.steps);
  const auto mean = [&](const auto& expression) {
    return mixture.stepper.sum(expression) / run.side / run.side;
  };
  const Energy energy{{}, Mixture::kappa};
  const double k = pi * std::round(run.side / 8.0) / run.side;  // a wave of about 16 cells
  const double mass_at_start = mean(Ripple{{}, 0}), ripple_at_start = mean(Ripple{{}, k});
  std::vector<double> energies{mean(energy)};

  const Index early = std::min<Index>(run.steps, 100);  // while c is still small
  run.advance(mixture, early);
  const double growth = std::log(mean(Ripple{{}, k}) / ripple_at_start) / (early * Mixture::dt);
  for (Index part = 1; part <= 10; ++part) {
    run.advance(mixture, early + (run.steps - early) * part / 10 - mixture.stepper.step());
    energies.push_back(mean(energy));
  }
  run.report(mixture.stepper.field(Mixture::C));

  double rise = 0;
  for (std::size_t at = 1; at < energies.size(); ++at) rise = worse(rise, energies[at] - energies[at - 1]);
  std::printf("mass of a cell: change %.3e\n", std::abs(mean(Ripple{{}, 0}) - mass_at_start));
  std::printf("energy of a cell: from %.5f to %.5f, largest rise %.3e\n", energies.front(), energies.back(),
              rise);
  const double exact = k * k * (1 - Mixture::kappa * k * k);
  if (early > 0)
    std::printf("growth rate: %.5f, exact %.5f, error %.3e\n", growth, exact, std::abs(growth / exact - 1));
}

int main(int count, char** arguments) {
  return run_program(count, arguments, {"cahn_hilliard", 2, 512, 20'000}, simulate);
}
