#include "ridgeline/trace/record/recorder.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <deque>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <unordered_map>

namespace ridgeline::trace {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t block_bytes = 1 << 20;
constexpr std::size_t most_name_bytes = 16 << 20;

std::int64_t nanoseconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

const std::int64_t loaded_at = now();

std::uint64_t clock_identity() {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  std::error_code absent;
  return std::hash<std::string>()(boot + fs::read_symlink("/proc/self/ns/time", absent).string());
}

/// The file is mapped once at its greatest length, and given disk a block at a time: a full disk
/// then drops events, where a sparse file would kill the program.
class Recorder {
 public:
  Recorder() {
    const char* const limit = std::getenv("RIDGELINE_TRACE_EVENTS");
    if (limit != nullptr && std::atoll(limit) > 0) {
      limit_ = std::min<std::int64_t>(std::atoll(limit), 100 * default_event_limit);
    }
    const char* const chosen = std::getenv(directory_variable);
    const fs::path directory = chosen != nullptr ? chosen : default_directory;
    if (!open_files(directory)) {
      const std::string cause = std::strerror(errno);
      warn("cannot write a trace in '" + directory.string() + "': " + cause);
      limit_ = 0;
      return;
    }
    header_->start = loaded_at;
    header_->epoch = nanoseconds(CLOCK_REALTIME) - now();
    header_->clock = clock_identity();
    header_->magic = events_magic;
    name_of("");
    start_heartbeat();
  }

  /// For a forked child, which may still end events that its parent began.
  void leave_file_alone() {
    if (header_ == &unwritten_) return;
    (void)mmap(header_, mapped_bytes_, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0);
  }

  Header& header() { return *header_; }

  Event* add(const Event& event) {
    const std::int64_t count = header_->events;
    if (count >= limit_ || !reserve(length_of(count + 1))) {
      ++header_->dropped;
      return nullptr;
    }
    Event* const place = reinterpret_cast<Event*>(header_ + 1) + count;
    *place = event;
    header_->events = count + 1;
    return place;
  }

  std::uint32_t name_of(std::string_view text) {
    if (const auto known = positions_.find(text); known != positions_.end()) return known->second;
    if (name_bytes_ > most_name_bytes) return 0;
    const std::string& kept = names_.emplace_back(text);
    const auto length = static_cast<ssize_t>(kept.size() + 1);
    if (pwrite(names_file_, kept.c_str(), length, static_cast<off_t>(name_bytes_)) != length) {
      name_bytes_ = SIZE_MAX;
      return 0;
    }
    name_bytes_ += length;
    return positions_[kept] = static_cast<std::uint32_t>(names_.size() - 1);
  }

 private:
  static std::int64_t length_of(std::int64_t events) {
    return static_cast<std::int64_t>(sizeof(Header) + events * sizeof(Event));
  }

  bool open_files(const fs::path& directory) {
    std::error_code seen_below;
    fs::create_directories(directory, seen_below);
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    std::string stem = (directory / host.data()).string() + "." + std::to_string(getpid());
    constexpr int flags = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC;
    // A process number comes again after an exec, and in another container.
    for (;; stem += "+") {
      if (access((stem + ".names").c_str(), F_OK) == 0) continue;
      events_file_ = open((stem + ".events").c_str(), flags, 0666);
      if (events_file_ >= 0) break;
      if (errno != EEXIST) return false;
    }
    names_file_ = open((stem + ".names").c_str(), flags, 0666);
    if (names_file_ < 0 || !reserve(length_of(0))) return false;
    void* const start =
        mmap(nullptr, length_of(limit_), PROT_READ | PROT_WRITE, MAP_SHARED, events_file_, 0);
    if (start == MAP_FAILED) return false;  // NOLINT(performance-no-int-to-ptr)
    header_ = static_cast<Header*>(start);
    mapped_bytes_ = length_of(limit_);
    return true;
  }

