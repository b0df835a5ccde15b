// Runs the jobs of a request, group by group.
#pragma once

#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/workers/serve.hpp"

namespace ridgeline {

/// What an exception says, without Kokkos's traceback.
std::string cause_of(const std::exception& fault);

/// Stops after a failed row, since a launch that threw can leave Kokkos unfit for the next one.
ExitStatus run_jobs(const Request& request, const std::vector<Kernel>& kernels,
                    const Backend& backend, Device& device, const Surroundings& surroundings);

}  // namespace ridgeline
