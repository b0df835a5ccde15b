// Which rows make the first look, `run --quick`.
#pragma once

#include "ridgeline/driver/schedule.hpp"

namespace ridgeline {

/// Keeps the plain and the tuned loop, their baselines, and the ceilings that their roofs need.
void keep_quick_rows(std::vector<ScheduledRow>& rows);

}  // namespace ridgeline
