// What `matmul` and `diffuse` share: choosing a back end, and following a worker through a task.
#pragma once

#include <functional>

#include "ridgeline/driver/schedule.hpp"

namespace ridgeline {

struct SolveOptions {
  std::string backend;  ///< Empty picks.
  std::optional<Precision> precision;
  std::string variant = "tuned";
  std::optional<int> threads;
  int device = 0;
  std::optional<std::string> output;
  int ranks = 1;
  std::vector<std::int64_t> grid;
  std::string launcher;
};

/// The named back end, or else the first of cuda, openmp and serial that has the variant and
/// memory for the `words` that a variant of its role needs. The task gets the workers' spelling of
/// its names. Throws Error.
ScheduledRow choose_backend(const SolveOptions& options, Task& task,
                            const std::function<Count(Role)>& words);

/// Runs the task, and returns its last progress. Throws Error if it fails or is interrupted.
Progress solve(const ScheduledRow& where, const SolveOptions& options, const Task& task,
               const std::function<void(const Progress&)>& advanced);

/// "tuned on openmp:4, f64".
std::string place_text(const ScheduledRow& where);

}  // namespace ridgeline
