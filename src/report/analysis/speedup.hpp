// What a GPU buys. docs/reports.md states the rules.
#pragma once

#include "ridgeline/report/analysis/caveats.hpp"
#include "ridgeline/report/analysis/result_set.hpp"

namespace ridgeline {

/// The fastest variant of each processor, at one size that both ran.
struct RowPair {
  const Record *gpu, *cpu;

  /// With the data already on the GPU.
  Ratio ratio() const { return speed_over(*gpu, *cpu); }
};

/// The same with the inputs copied to the GPU first, and the outputs copied back.
struct RoundTrip : RowPair {
  const Record* copies;  ///< The row that timed them.

  Ratio ratio() const;
  /// The time steps from which the GPU wins even so, or for a kernel without steps the runs on the
  /// same data. Empty if it never does.
  std::optional<std::int64_t> pays_from() const;
  /// "the copies pay from 30 steps".
  std::string pay_text() const;
};

/// A GPU against a CPU, for one kernel and precision.
struct Speedup {
  const Series *gpu, *cpu;               ///< The CPU at its widest.
  RowPair resident;                      ///< At the largest size that both ran.
  std::vector<RoundTrip> round_trips{};  ///< For each way of copying, at the largest such size.
  std::vector<Caveat> caveats{};

  std::size_t sizes_compared = 0;
  /// The least of those from which the GPU wins at every one, and the size before it.
  std::optional<Problem> from{}, loses_at{};

  std::string crossover_text() const;
};

/// A handicapped vendor is never the best.
const Entry* best_of(const SizeGroup& group);

std::vector<Speedup> gpu_speedups(const ResultSet& result_set);

}  // namespace ridgeline
