#pragma once

#include "ridgeline/driver/schedule.hpp"

namespace ridgeline {

/// All that it takes to repeat a run: machine, build, command line, seed and environment.
Context describe_run(const Schedule& schedule, const std::vector<std::string>& command_line);

}  // namespace ridgeline
