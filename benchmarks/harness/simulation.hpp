// The worker's side of cache simulation, when the command runs it under Valgrind's callgrind.
#pragma once

#include <functional>

#include "ridgeline/benchmarks/harness/registry.hpp"

namespace ridgeline {

/// A problem small enough to simulate in about a second. It keeps the extents that set the strides
/// for as long as it can: steps go first, and then the outermost axis.
Problem shrink_for_simulation(const Kernel& kernel, Problem problem, int word_bytes);

/// Runs `run` once, as the only thing that the simulator sees, from empty caches; the simulator
/// then writes one file of counts. Throws if this build cannot tell it to.
void simulate(const std::function<void()>& run);

}  // namespace ridgeline
