// Which rows take their samples in turn.
#pragma once

#include "ridgeline/driver/schedule.hpp"

namespace ridgeline {

inline constexpr std::size_t most_jobs = 200;  // a request must fit in one argument

/// Positions of rows.
using Group = std::vector<std::size_t>;

/// Whether one process can run both.
bool share_a_process(const ScheduledRow& a, const ScheduledRow& b);

/// For timing, the variants of one problem form a group, if their data stay in one process's
/// memory. The copy ceiling joins every group of a grid kernel beside it, and then has none of its
/// own. For any other pass each row is alone.
std::vector<Group> groups_of(const std::vector<ScheduledRow>& rows, Pass pass);

}  // namespace ridgeline
