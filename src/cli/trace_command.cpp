#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <csignal>
#include <cstring>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/trace_folder.hpp"
#include "ridgeline/cli/values.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/driver/launcher.hpp"
#include "ridgeline/trace/analyse/analysis.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

struct TraceOptions {
  std::vector<std::string> program;  ///< With none, the directory's events are merged.
  std::optional<std::string> directory;
  bool no_mpi = false, print_library = false;
};

/// The one to preload; it brings the others.
fs::path tracer_library(bool with_mpi) {
  const std::string interposer = own_program("libridgeline-trace-mpi.so");
  const std::string library =
      with_mpi && fs::exists(interposer) ? interposer : own_program("libridgeline-trace.so");
  if (!fs::exists(library))
    throw UsageError("this ridgeline has no tracer: there is no " + library);
  return library;
}

void prepend(const char* variable, const std::string& value) {
  const char* const old = std::getenv(variable);
  setenv(variable, (old != nullptr && *old != '\0' ? value + ":" + old : value).c_str(), 1);
}

void arrange_tracing(const fs::path& directory, bool with_mpi) {
  fs::path library = tracer_library(with_mpi);
  // LD_PRELOAD has no way to quote a space.
  if (library.string().find(' ') != std::string::npos) {
    prepend("LD_LIBRARY_PATH", library.parent_path());
    library = library.filename();
  }
  prepend("LD_PRELOAD", library);
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
  unsetenv("KOKKOS_PROFILE_LIBRARY");
  unsetenv("KOKKOS_TOOLS_LIBS");
  setenv(trace::directory_variable, fs::absolute(directory).c_str(), 1);
}

/// It dies with this process, even if that is killed.
pid_t start_program(const std::vector<std::string>& command) {
  const std::vector<char*> arguments = argument_list(command);
  std::array<int, 2> faults{};  // closed by a successful exec
  const pid_t parent = getpid();
  const pid_t id = pipe(faults.data()) == 0 ? fork() : -1;
  int fault = errno;
  if (id == 0) {
    for (const int end : faults) fcntl(end, F_SETFD, FD_CLOEXEC);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() == parent) execvp(arguments[0], arguments.data());
    fault = errno;
    _exit(write(faults[1], &fault, sizeof fault) < 0 ? 126 : 127);
  }
  if (id > 0) {
    close(faults[1]);
    const bool started = read(faults[0], &fault, sizeof fault) <= 0;
    close(faults[0]);
    if (started) return id;
    waitpid(id, nullptr, 0);
  }
  throw UsageError("cannot start '" + command[0] + "': " + std::strerror(fault));
}

volatile std::sig_atomic_t traced = 0;

/// The program keeps the terminal, and so gets Ctrl-C by itself. Other signals are passed on to it.
int run_program(const std::vector<std::string>& command) {
  struct sigaction action {};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = [](int signal, siginfo_t* origin, void* /*context*/) {
    if (traced > 0 && origin->si_pid != 0) kill(traced, signal);
  };
  std::map<int, struct sigaction> before;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    sigaction(signal, nullptr, &before[signal]);
    if (before[signal].sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  const pid_t id = start_program(command);
  traced = id;
  int status = 0;
  waitpid(id, &status, 0);
  traced = 0;
  for (const auto& [signal, old] : before) sigaction(signal, &old, nullptr);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

fs::path unused_directory() {
  std::string name = trace::default_directory;
  for (int count = 2; fs::exists(name); ++count)
    name = fmt::format("{}-{}", trace::default_directory, count);
  return name;
}

int trace_command(const TraceOptions& options) {
  if (options.print_library) {
    fmt::print("{}\n", tracer_library(!options.no_mpi).string());
    return 0;
  }
  fs::path directory = options.directory.value_or(trace::default_directory);
  if (directory == "-") throw UsageError("a trace is a folder of files, and cannot go to stdout");
  if (options.directory) require_own_files(directory);
  if (options.program.empty()) {
    if (merge_trace(directory)) return 0;
    throw UsageError("'" + directory.string() +
                     "' holds no events; to record some: ridgeline trace -- PROGRAM");
  }
  // Under a launcher every rank comes here, and none knows when the others are done.
  if (const Launched launched = started_as(); launched.ranks > 1) {
    if (launched.rank == 0)
      note("ridgeline: afterwards, run: ridgeline trace -o " + directory.string());
    arrange_tracing(directory, !options.no_mpi);
    return run_program(options.program);
  }

  if (!options.directory) directory = unused_directory();
  std::error_code fault;
  const bool is_new = fs::create_directories(directory, fault);
  if (fault) throw UsageError("cannot make '" + directory.string() + "': " + fault.message());
  const OutputFile writable(directory / "summary.json");
  const std::vector<fs::path> earlier = trace::event_files(directory);
  arrange_tracing(directory, !options.no_mpi);
  const int status = run_program(options.program);

  if (trace::event_files(directory).size() == earlier.size()) {
    note("ridgeline: nothing was traced: '" + options.program[0] +
         "' used no Kokkos, CUDA or MPI that the tracer can reach");
    if (is_new) fs::remove(directory, fault);
    return status;
  }
  try {
    for (fs::path file : earlier) fs::remove(file), fs::remove(file.replace_extension(".names"));
    merge_trace(directory);
  } catch (const std::exception& failure) {
    const bool no_memory = dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
    note(fmt::format("ridgeline: {}; the events are kept",
                     no_memory ? "out of memory" : failure.what()));
    if (status == 0) return static_cast<int>(ExitStatus::failed);
  }
  return status;
}

}  // namespace

void add_trace(const Command& parent) {
  const Command command =
      parent.subcommand("trace", "Show where a Kokkos, CUDA or MPI program's time goes",
                        {"trace -- ./app arguments", "trace -o run1 -- mpiexec -n 4 ./app"});
  const auto options = std::make_shared<TraceOptions>();
  command.rest("program", "After --; with none, merges what DIR already holds", options->program);
  command.value("-o,--output", "DIR", "Where the trace goes (default ridgeline-trace)",
                text(options->directory));
  command.flag("--no-mpi", "Leave MPI calls untraced", options->no_mpi);
  command.flag("--library", "Print the library that a batch script puts in LD_PRELOAD",
               options->print_library);
  command.runs(options, trace_command);
}

}  // namespace ridgeline
