// Commands that get what a set of results lacks, for its own kernels and workers.
#pragma once

#include <string>

#include "ridgeline/report/analysis/result_set.hpp"

namespace ridgeline {

/// "ridgeline run KERNELS --worker PATH OPTIONS".
std::string suggested_run(const ResultSet& result_set, const std::string& options);
/// The same for one size of one kernel, as a sweep over threads needs.
std::string suggested_run_at_one_size(const ResultSet& result_set, const std::string& options);

}  // namespace ridgeline
