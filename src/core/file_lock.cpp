#include "ridgeline/core/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "ridgeline/core/error.hpp"

namespace ridgeline {

FileLock::FileLock(std::string path, const std::string& if_held) : path_(std::move(path)) {
  while (true) {
    id_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (id_ < 0) throw UsageError("cannot write '" + path_ + "': " + std::strerror(errno));
    // Some cluster file systems have no locks, and fail in other ways.
    if (flock(id_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(id_);
      throw UsageError(if_held);
    }
    // The last holder may have removed the file since it was opened here.
    struct stat own {};
    struct stat named {};
    if (fstat(id_, &own) == 0 && stat(path_.c_str(), &named) == 0 && own.st_ino == named.st_ino)
      return;
    close(id_);
  }
}

FileLock::~FileLock() {
  unlink(path_.c_str());
  close(id_);
}

}  // namespace ridgeline
