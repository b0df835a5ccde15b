// The options of `diffuse` that say what the heat flows through: --wall, --kappa and --source.
#pragma once

#include "ridgeline/core/task.hpp"

namespace ridgeline {

/// As typed.
struct HeatOptions {
  std::vector<std::string> walls;
  std::string kappa = "0.1", source = "0";
};

// These throw UsageError.

/// Sets the task's walls, kappa and source, reading only the headers of fields. It must have its
/// shape and precision.
void choose_medium(const HeatOptions& options, Task& task);
/// Reads a field of kappa through, to check its values and to find the largest.
void scan_kappas(Task& task);
/// Reads a field of sources through, to check its values.
void scan_sources(const Task& task);

/// "x- fixed:1, x+ insulated, y periodic", for the axes that have walls.
std::string walls_text(const Task& task);

}  // namespace ridgeline
