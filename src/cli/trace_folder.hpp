// The files that a trace is merged into.
#pragma once

#include <filesystem>

namespace ridgeline {

/// Throws UsageError if merging would replace a file that no trace wrote.
void require_own_files(const std::filesystem::path& directory);

/// Returns false if there are no events to merge.
bool merge_trace(const std::filesystem::path& directory);

}  // namespace ridgeline
