// Why a row runs as fast as it does, by the rules that docs/metrics.md states.
#pragma once

#include <vector>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

/// The rules that apply, the likeliest cause first. `processor` may be null.
std::vector<Finding> diagnose(const Record& row, const Processor* processor);

}  // namespace ridgeline
