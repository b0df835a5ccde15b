#pragma once

#include "ridgeline/workers/serve.hpp"

namespace ridgeline {

/// Runs this rank's share of a diffusion task.
void run_task_on_ranks(const Solving& solving);

}  // namespace ridgeline
