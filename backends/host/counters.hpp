// Linux's performance counters, on every thread of this process.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/cache_figures.hpp"

namespace ridgeline {

struct PerfEvent {
  std::uint32_t type;
  std::uint64_t config;
};

struct PerfCounts {
  std::vector<std::optional<double>> totals;  ///< Empty where an event cannot be counted.
  int fault = 0;                              ///< The errno of the last event that would not open.
};

/// What an event would have counted had it not taken turns with others; nothing if it never ran.
std::optional<double> scale_for_multiplexing(std::uint64_t count, std::uint64_t enabled,
                                             std::uint64_t running);

/// Sums each event over the threads that exist now, a BLAS's own included, while `run` runs.
PerfCounts count_events(const std::vector<PerfEvent>& events, const std::function<void()>& prepare,
                        const std::function<void()>& run);

/// From the counts of L1 loads, their misses, last-level loads and their misses, over `runs` runs.
CacheFigures cache_figures(const PerfCounts& counts, int line_bytes, std::int64_t runs);

/// Calls `prepare`, and then `run` until `seconds` have passed. Without counters, neither is
/// called.
CacheFigures count_cpu_caches(const std::function<void()>& prepare,
                              const std::function<void()>& run, double seconds, int line_bytes);

}  // namespace ridgeline
