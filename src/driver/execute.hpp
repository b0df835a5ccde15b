// Runs rows in workers. A worker that dies or overruns costs the row that it was on, and no more.
#pragma once

#include <functional>
#include <vector>

#include "ridgeline/driver/schedule.hpp"

namespace ridgeline {

inline constexpr std::size_t most_jobs = 200;  // a request must fit in one argument

/// The request that runs these rows, which share a worker, a back end and a thread count.
Request request_for(const std::vector<const ScheduledRow*>& rows, const Settings& settings,
                    int device);

/// Hands each row to `finished`, in order, and shows progress on stderr. An interruption ends it.
void execute(const std::vector<ScheduledRow>& rows, const Settings& settings, int device,
             const std::function<void(const Record&)>& finished);

}  // namespace ridgeline
