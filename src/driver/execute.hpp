// Runs rows in workers. A worker that dies or overruns costs the row that it was on, and no more.
#pragma once

#include <functional>
#include <vector>

#include "ridgeline/driver/groups.hpp"

namespace ridgeline {

/// The request that runs these rows, which share a worker, a back end and a thread count.
Request request_for(const std::vector<const ScheduledRow*>& rows, const Settings& settings,
                    int device);

/// Is given the row at `index` once as final. Before that it may be given a first, checked run of
/// it, which is all there will be if the command is interrupted.
using Receiver = std::function<void(std::size_t index, const Record& row, bool is_final)>;

/// Shows progress on stderr. An interruption ends it. `rounds_left` are to follow this one.
void execute(const std::vector<ScheduledRow>& rows, const Settings& settings, int device,
             const Receiver& receive, int rounds_left = 0);

}  // namespace ridgeline
