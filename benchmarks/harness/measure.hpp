// Times rows, checks them, and sets each beside the baselines that took their samples with it.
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

/// One of several rows that take their samples in turn.
struct PendingRow {
  const Variant& variant;
  Record& row;
  /// Called once, when its turn first comes.
  std::function<Workload&()> workload;
  /// As in Bench. It is also called whenever the work passes to this row.
  std::function<void(bool)> timing;
  /// Called when the row is final, and before that if a first run has passed its check.
  std::function<void(bool is_final)> report;
};

/// Fills in the rows. An exception belongs to the one that `timing` was last called for.
void measure_together(const Bench& bench, const std::vector<PendingRow>& rows);

/// The same for one row.
void measure(const Bench& bench, Workload& workload, const Variant& variant, Record& row);

/// Notes in `row` how a run was mapped, and what that saves in traffic.
void note_mapping(const Mapping& mapping, Record& row);

}  // namespace ridgeline
