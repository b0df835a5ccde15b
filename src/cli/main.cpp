// The `ridgeline` command, and the one place where errors become exit statuses.
#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>
#include <system_error>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/driver/signals.hpp"

namespace ridgeline {
namespace {

int dispatch(const std::vector<std::string>& arguments) {
  const int status = run_command_line(
      arguments, "Benchmarks kernels written once, on every back end, against hand-written code.",
      {"run --quick                             a first look, in under a minute",
       "run                                     time and check everything",
       "run matmul --cache --json results.json  say why each variant is as fast as it is",
       "report results.json -o report.html      draw saved results",
       "run --help                              each command has options and examples"},
      [&](const Command& command) {
        add_run(command, arguments);
        for (const auto add : {add_tune, add_report, add_compare, add_matmul, add_diffuse,
                               add_trace, add_list, add_devices})
          add(command);
      });
  if (std::fflush(stdout) == 0 || (errno == EPIPE && status != 0)) return status;
  throw std::system_error(errno, std::generic_category(), "stdout");
}

int report_no_memory() {
  std::fputs(
      "ridgeline: out of memory; use smaller or fewer files, or allow it more (see ulimit -v)\n",
      stderr);
  return static_cast<int>(ExitStatus::failed);
}

/// The JSON library allocates in its destructors, from which std::bad_alloc cannot reach `main`.
void report_no_memory_on_terminate() {
  static bool ran_out = false;
  std::set_new_handler([] {
    ran_out = true;
    throw std::bad_alloc();
  });
  static const std::terminate_handler usual = std::set_terminate([] {
    if (ran_out) std::_Exit(report_no_memory());
    usual();
  });
}

int fail(const std::exception& fault) {
  if (dynamic_cast<const std::bad_alloc*>(&fault) != nullptr) return report_no_memory();
  const auto* const system = dynamic_cast<const std::system_error*>(&fault);
  if (system != nullptr && system->code().value() == EPIPE)
    return 128 + SIGPIPE;  // as under `| head`
  note("ridgeline: " + excerpt(fault.what(), 1200));
  const auto* const own = dynamic_cast<const Error*>(&fault);
  return static_cast<int>(own != nullptr ? own->status() : ExitStatus::failed);
}

}  // namespace
}  // namespace ridgeline

int main(int count, char** arguments) {
  ridgeline::secure_streams();
  ridgeline::report_no_memory_on_terminate();
  try {
    return ridgeline::dispatch({arguments + 1, arguments + count});
  } catch (const std::exception& fault) {
    return ridgeline::fail(fault);
  }
}
