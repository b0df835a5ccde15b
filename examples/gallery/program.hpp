// What the five programs share: PROGRAM [SIDE [STEPS [FILE.npy]]], a timer, and the report's first line.
#pragma once
#include <charconv>
#include <chrono>
#include <cstdio>
#include <ridgeline/kernels/files.hpp>
#include <stdexcept>
#include <string>

#include "grid.hpp"

#ifndef GALLERY_REAL
#define GALLERY_REAL float
#endif

namespace gallery {

using Space = Kokkos::DefaultExecutionSpace;
using Real = GALLERY_REAL;

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

/// The larger of two errors. It keeps a NaN, which std::max may lose.
inline double worse(double a, double b) {
  return std::isnan(a) || a > b ? a : b;
}

struct Run {
  const char* name;
  int axes;
  Index side, steps;
  std::string file{};
  double seconds = 0;

  /// Takes some of the run's steps, and adds up the time that they take.
  template <class Simulation>
  void advance(Simulation& simulation, Index count) {
    Kokkos::fence();
    const auto start = std::chrono::steady_clock::now();
    simulation.advance(count);
    Kokkos::fence();
    seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  /// Prints the rate, and saves the main field if a file was named.
  template <class View>
  void report(const View& field) const {
    std::printf("%s: %s^%d cells, %s steps in FP%d on %s, 1 rank: %.3g s, %.3g billion cell steps a second\n",
                name, std::to_string(side).c_str(), axes, std::to_string(steps).c_str(), 8 * int{sizeof(Real)},
                Space::name(), seconds, steps > 0 ? 1e-9 * std::pow(side, axes) * steps / seconds : 0);
    if (!file.empty()) ridgeline::save(file, field);
  }
};

inline Index whole_number(const std::string& what, const std::string& text, Index least, Index most) {
  Index value = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (fault == std::errc() && end == text.data() + text.size() && least <= value && value <= most) return value;
  throw std::invalid_argument(what + " is '" + text + "'; give a whole number from " + std::to_string(least) +
                              " to " + std::to_string(most));
}

/// A program's `main`. `run` holds the defaults. The status is 2 for wrong arguments, and 1 if the run fails.
inline int run_program(int count, char** arguments, Run run, void (*simulate)(Run&)) {
  const std::string usage = std::string("usage: ") + run.name + " [SIDE [STEPS [FILE.npy]]], by default " +
                            std::to_string(run.side) + " " + std::to_string(run.steps);
  if (count > 1 && (arguments[1] == std::string("--help") || arguments[1] == std::string("-h"))) {
    std::puts(usage.c_str());
    return 0;
  }
  const Kokkos::ScopeGuard kokkos(count, arguments);
  int status = 2;
  try {
    if (count > 4) throw std::invalid_argument("there are too many arguments");
    if (count > 1) run.side = whole_number("SIDE", arguments[1], 8, run.axes == 3 ? 10'000 : 1'000'000);
    if (count > 2) run.steps = whole_number("STEPS", arguments[2], 0, 1'000'000'000);
    if (count > 3) run.file = arguments[3];
    status = 1;
    simulate(run);
    return 0;
  } catch (const std::exception& fault) {
    std::fprintf(stderr, "%s: %s\n", run.name, fault.what());
    if (status == 2) std::fprintf(stderr, "%s\n", usage.c_str());
    return status;
  }
}

}  // namespace gallery
