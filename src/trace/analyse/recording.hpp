// The files that traced processes left in a directory, on one clock.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "ridgeline/trace/record/events.hpp"

namespace ridgeline::trace {

/// One process. Its events stay on disk, and are read again for each pass over them.
class Recording {
 public:
  /// Throws UsageError for a file of another kind or version.
  explicit Recording(std::filesystem::path file);

  const Header& header() const { return header_; }
  const std::string& name(std::uint32_t position) const;
  bool died() const { return header_.end == 0; }
  bool has_gpu_records() const { return has_gpu_records_; }
  /// Its first and last moments, on the common clock.
  std::int64_t first() const { return header_.start + shift; }
  std::int64_t last() const { return last_ + shift; }

  /// Visits its events on the common clock. One that never ended ends with the process. A Kokkos
  /// launch that queued a GPU kernel gives that its name, and counts as a region with a `detail`.
  void each(const std::function<void(const Event&)>& visit) const;

  std::int64_t shift = 0;  ///< From its own clock to the common one.

 private:
  void read(const std::function<void(Event&, std::int64_t position)>& visit) const;
  void link_launches();

  std::filesystem::path file_;
  Header header_{};
  std::vector<std::string> names_;
  std::int64_t last_ = 0;
  bool has_gpu_records_ = false;
  std::vector<bool> is_launch_;                                  // by position
  std::vector<std::pair<std::uint32_t, std::uint32_t>> labels_;  // by link
};

/// The files of events in a directory, of any version.
std::vector<std::filesystem::path> event_files(const std::filesystem::path& directory);

/// In the order of their ranks, with clocks aligned only as well as the machines' own are.
std::vector<Recording> read_recordings(const std::filesystem::path& directory);

}  // namespace ridgeline::trace
