#pragma once

#include <string>
#include <vector>

namespace ridgeline {

/// Picks the cause of a program's death out of what it printed, which tends to end in a backtrace
/// or in a launcher's notice.
class ErrorLog {
 public:
  void add(const std::string& line);
  std::string cause(const std::string& otherwise = "") const;
  /// "the worker died of signal 6 (Aborted): out of memory".
  std::string after(const std::string& ending) const;

 private:
  std::vector<std::string> own_;  // the last few lines
  std::string notice_;            // the start of the first text between rules
  bool in_notice_ = false;
};

}  // namespace ridgeline