  /// A call that hangs until the program is killed leaves no other sign of how long it took. The
  /// thread takes none of the program's signals.
  void start_heartbeat() {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const auto beat = [](void* header) -> void* {
      while (true) {
        usleep(20'000);
        static_cast<volatile Header*>(header)->heartbeat = now();
      }
    };
    if (pthread_t thread{}; pthread_create(&thread, nullptr, beat, header_) == 0)
      pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  bool reserve(std::int64_t length) {
    if (length <= reserved_) return true;
    rlimit largest{};
    getrlimit(RLIMIT_FSIZE, &largest);
    errno = static_cast<rlim_t>(reserved_ + block_bytes) > largest.rlim_cur
                ? EFBIG
                : posix_fallocate(events_file_, reserved_, block_bytes);
    if (errno != 0) {
      limit_ = 0;
      return false;
    }
    // Earlier blocks stay in the file, and leave the program's memory.
    if (reserved_ > block_bytes) madvise(header_, reserved_ - block_bytes, MADV_DONTNEED);
    reserved_ += block_bytes;
    return true;
  }

  Header unwritten_{};
  Header* header_ = &unwritten_;
  std::int64_t limit_ = default_event_limit, reserved_ = 0, mapped_bytes_ = 0;
  int events_file_ = -1, names_file_ = -1;
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, std::uint32_t> positions_;
  std::size_t name_bytes_ = 0;
};

// Made at the first event, so that shells and launchers leave no file, and never destroyed, since
// events come as late as other libraries' destructors. A forked child makes its own.
Recorder* current = nullptr;
std::mutex recording;
thread_local std::uint32_t own_thread = 0;
thread_local std::uint64_t own_activity = 0;

template <class Act>
auto with_recorder(const Act& act) {
  const int saved = errno;
  const std::lock_guard lock(recording);
  if (current == nullptr) current = new Recorder;
  const auto result = act(*current);
  errno = saved;
  return result;
}

__attribute__((constructor)) void on_load() {
  pthread_atfork([] { recording.lock(); }, [] { recording.unlock(); },
                 [] {
                   recording.unlock();
                   if (current != nullptr) current->leave_file_alone();
                   current = nullptr;
                   own_thread = 0;
                 });
  // Preloading this library is then all that a batch script has to do. Kokkos 3 reads the first of
  // these, and later versions the second.
  const std::string self = sibling_library("libridgeline-trace.so");
  if (std::getenv("KOKKOS_PROFILE_LIBRARY") == nullptr &&
      std::getenv("KOKKOS_TOOLS_LIBS") == nullptr) {
    setenv("KOKKOS_PROFILE_LIBRARY", self.c_str(), 0);
    setenv("KOKKOS_TOOLS_LIBS", self.c_str(), 0);
  }
  const std::string cuda = sibling_library("libridgeline-trace-cuda.so");
  if (access(cuda.c_str(), R_OK) == 0) setenv("CUDA_INJECTION64_PATH", cuda.c_str(), 0);
}

__attribute__((destructor)) void on_unload() {
  if (current == nullptr) return;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  current->header().peak_resident_bytes = usage.ru_maxrss * 1024;
  current->header().end = now();
}

}  // namespace

std::int64_t now() {
  return nanoseconds(CLOCK_MONOTONIC);
}

std::uint32_t name_of(std::string_view text) {
  return with_recorder([&](Recorder& recorder) { return recorder.name_of(text); });
}

Event* record(Event event) {
  ++own_activity;
  if (own_thread == 0) own_thread = static_cast<std::uint32_t>(gettid());
  if (event.thread == 0 && event.kind != Kind::gpu_kernel && event.kind != Kind::gpu_copy) {
    event.thread = own_thread;
  }
  return with_recorder([&](Recorder& recorder) { return recorder.add(event); });
}

Event* begin(Kind kind, std::string_view name, std::int64_t bytes) {
  const std::uint32_t position = name_of(name);
  return record({now(), 0, bytes, kind, position});
}

void finish(Event* event) {
  ++own_activity;
  if (event != nullptr) event->end = now();
}

std::uint64_t thread_activity() {
  return own_activity;
}

void edit_header(const std::function<void(Header&)>& edit) {
  with_recorder([&](Recorder& recorder) { return edit(recorder.header()), true; });
}

void warn(std::string_view text) {
  std::string line = "ridgeline: warning: ";
  for (const char letter : text) {
    std::array<char, 5> shown{};
    const auto byte = static_cast<unsigned char>(letter);
    std::snprintf(shown.data(), shown.size(), byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    line += shown.data();
  }
  std::fputs((line + "\n").c_str(), stderr);
}

std::string sibling_library(const char* name) {
  Dl_info self{};
  dladdr(&loaded_at, &self);
  std::error_code ignored;
  return fs::absolute(self.dli_fname, ignored).replace_filename(name).string();
}

}  // namespace ridgeline::trace
