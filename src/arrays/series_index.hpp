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

/// The names of a series' files, and the text of its index. It writes nothing and takes no lock.
class SeriesFormat {
 public:
  /// `output` is OUT.npy, OUT.vti or OUT.pvd.
  SeriesFormat(const std::filesystem::path& output, Format format);

  const std::filesystem::path& index_path() const { return index_path_; }
  std::filesystem::path path_of(const std::string& number) const;
  /// The number in a file's name, if that is one of this series'.
  std::optional<std::string> number_in(const std::string& name) const;

  /// What the index lists. Empty if it is not a file of our making.
  std::optional<std::vector<Snapshot>> read() const;
  /// Whether the file is still the one that we wrote.
  bool is_ours(const Snapshot& snapshot) const;

 protected:
  std::string_view tail() const;
  std::string line_of(const Snapshot& snapshot) const;
  std::string text_of(const std::vector<Snapshot>& snapshots) const;

 private:
  std::string_view head() const;
  std::optional<Snapshot> parse(const std::string& line) const;

  bool is_pvd_;
  std::filesystem::path index_path_;
  std::string prefix_, extension_;  // of a snapshot's name, around its number
};

class SeriesIndex : public SeriesFormat {
 public:
  /// Keeps other solves out for as long as it lives. Throws UsageError if one is there, or if the
  /// file in the index's place is not of our making. Errors call the output's name `argument`.
  SeriesIndex(const std::string& output, Format format, std::string argument);

  /// What it listed when it was opened.
  const std::vector<Snapshot>& earlier() const { return earlier_; }

  /// Throws UsageError, for a file that is in a snapshot's way.
  [[noreturn]] void refuse_to_replace(const std::filesystem::path& path) const;
  /// Gives a finished file a snapshot's name, which must be free, and returns its entry.
  Snapshot move_in(const std::string& file, const std::string& number, double time) const;

  void replace(const std::vector<Snapshot>& snapshots) const;
  void append(const Snapshot& snapshot) const;

 private:
  std::string argument_;
  OutputFile file_;
  FileLock lock_;
  std::vector<Snapshot> earlier_;
};

}  // namespace ridgeline
