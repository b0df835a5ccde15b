#pragma once

#include <functional>

#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/benchmarks/harness/sampler.hpp"

namespace ridgeline {

struct Bench {
  Device& device;
  Settings settings;
  Clock clock = steady_seconds;
  /// Told when the runs that the wall limit applies to start and stop.
  std::function<void(bool)> timing = [](bool /*started*/) {};
};

/// Times a variant on a workload, checks what the timed runs wrote, and fills in `row`.
void measure(const Bench& bench, Workload& workload, const Variant& variant, Record& row);

}  // namespace ridgeline
