// What benchmark.hpp needs to know of each problem.
#pragma once
#include "benchmark.hpp"
#include "cahn_hilliard.hpp"
#include "fdtd.hpp"
#include "lattice_boltzmann.hpp"
#include "seismic.hpp"
#include "shallow_water.hpp"

namespace gallery::models {

/// Unless a model says otherwise, it is a plane, all its views evolve, and they are all that it gives.
template <template <class, class> class Problem>
struct Model {
  template <class Space, class T>
  using Simulation = Problem<Space, T>;
  static constexpr std::array axes{"nx", "ny"};

  template <class Space, class T>
  static auto view(Problem<Space, T>& simulation, int slot) {
    return simulation.stepper.field(slot);
  }
  template <class Space, class T>
  static std::vector<T> outputs(const Problem<Space, T>& /*simulation*/) {
    return {};
  }
};

struct Fdtd : Model<gallery::Fdtd> {
  static constexpr const char *name = "fdtd", *summary = "Maxwell's equations in a metal cube";
  static constexpr std::array axes{"nx", "ny", "nz"};
  static constexpr int words = 12, operations = 30, views = 6, fields = 6, plain_grids = 6;

  static double start(int /*slot*/, double noise) { return noise; }
  template <class T>
  static void plain(plain::State<T>& state, Index steps) {
    plain::fdtd(state, steps);
  }
  template <class Space, class T>
  static std::vector<T> outputs(const gallery::Fdtd<Space, T>& cavity) {
    std::vector<T> values;
    for (const auto& trace : cavity.traces) append(values, trace);
    return values;
  }
};

struct Seismic : Model<gallery::Seismic> {
  static constexpr const char *name = "seismic",
                              *summary = "a shot with receivers and a sponge, to eighth order";
  static constexpr int words = 4, operations = 28, views = 3, fields = 2, plain_grids = 3;

  static double start(int slot, double noise) { return slot == 2 ? 0.15 + 0.05 * noise : 0.1 * noise; }
  template <class T>
  static void plain(plain::State<T>& state, Index steps) {
    plain::seismic(state, steps);
  }
  template <class Space, class T>
  static Plane<Space, T> view(gallery::Seismic<Space, T>& shot, int slot) {
    if (slot == 2) return shot.c_squared;
    return shot.stepper.field(slot);
  }
  template <class Space, class T>
  static std::vector<T> outputs(const gallery::Seismic<Space, T>& shot) {
    std::vector<T> values;
    append(values, shot.traces);
    return values;
  }
};

struct ShallowWater : Model<gallery::ShallowWater> {
  static constexpr const char *name = "shallow-water",
                              *summary = "water in a basin, by SSP-RK3 with its CFL step";
  static constexpr int words = 6, operations = 226, views = 3, fields = 3, plain_grids = 9;

  static double start(int slot, double noise) { return (slot == 0 ? 1 : 0.2) + 0.2 * noise; }
  template <class T>
  static void plain(plain::State<T>& state, Index steps) {
    plain::shallow_water(state, steps);
  }
  template <class Space, class T>
  static std::vector<T> outputs(const gallery::ShallowWater<Space, T>& basin) {
    return {static_cast<T>(basin.stepper.time() / basin.stepper.step())};
  }
};

struct CahnHilliard : Model<gallery::CahnHilliard> {
  static constexpr const char *name = "cahn-hilliard", *summary = "a mixture that separates, in two stages";
  static constexpr int words = 2, operations = 17, views = 1, fields = 1, plain_grids = 2;

  static double start(int /*slot*/, double noise) { return 0.5 * noise; }
  template <class T>
  static void plain(plain::State<T>& state, Index steps) {
    plain::cahn_hilliard(state, steps);
  }
};

struct LatticeBoltzmann : Model<gallery::LatticeBoltzmann> {
  static constexpr const char *name = "lattice-boltzmann", *summary = "D2Q9 flow in a channel";
  static constexpr int words = 18, operations = 81, views = 9, fields = 9, plain_grids = 18;

  static double start(int /*slot*/, double noise) { return 0.005 * noise; }
  template <class T>
  static void plain(plain::State<T>& state, Index steps) {
    plain::lattice_boltzmann(state, steps);
  }
};

}  // namespace gallery::models
