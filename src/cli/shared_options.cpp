#include "ridgeline/cli/shared_options.hpp"

namespace ridgeline {
namespace {

void add_device_option(const Command& command, int& device) {
  command.value("--device", "N", "Which GPU to use (default 0)", whole(device, 0, 1023));
}

}  // namespace

void add_worker_options(const Command& command, WorkerOptions& options) {
  add_device_option(command, options.device);
  command.list("--worker", "PATH", "Add a worker built elsewhere, or a directory of them",
               text(options.extra), [](const std::string& path) { return std::vector{path}; });
}

void add_selection_options(const Command& command, SelectionOptions& options, Settings& settings) {
  command.words("kernel", "Kernels (default all; see `list`)", options.kernels);
  command.list("--backend", "A,B", "serial, openmp, cuda (default all that are here)",
               text(options.backends));
  command.list("--variant", "A,B", "Variants (see `list`)", text(options.variants));
  command.list("--precision", "A,B", "f32, f64 (default both)", precision(options.precisions));
  command.list("--size", "S,S", "N, MxNxK or NXxNYxNZ (default fitted to the back end)",
               text(options.sizes), split_numbers);
  command.value("--steps", "N", "Time steps (default 12 for diffusion)",
                whole(options.steps, 1, most_steps));
  command.list("--threads", "N,N", "OpenMP threads (default OMP_NUM_THREADS, or one a core)",
               whole(options.threads, 1, most_threads), split_numbers);
  add_worker_options(command, options.workers);
  command.value("--min-time", "SECONDS", "Run each row for this long (default 0.15)",
                seconds(settings.min_time));
  command.value("--time-limit", "SECONDS", "Give up on a row after this long (default 30)",
                seconds(settings.time_limit));
}

void add_rank_options(const Command& command, std::vector<std::int64_t>& grid,
                      std::string& launcher) {
  command.value("--grid", "PXxPYxPZ", "Ranks along each axis (default the least surface)",
                [&](const std::string& value) { grid = parse_size(value); });
  command
      .value("--launcher", "COMMAND", "What starts the ranks, given -n N (default mpiexec)",
             text(launcher))
      .from_variable("RIDGELINE_LAUNCHER");
}

Option add_solve_options(const Command& command, SolveOptions& options,
                         const std::string& usual_precision, const std::string& output) {
  command.value("--backend", "B", "cuda, openmp or serial (default the first that fits)",
                text(options.backend));
  command.value("--variant", "V", "See `list` (default tuned)", text(options.variant));
  command.value("--precision", "P", "f32 or f64 (default " + usual_precision + ")",
                precision(options.precision));
  command.value("--threads", "N", "OpenMP threads", whole(options.threads, 1, most_threads));
  add_device_option(command, options.device);
  return command.value("-o,--output", "FILE", output + "; - is stdout", text(options.output));
}

}  // namespace ridgeline
