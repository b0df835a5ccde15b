#pragma once

#include <string>
#include <string_view>

namespace ridgeline {

/// A file that is only ever replaced whole: a reader, or a crash, sees the old content or the new.
class OutputFile {
 public:
  /// Throws UsageError unless `path` can be written. It leaves an existing file as it is.
  explicit OutputFile(const std::string& path);

  void replace(std::string_view content) const;

  /// Moves a finished file here, from within directory().
  void adopt(const std::string& file) const;
  std::string directory() const;

  /// False for a device or a pipe, which gets every replacement in turn.
  bool is_regular() const { return regular_; }

 private:
  void keep_permissions(const std::string& file) const;

  std::string name_;    // as the user wrote it
  std::string target_;  // with links followed
  bool regular_ = true;
};

}  // namespace ridgeline
