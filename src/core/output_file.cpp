#include "ridgeline/core/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <random>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/typed.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& name, int fault) {
  if (fault == EPIPE) throw std::system_error(fault, std::generic_category(), name);
  throw UsageError("cannot write '" + name + "': " + std::strerror(fault));
}

bool same_file(const struct stat& file, int descriptor) {
  struct stat other {};
  return fstat(descriptor, &other) == 0 && file.st_dev == other.st_dev &&
         file.st_ino == other.st_ino;
}

/// An open file, whose errors name the output.
class Descriptor {
 public:
  Descriptor(int id, const std::string& name) : id_(id), name_(name) { check(id >= 0); }
  ~Descriptor() { close(id_); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int id() const { return id_; }
  void check(bool fine) const {
    if (!fine) refuse(name_, errno);
  }
  void write_all(std::string_view content) const {
    while (!content.empty()) {
      const ssize_t written = write(id_, content.data(), content.size());
      check(written >= 0);
      content.remove_prefix(static_cast<std::size_t>(written));
    }
  }

 private:
  int id_;
  const std::string& name_;
};

/// A name beside a target. Signals wait until it is gone, so that none leaves it behind.
class Draft {
 public:
  explicit Draft(const fs::path& target)
      : path_(target.parent_path() / (".ridgeline-" + std::to_string(std::random_device()()))) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &unblocked_);
  }
  ~Draft() {
    if (made_) unlink(path_.c_str());
    sigprocmask(SIG_SETMASK, &unblocked_, nullptr);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::string& path() const { return path_; }
  int create() {
    const int id = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    made_ = id >= 0;
    return id;
  }

 private:
  std::string path_;
  sigset_t unblocked_{};
  bool made_ = false;
};

}  // namespace

OutputFile::OutputFile(const std::string& path, const std::vector<Format>& formats) : name_(path) {
  if (path.empty()) refuse(name_, ENOENT);
  if (!formats.empty()) format_ = format_for(path, formats);
  path == "-" ? void(descriptor_ = STDOUT_FILENO) : follow_links();

  struct stat existing {};
  if (descriptor_ < 0 && stat(target_.c_str(), &existing) == 0) {
    if (S_ISDIR(existing.st_mode)) refuse(name_, EISDIR);
    if (access(target_.c_str(), W_OK) != 0) refuse(name_, errno);
    regular_ = regular_ && S_ISREG(existing.st_mode);
    for (const int standard : {STDERR_FILENO, STDOUT_FILENO}) {
      if (!S_ISCHR(existing.st_mode) && same_file(existing, standard)) descriptor_ = standard;
    }
  } else if (descriptor_ < 0 && errno != ENOENT) {
    refuse(name_, errno);
  }
  if (descriptor_ >= 0) {
    regular_ = false;
    const int mode = fcntl(descriptor_, F_GETFL);
    if (mode < 0 || (mode & O_ACCMODE) == O_RDONLY) refuse(name_, EBADF);
  }
  if (!regular_) return;
  Draft trial(target_);
  const Descriptor made(trial.create(), name_);
}

void OutputFile::follow_links() {
  fs::path path = fs::absolute(name_);
  for (int links = 0; links < 40; ++links) {
    std::error_code fault;
    const fs::path folder = fs::canonical(path.parent_path(), fault);
    if (fault) refuse(name_, fault.value());
    target_ = folder / path.filename();
    // Such a link stands for a descriptor, with its own position in the file.
    if (folder.filename() == "fd" &&
        (folder == "/dev/fd" || folder.string().rfind("/proc/", 0) == 0)) {
      regular_ = false;
      if (fs::equivalent(folder, "/dev/fd", fault)) {
        descriptor_ = static_cast<int>(parse_whole(path.filename()).value_or(-1));
      }
      return;
    }
    if (!fs::is_symlink(target_, fault)) return;
    path = folder / fs::read_symlink(target_);
  }
  refuse(name_, ELOOP);
}

bool OutputFile::is(const std::string& path) const {
  std::error_code absent;
  struct stat other {};
  if (descriptor_ >= 0)
    return stat(path.c_str(), &other) == 0 && S_ISREG(other.st_mode) &&
           same_file(other, descriptor_);
  return regular_ && (fs::equivalent(path, target_, absent) ||
                      fs::weakly_canonical(fs::absolute(path), absent) == target_);
}

bool OutputFile::is_stdout() const {
  struct stat own {};
  return fstat(descriptor_, &own) == 0 && same_file(own, STDOUT_FILENO);
}

void OutputFile::tell(const std::string& text) const {
  is_stdout() ? note(text, "") : fmt::print("{}", text);
}

int OutputFile::open_in_place() const {
  if (descriptor_ < 0)
    return open(target_.c_str(), O_WRONLY | O_CLOEXEC | (regular_ ? O_TRUNC : O_APPEND));
  std::fflush(stdout);
  return dup(descriptor_);
}

void OutputFile::replace(std::string_view content) const {
  if (!regular_) return Descriptor(open_in_place(), name_).write_all(content);
  Draft draft(target_);
  const Descriptor file(draft.create(), name_);
  keep_permissions(draft.path());
  file.write_all(content);
  file.check(fsync(file.id()) == 0);
  adopt(draft.path());
}

void OutputFile::replace_end(std::size_t count, std::string_view content) const {
  const Descriptor file(open(target_.c_str(), O_WRONLY | O_CLOEXEC), name_);
  file.check(lseek(file.id(), -static_cast<off_t>(count), SEEK_END) >= 0);
  file.write_all(content);
}

void OutputFile::update(const std::function<std::string()>& renew) const {
  while (true) {
    const Descriptor file(open(target_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), name_);
    // Some cluster file systems have no locks.
    file.check(flock(file.id(), LOCK_EX) == 0 || errno == ENOSYS || errno == ENOLCK);
    // Whoever held the lock before has put another file in its place.
    struct stat current {};
    if (stat(target_.c_str(), &current) == 0 && same_file(current, file.id()))
      return replace(renew());
  }
}

void OutputFile::adopt(const std::string& file) const {
  if (regular_) {
    keep_permissions(file);
    if (rename(file.c_str(), target_.c_str()) == 0) return;
    if (errno != EBUSY)
      refuse(name_, errno);  // a file mounted into a container can only be written
  }
  const Descriptor from(open(file.c_str(), O_RDONLY | O_CLOEXEC), name_);
  const Descriptor to(open_in_place(), name_);
  std::string block(1 << 20, '\0');
  while (const ssize_t count = read(from.id(), block.data(), block.size())) {
    from.check(count > 0);
    to.write_all({block.data(), static_cast<std::size_t>(count)});
  }
  unlink(file.c_str());
}

std::string OutputFile::directory() const {
  return regular_ ? fs::path(target_).parent_path() : fs::temp_directory_path();
}

void OutputFile::keep_permissions(const std::string& file) const {
  struct stat existing {};
  if (stat(target_.c_str(), &existing) == 0) chmod(file.c_str(), existing.st_mode & 07777);
}

}  // namespace ridgeline
