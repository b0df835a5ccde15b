// What `run --quick` prints: the portable code's speed, its caches, and the three answers.
#pragma once

#include <string>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

std::string render_summary(const Results& results);

}  // namespace ridgeline
