#pragma once

#include <string>
#include <variant>

#include "ridgeline/core/record.hpp"
#include "ridgeline/core/trace_summary.hpp"

namespace ridgeline {

inline constexpr int schema_version = 1;

std::string results_json(const Results& results);

using SavedFile = std::variant<Results, TraceSummary>;

/// Results, or a trace by its summary or its directory. Throws UsageError, with the file's name and
/// the cause.
SavedFile read_saved(const std::string& path);
/// The same, and it refuses a trace.
Results read_results(const std::string& path);

}  // namespace ridgeline
