#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/launcher.hpp"
#include "ridgeline/cli/temporary_directory.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/report/formats.hpp"
#include "ridgeline/trace/analysis.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration)

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t timeline_spans = 30'000, terminal_rows = 20;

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
  std::vector<char*> arguments = argument_list(command);
  pid_t id = 0;
  const int fault = posix_spawnp(&id, arguments[0], nullptr, nullptr, arguments.data(), environ);
  if (fault != 0) throw UsageError("cannot start '" + command[0] + "': " + std::strerror(fault));
  traced = id;
  int status = 0;
  waitpid(id, &status, 0);
  traced = 0;
  for (const auto& [signal, old] : before) sigaction(signal, &old, nullptr);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/// Returns false if there are no events to merge.
bool merge(const fs::path& directory) {
  std::vector<trace::Recording> recordings = trace::read_recordings(directory);
  if (recordings.empty()) return false;
  const std::vector<trace::Message> messages = trace::match_and_align(recordings);
  TraceSummary summary = trace::summarise(recordings, messages);
  trace::add_timeline(recordings, timeline_spans, summary);

  OutputFile(directory / "summary.json").replace(trace_summary_json(summary));
  OutputFile(directory / "report.html")
      .replace(render_html(Survey({}, {{short_name(directory), summary}})));
  {
    const TemporaryDirectory staging(directory);
    trace::write_chrome_trace(recordings, messages, staging.path() / "trace.json");
    OutputFile(directory / "trace.json").adopt(staging.path() / "trace.json");
  }
  fmt::print(stderr, "\nridgeline trace: {}", render_trace(summary, terminal_rows));
  fmt::print(stderr, "\nIn {}: report.html, trace.json for Perfetto, and summary.json\n",
             directory.string());
  return true;
}

fs::path unused_directory() {
  std::string name = trace::default_directory;
  for (int count = 2; fs::exists(name); ++count)
    name = fmt::format("{}-{}", trace::default_directory, count);
  return name;
}

}  // namespace

int trace_command(const TraceOptions& options) {
  if (options.print_library) {
    fmt::print("{}\n", tracer_library(!options.no_mpi).string());
    return 0;
  }
  fs::path directory = options.directory.value_or(trace::default_directory);
  if (options.program.empty()) {
    if (merge(directory)) return 0;
    throw UsageError("'" + directory.string() +
                     "' holds no events; to record some: ridgeline trace -- PROGRAM");
  }
  // Under a launcher every rank comes here, and none knows when the others are done.
  if (const Launched launched = launched_as(); launched.ranks > 1) {
    if (launched.rank == 0)
      fmt::print(stderr, "ridgeline: afterwards, run: ridgeline trace -o {}\n", directory.string());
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
    fmt::print(stderr,
               "ridgeline: nothing was traced: '{}' used no Kokkos, CUDA or MPI that the tracer "
               "can reach\n",
               options.program[0]);
    if (is_new) fs::remove(directory, fault);
    return status;
  }
  try {
    for (fs::path file : earlier) fs::remove(file), fs::remove(file.replace_extension(".names"));
    merge(directory);
  } catch (const std::exception& failure) {
    fmt::print(stderr, "ridgeline: {}; the events are kept\n", failure.what());
    if (status == 0) return static_cast<int>(ExitStatus::failed);
  }
  return status;
}

}  // namespace ridgeline
