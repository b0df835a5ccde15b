#pragma once

#include <string>

namespace ridgeline {

/// An exclusive lock among processes, on a file of its own that goes when this does.
class FileLock {
 public:
  /// Throws UsageError, with the message `if_held` if another process has the lock.
  FileLock(std::string path, const std::string& if_held);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  std::string path_;
  int id_ = -1;
};

}  // namespace ridgeline
