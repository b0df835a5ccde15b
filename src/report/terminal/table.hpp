#pragma once

#include <string>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

/// The processors and builds, and the back ends that could not run.
std::string machine_lines(const Context& context);

/// The results for a terminal of 100 columns: a block for each kernel, precision and size.
/// With `explain`, each is followed by its roofline, cache figures and diagnoses.
std::string render_table(const Results& results, bool explain = false);

}  // namespace ridgeline
