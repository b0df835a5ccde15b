// Runs of a variant that are counted, and not timed.
#pragma once

#include "ridgeline/benchmarks/harness/measure.hpp"

namespace ridgeline {

/// Reads the counters over runs of a variant, into `row`.
void run_for_counters(const Bench& bench, Workload& workload, const Variant& variant, Record& row);

/// Runs a variant for the cache simulator, and notes in `row` what was run.
void run_for_simulator(Workload& workload, const Variant& variant, Record& row);

}  // namespace ridgeline
