#include "ridgeline/core/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "ridgeline/core/error.hpp"

namespace ridgeline {
namespace {

[[noreturn]] void refuse(const std::string& name, int fault) {
  throw UsageError("cannot write '" + name + "': " + std::strerror(fault));
}

std::string temporary_beside(const std::string& target) {
  return target + "." + std::to_string(getpid()) + ".tmp";
}

bool write_all(int file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path), target_(path) {
  if (path.empty()) refuse(name_, ENOENT);
  struct stat existing {};
  if (stat(path.c_str(), &existing) == 0) {
    if (S_ISDIR(existing.st_mode)) refuse(name_, EISDIR);
    if (access(path.c_str(), W_OK) != 0) refuse(name_, errno);
    regular_ = S_ISREG(existing.st_mode);
    if (!regular_) return;
    target_ = std::filesystem::canonical(path).string();
  }
  const std::string temporary = temporary_beside(target_);
  const int file = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) refuse(name_, errno);
  close(file);
  unlink(temporary.c_str());
}

void OutputFile::replace(std::string_view content) const {
  const std::string path = regular_ ? temporary_beside(target_) : target_;
  const int file =
      open(path.c_str(), O_WRONLY | O_CLOEXEC | (regular_ ? O_CREAT | O_EXCL : 0), 0666);
  if (file < 0) refuse(name_, errno);
  if (regular_) keep_permissions(path);

  int fault = write_all(file, content) && (!regular_ || fsync(file) == 0) ? 0 : errno;
  if (close(file) != 0 && fault == 0) fault = errno;
  if (regular_ && fault == 0 && rename(path.c_str(), target_.c_str()) != 0) fault = errno;
  if (fault == 0) return;
  if (regular_) unlink(path.c_str());
  refuse(name_, fault);
}

void OutputFile::adopt(const std::string& file) const {
  if (regular_) {
    keep_permissions(file);
    if (rename(file.c_str(), target_.c_str()) != 0) refuse(name_, errno);
  } else if (!(std::ofstream(target_) << std::ifstream(file).rdbuf() << std::flush)) {
    refuse(name_, errno);
  }
}

std::string OutputFile::directory() const {
  namespace fs = std::filesystem;
  return regular_ ? fs::absolute(target_).parent_path() : fs::temp_directory_path();
}

void OutputFile::keep_permissions(const std::string& file) const {
  struct stat existing {};
  if (stat(target_.c_str(), &existing) == 0) chmod(file.c_str(), existing.st_mode & 07777);
}

}  // namespace ridgeline
