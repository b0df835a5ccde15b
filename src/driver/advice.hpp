// Warnings about a selection that runs, but not quite as it was typed.
#pragma once

#include "ridgeline/driver/schedule.hpp"

namespace ridgeline {

/// The options and names that have no effect on any row, and threads that cannot all run at once.
std::vector<std::string> advice_on(const SelectionOptions& options, const Schedule& schedule);

}  // namespace ridgeline
