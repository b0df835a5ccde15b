#pragma once

#include <cstdint>

#include "ridgeline/core/machine.hpp"

namespace ridgeline {

/// The CPUs that this process was started on.
Processor describe_cpu();

/// The memory that this process could still fill, within its control group's limit.
std::int64_t free_host_bytes();

}  // namespace ridgeline
