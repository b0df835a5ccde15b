// Child processes that never outlive the command.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ridgeline/driver/signals.hpp"

namespace ridgeline {

using Environment = std::map<std::string, std::string>;

/// Pointers into `command`, as exec takes them.
std::vector<char*> argument_list(const std::vector<std::string>& command);

class Process {
 public:
  /// Starts `command` with `extra` variables. Its stdout and stderr are read as one.
  /// A launcher is first asked to end, since only it can reach the ranks that it started.
  Process(const std::vector<std::string>& command, const Environment& extra,
          bool is_launcher = false);
  /// Kills the process and any that it started.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The next line; or nothing, at the end of the output, after `seconds`, or on an interruption.
  std::optional<std::string> read_line(double seconds);
  bool at_end() const { return ended_ && pending_.empty(); }

  /// Waits for the process, and says how it ended unless that was with status 0.
  std::optional<std::string> wait();
  /// After that; nothing if it died of a signal.
  std::optional<int> exit_status() const { return exit_status_; }

 private:
  pid_t id_ = -1;
  int output_ = -1;
  bool is_launcher_;
  bool ended_ = false;
  std::string pending_;
  std::optional<int> exit_status_;
};

}  // namespace ridgeline
