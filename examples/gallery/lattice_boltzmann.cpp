// Starts a flow along a channel, and compares it with Poiseuille's. Saves the velocity along the channel.
#include "lattice_boltzmann.hpp"

#include "program.hpp"

using namespace gallery;
using Channel = LatticeBoltzmann<Space, Real>;

/// The exact velocity at a share `y` of the width: the final parabola, less the waves that have yet to die.
double poiseuille(double y, double width, double time) {
  double share = 4 * y * (1 - y);
  for (int n = 1; n < 2000; n += 2) {
    const double k = n * pi;
    share -=
        32 / (k * k * k) * std::sin(k * y) * std::exp(-Channel::viscosity * k * k * time / (width * width));
  }
  return Channel::final_speed * share;
}

/// The fields are those after a collision, which has added a step's force; the fluid has had half of it.
Channel::Field velocity(Channel& channel, Index side) {
  Kokkos::Array<Channel::Field, 9> f;
  for (int slot = 0; slot < 9; ++slot) f[slot] = channel.stepper.field(slot);
  const double force = channel.force;
  Channel::Field u("u", side, side);
  fill(
      Space(), u, KOKKOS_LAMBDA(Index y, Index x) {
        const int eastward[] = {0, 1, -1, 0, 0, 1, -1, -1, 1};
        double density = 1, momentum = -force / 2;
        for (int slot = 0; slot < 9; ++slot) {
          density += f[slot](y, x);
          momentum += eastward[slot] * f[slot](y, x);
        }
        return momentum / density;
      });
  return u;
}

void simulate(Run& run) {
  Channel channel(Space(), run.side, run.steps);
  run.advance(channel, run.steps);
  const auto u = on_host(velocity(channel, run.side));
  run.report(u);

  if (run.steps == 0) return;
  const double time = run.steps - 0.5, middle = poiseuille(0.5, run.side, time);
  double worst = 0;
  for (Index y = 0; y < run.side; ++y) {
    const double exact = poiseuille((y + 0.5) / run.side, run.side, time);
    for (Index x = 0; x < run.side; ++x) worst = worse(worst, std::abs(u(y, x) - exact));
  }
  std::printf("velocity against Poiseuille's, which is %.5f in the middle: relative error %.3e\n", middle,
              worst / middle);
}

int main(int count, char** arguments) {
  return run_program(count, arguments, {"lattice_boltzmann", 2, 128, 40'000}, simulate);
}
