// The record of which snapshots beside an output are ours, and of their times. For images it is
// OUT.pvd. A .npy file has no room for a mark or a time, so those have a hidden .OUT.npy.series.
#pragma once

#include <filesystem>
#include <optional>

#include "ridgeline/core/file_lock.hpp"
#include "ridgeline/core/output_file.hpp"

namespace ridgeline {

struct Snapshot {
  std::string number;  ///< Its step, with the zeros that its name has.
  double time = 0;
  std::string stamp = "-";  ///< The size and date that a .npy file had when we wrote it.

  std::int64_t step() const { return std::stoll(number); }
};

class SeriesIndex {
 public:
  /// Keeps other solves out for as long as it lives. Throws UsageError if one is there, or if the
  /// file in the index's place is not of our making.
  explicit SeriesIndex(const OutputFile& output);

  std::filesystem::path path_of(const std::string& number) const;
  /// The number in a file's name, if that is one of this series'.
  std::optional<std::string> number_in(const std::string& name) const;

  /// What it listed when it was opened.
  const std::vector<Snapshot>& earlier() const { return earlier_; }
  /// Whether the file is still the one that we wrote.
  bool is_ours(const Snapshot& snapshot) const;
  /// The entry for a file that was just written.
  Snapshot entry_for(const std::string& number, double time) const;

  void replace(const std::vector<Snapshot>& snapshots) const;
  void append(const Snapshot& snapshot) const;

 private:
  std::string_view head() const;
  std::string_view tail() const;
  std::string line_of(const Snapshot& snapshot) const;
  std::string text_of(const std::vector<Snapshot>& snapshots) const;
  std::optional<Snapshot> parse(const std::string& line) const;
  void read();

  bool is_pvd_;
  std::filesystem::path folder_;
  std::string prefix_, extension_;  // of a snapshot's name, around its number
  OutputFile file_;
  FileLock lock_;
  std::vector<Snapshot> earlier_;
};

}  // namespace ridgeline
