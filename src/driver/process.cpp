#include "ridgeline/driver/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

namespace ridgeline {
namespace {

[[noreturn]] void become(const std::vector<std::string>& command, const Environment& extra,
                         int output, pid_t parent, [[maybe_unused]] bool is_launcher) {
  // In a group of its own, the terminal's Ctrl-C reaches only the command, which then tidies up.
  setpgid(0, 0);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, is_launcher ? SIGTERM : SIGKILL);
#endif
  if (getppid() != parent) _exit(1);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  for (const auto& [name, value] : extra) setenv(name.c_str(), value.c_str(), 1);
  const std::vector<char*> arguments = argument_list(command);
  execvp(arguments[0], arguments.data());
  std::fprintf(stderr, "cannot start %s: %s\n", arguments[0], std::strerror(errno));
  _exit(127);
}

}  // namespace

std::vector<char*> argument_list(const std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

Process::Process(const std::vector<std::string>& command, const Environment& extra,
                 bool is_launcher)
    : is_launcher_(is_launcher) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ == 0) become(command, extra, ends[1], parent, is_launcher);
  const int fault = errno;
  close(ends[1]);
  output_ = ends[0];
  if (id_ < 0) {
    close(output_);
    throw std::system_error(fault, std::generic_category(), "fork");
  }
  setpgid(id_, id_);
}

Process::~Process() {
  if (id_ >= 0 && is_launcher_) {
    kill(id_, SIGTERM);
    // Its end of the pipe closes when it is done, and must not fill up before then.
    std::array<char, 4096> unread{};
    pollfd request{output_, POLLIN, 0};
    while (poll(&request, 1, 10'000) > 0 && read(output_, unread.data(), unread.size()) > 0) {
    }
  }
  close(output_);
  if (id_ < 0) return;
  kill(-id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<std::string> Process::read_line(double seconds) {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t searched = 0;;) {
    const std::size_t end = pending_.find('\n', searched);
    if (end != std::string::npos || (ended_ && !pending_.empty())) {
      std::string line = pending_.substr(0, end);
      pending_.erase(0, end == std::string::npos ? end : end + 1);
      return line;
    }
    searched = pending_.size();
    const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
    if (ended_ || interruption() != 0 || waited.count() >= seconds) return std::nullopt;

    pollfd request{output_, POLLIN, 0};
    if (poll(&request, 1, 200) <= 0) continue;
    std::array<char, 65536> block{};
    const ssize_t count = read(output_, block.data(), block.size());
    if (count > 0) pending_.append(block.data(), static_cast<std::size_t>(count));
    ended_ = count == 0 || (count < 0 && errno != EINTR);
  }
}

std::optional<std::string> Process::wait() {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0) {
    if (errno != EINTR || interruption() != 0) return "was interrupted";
  }
  id_ = -1;
  exit_status_ = WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt;
  if (WIFSIGNALED(status)) {
    const int signal = WTERMSIG(status);
    const char* const hint = signal == SIGILL
                                 ? "; it may be built for a newer CPU (see RIDGELINE_CPU_ARCH)"
                             : signal == SIGKILL ? "; the machine may be out of memory"
                                                 : "";
    return "died of signal " + std::to_string(signal) + " (" + strsignal(signal) + ")" + hint;
  }
  if (WEXITSTATUS(status) == 0) return std::nullopt;
  return "exited with status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace ridgeline
