#pragma once

#include <cstdint>
#include <vector>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

/// Interpolates linearly between order statistics. `values` must not be empty.
double quantile(std::vector<double> values, double fraction);

/// Keeps every sample, in order. Fewer than three have no noise figure.
Timing summarise(const std::vector<double>& samples, std::int64_t runs_per_sample);

/// The warning that samples deserve for being too few or too spread.
std::optional<Warning> noise_warning(const Timing& timing);

/// Pools the samples of another process into `row`. A wrong or failed round decides the row, and
/// one that timed out beside others that did not makes it failed.
void add_round(Record& row, const Record& round);

}  // namespace ridgeline
