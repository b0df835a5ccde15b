#pragma once

#include <vector>

#include "ridgeline/driver/schedule.hpp"

namespace ridgeline {

/// Gives each correct row its cache figures: measured, else simulated, else the reason why not.
/// `rows` follow the schedule's order. The rows run again in new workers, because a profiler, once
/// it is attached, slows every later launch of its process.
void add_cache_figures(const Schedule& schedule, Settings settings, int device,
                       bool always_simulate, std::vector<Record>& rows);

}  // namespace ridgeline
