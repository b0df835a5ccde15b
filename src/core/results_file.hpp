#pragma once

#include <string>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

inline constexpr int schema_version = 1;

std::string results_json(const Results& results);

/// Throws UsageError, with the file's name and the cause.
Results read_results(const std::string& path);

}  // namespace ridgeline
