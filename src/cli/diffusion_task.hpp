// From the options of `diffuse` to a task: the field, the grid, the time step and the steps.
#pragma once

#include "ridgeline/cli/heat_options.hpp"
#include "ridgeline/driver/solve.hpp"

namespace ridgeline {

struct DiffuseOptions {
  SolveOptions common;
  std::optional<std::string> input;
  std::string size = "128";
  HeatOptions heat;
  std::vector<double> spacing;
  std::optional<double> dt, until;
  std::optional<std::int64_t> steps;
  std::int64_t snapshot_every = 0, first_step = 0;
};

/// What the options and the files' headers settle: all but the steps and the output. Throws
/// UsageError.
Task diffusion_task(const DiffuseOptions& options);

/// Adds the time step and the steps, for which it reads a field of kappa. Throws UsageError.
void choose_steps(const DiffuseOptions& options, Task& task);

}  // namespace ridgeline
