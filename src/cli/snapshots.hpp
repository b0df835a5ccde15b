// The series OUT_0000, OUT_0100, ... beside an output.
#pragma once

#include <map>
#include <set>

#include "ridgeline/arrays/series_index.hpp"
#include "ridgeline/core/task.hpp"

namespace ridgeline {

/// A solve replaces the snapshots that an earlier one wrote, from its own first step on, and no
/// other file. One that starts from a field of that series must say at which step.
class Snapshots {
 public:
  /// Throws UsageError if the series would replace anything else, or a file that the task reads.
  Snapshots(const OutputFile& output, const Task& task);

  /// The time of the task's first step: by the earlier series, or else that many steps of dt.
  double start_time() const;

  /// Moves the file that a worker has finished to its place.
  void take(const Progress& progress) const;

 private:
  std::string number_of(std::int64_t step) const;
  bool is_read(const std::filesystem::path& file) const;
  void find_existing();
  void choose_digits();
  void check_input(const std::filesystem::path& input) const;
  void choose_replaced();
  void check_names() const;
  Snapshot move_in(const Progress& progress) const;
  void begin(const Progress& progress) const;

  const OutputFile& output_;
  const Task& task_;
  SeriesIndex index_;
  std::multimap<std::int64_t, std::string> existing_;  // numbers by step, whoever wrote the files
  std::set<std::string> replaced_;                     // the numbers of ours that are to go
  std::size_t digits_ = 0;
  bool keeps_start_ = false;  // the first step's file is there already
};

}  // namespace ridgeline
