#pragma once

#include "ridgeline/workers/serve.hpp"

namespace ridgeline {

/// Runs a task in this one process.
void run_task(const Solving& solving);

}  // namespace ridgeline
