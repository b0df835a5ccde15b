// How every command writes an output.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ridgeline/core/file_format.hpp"

namespace ridgeline {

/// A plain file is replaced whole, through any links to it: a reader, or a crash, sees the old
/// content or the new. All else is a stream, and is written through where it stands: `-` for
/// stdout, a pipe, a device, an open descriptor such as /dev/stdout, or the file that stdout or
/// stderr goes to.
class OutputFile {
 public:
  /// Throws UsageError unless `path` can be written, and its name fits one of `formats`, if any are
  /// given. It leaves an existing file as it is.
  explicit OutputFile(const std::string& path, const std::vector<Format>& formats = {});

  const std::string& name() const { return name_; }
  Format format() const { return format_; }
  /// False for a stream, which would get every replacement in turn.
  bool is_regular() const { return regular_; }
  /// Whether `path` is another name of it, even if it does not exist yet.
  bool is(const std::string& path) const;
  bool is_stdout() const;
  /// Prints text for people: on stdout, unless that is this output.
  void tell(const std::string& text) const;

  void replace(std::string_view content) const;
  /// Replaces the last `count` bytes of a plain file, in place.
  void replace_end(std::size_t count, std::string_view content) const;
  /// Replaces a plain file with what `renew` returns. Processes that do so at once take turns.
  void update(const std::function<std::string()>& renew) const;

  /// Moves a finished file here, from within directory().
  void adopt(const std::string& file) const;
  std::string directory() const;

 private:
  void follow_links();
  int open_in_place() const;
  void keep_permissions(const std::string& file) const;

  std::string name_;    // as the user wrote it
  std::string target_;  // with links followed
  Format format_ = Format::table;
  int descriptor_ = -1;  // of a stream that is open already
  bool regular_ = true;
};

}  // namespace ridgeline
