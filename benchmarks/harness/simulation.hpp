// The worker's side of cache simulation, when the command runs it under Valgrind's callgrind.
#pragma once

#include <functional>

#include "ridgeline/benchmarks/harness/registry.hpp"

namespace ridgeline {

/// A problem that is simulated in about a second, if that can be had by cutting its steps and the
/// kernel's outermost axis. No other axis is cut: that would change the strides, and so the misses.
Problem shrink_for_simulation(const Kernel& kernel, Problem problem, int word_bytes);

/// Why a row of that problem is still too large, if it is.
std::optional<std::string> why_not_simulated(const Kernel& kernel, const Record& row);

/// Runs `run` once, as the only thing that the simulator sees, from empty caches; the simulator
/// then writes one file of counts. Throws if this build cannot tell it to.
void simulate(const std::function<void()>& run);

}  // namespace ridgeline
