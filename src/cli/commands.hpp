// The subcommands. Each returns its exit status, and throws Error for bad input.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ridgeline/cli/schedule.hpp"

namespace ridgeline {

struct RunOptions {
  SelectionOptions selection;
  Settings settings;
  bool cache = false;
  bool simulate = false;  ///< Even where the CPU has counters.
  std::optional<std::string> json;
  std::vector<std::string> command_line;
};

int run_command(const RunOptions& options);
int tune_command(const RunOptions& options);
int list_command(const WorkerOptions& options);
int devices_command(const WorkerOptions& options);

}  // namespace ridgeline
