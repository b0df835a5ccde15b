#pragma once

#include <vector>

#include "ridgeline/driver/schedule.hpp"

namespace ridgeline {

struct CountOptions {
  int device = 0;
  bool always_simulate = false;  ///< Even where the CPU has counters.
  bool only_portable = false;    ///< Leaves baselines, and rows that nobody asked for, uncounted.
};

/// Gives each correct row its cache figures: measured, else simulated, else the reason why not.
/// `rows` follow the schedule's order. The rows run again in new workers, because a profiler, once
/// it is attached, slows every later launch of its process.
void add_cache_figures(const Schedule& schedule, Settings settings, const CountOptions& options,
                       std::vector<Record>& rows);

}  // namespace ridgeline
