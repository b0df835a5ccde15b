// The series OUT_0000, OUT_0100, ... beside an output, and for images its OUT.pvd.
#pragma once

#include <filesystem>
#include <map>

#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/task.hpp"

namespace ridgeline {

/// A new solve replaces an earlier series, as it does the output. One that starts from a field of
/// that series must say at which step, and leaves the snapshots up to there alone; or it throws
/// UsageError.
class Snapshots {
 public:
  Snapshots(const OutputFile& output, const Task& task);

  /// Moves a worker's file, after so many of the task's steps, to its place.
  void take(std::int64_t steps, const std::string& file);

 private:
  std::filesystem::path path_of(std::int64_t step) const;
  void check_input(const std::filesystem::path& input, const OutputFile& output);
  void find_earlier();
  void begin_collection();

  std::filesystem::path name_;
  const Task& task_;
  std::multimap<std::int64_t, std::filesystem::path> earlier_;  // by step
  std::size_t digits_;
  bool starts_from_snapshot_ = false;
  std::optional<OutputFile> collection_;
  std::string collected_;  // its text before this solve's entries
};

}  // namespace ridgeline
