// The options of `diffuse` that say what the heat flows through: --wall, --kappa and --source.
#pragma once

#include "ridgeline/core/task.hpp"

namespace ridgeline {

/// As typed.
struct HeatOptions {
  std::vector<std::string> walls;
  std::string kappa = "0.1", source = "0";
};

/// Sets the task's walls, kappa and source. It must have its shape and precision. Throws
/// UsageError.
void choose_medium(const HeatOptions& options, Task& task);

/// "x- fixed:1, x+ insulated, y periodic", for the axes that have walls.
std::string walls_text(const Task& task);

}  // namespace ridgeline
