#pragma once

#include <functional>

#include "ridgeline/benchmarks/harness/operands.hpp"
#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/benchmarks/harness/sampler.hpp"

namespace ridgeline {

struct Bench {
  Device& device;
  Settings settings;
  Clock clock = steady_seconds;
  /// Told when the runs that the wall limit applies to start and stop.
  std::function<void(bool)> timing = [](bool /*started*/) {};
  /// The workload's arrays, which a row needs unless it is resident.
  const OperandList* operands = nullptr;
};

/// Times a variant on a workload, checks what the timed runs wrote, and fills in `row`.
void measure(const Bench& bench, Workload& workload, const Variant& variant, Record& row);

/// Reads the counters over runs of a variant, into `row`. Nothing is timed.
void run_for_counters(const Bench& bench, Workload& workload, const Variant& variant, Record& row);

/// Runs a variant for the cache simulator, and notes in `row` what was run. Nothing is timed.
void run_for_simulator(Workload& workload, const Variant& variant, Record& row);

}  // namespace ridgeline
