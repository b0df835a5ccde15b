// The file that `ridgeline tune` writes.
#pragma once

#include <string>
#include <vector>

#include "ridgeline/kernels/tuning/tuning.hpp"

namespace ridgeline {

struct TuningEntry {
  TuningKey key;
  std::string shape;
  std::vector<std::string> among;  ///< The shapes that were compiled when it won.
};

/// $RIDGELINE_TUNING, or else ridgeline/tuning.json in the user's configuration directory. An empty
/// RIDGELINE_TUNING gives an empty path, which switches tuning off.
std::string tuning_path();

/// No file means no entries. Throws std::runtime_error if it is damaged or of another version.
std::vector<TuningEntry> read_tuning(const std::string& path);

std::string tuning_json(const std::vector<TuningEntry>& entries);

}  // namespace ridgeline
