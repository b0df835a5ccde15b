#include <fmt/format.h>
#include <unistd.h>

#include <chrono>

#include "ridgeline/arrays/vtk.hpp"
#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/temporary_directory.hpp"
#include "ridgeline/core/decomposition.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/units.hpp"
#include "ridgeline/report/text.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

/// Moves the worker's files to their names: OUT_0100.vti for a snapshot, and OUT.vti at the end.
class Outputs {
 public:
  Outputs(const std::string& name, Task& task)
      : name_(name), result_(name), staging_(result_.directory()), task_(task) {
    task.staging = staging_.path().string();
    task.as_vti = name_.extension() == ".vti";
    if (task.snapshot_every > 0 && task.as_vti)
      collection_.emplace(fs::path(name).replace_extension(".pvd"));
  }

  void take(const Progress& progress) {
    if (progress.done) return result_.adopt(*progress.file);
    const std::string file =
        fmt::format("{}_{:0{}}{}", name_.stem().string(), progress.steps,
                    std::to_string(task_.steps).size(), name_.extension().string());
    OutputFile(name_.parent_path() / file).adopt(*progress.file);
    images_.emplace_back(static_cast<double>(progress.steps) * task_.parameters.dt, file);
    if (collection_) collection_->replace(pvd_text(images_));
  }

 private:
  fs::path name_;
  OutputFile result_;
  TemporaryDirectory staging_;
  const Task& task_;
  std::optional<OutputFile> collection_;
  std::vector<std::pair<double, std::string>> images_;
};

/// On stderr: every second on a terminal, and ever more rarely in a log.
class ProgressLine {
 public:
  void show(const Progress& progress, std::int64_t steps) {
    const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
    if (progress.done && shown_ && terminal_) fmt::print(stderr, "\r\x1b[K");
    if (progress.done || progress.steps == 0 || elapsed < next_) return;
    const double part = static_cast<double>(progress.steps) / static_cast<double>(steps);
    fmt::print(stderr, "{}step {} of {} ({:.0f}%), about {:.0f} s left{}",
               terminal_ ? "\r\x1b[K" : "", progress.steps, steps, 100 * part,
               elapsed / part - elapsed, terminal_ ? "" : "\n");
    next_ = elapsed + (terminal_ ? 1 : std::min(60.0, elapsed / 2));
    shown_ = true;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
  double next_ = 1;
  bool terminal_ = isatty(STDERR_FILENO) != 0, shown_ = false;
};

void check_output(const DiffuseOptions& options) {
  const std::optional<std::string>& output = options.common.output;
  if (output && fs::path(*output).extension() != ".npy" &&
      fs::path(*output).extension() != ".vti") {
    throw UsageError("-o '" + *output + "' must end in .npy or .vti");
  }
  if (output) OutputFile{*output};
}

void check_baseline(const ScheduledRow& where, const Task& task) {
  if (where.row.role == Role::portable) return;
  const auto& spacing = task.parameters.spacing;
  if (spacing[0] != spacing[1] || spacing[1] != spacing[2]) {
    throw UsageError("the hand-written variant " + task.variant + " takes only one value of --dx");
  }
}

std::string summary(const ScheduledRow& where, const Task& task, const Progress& result) {
  const auto [nz, ny, nx] = as_triple(task.shape);
  const auto steps = static_cast<double>(task.steps);
  const double updates = static_cast<double>(nx * ny * nz) * steps / result.seconds / 1e9;
  TextTable table("ll");
  table.add({"steps", fmt::format("{} of dt {:.6g}, to t = {:.6g}", task.steps, task.parameters.dt,
                                  steps * task.parameters.dt)});
  if (task.steps > 0) {
    table.add({"time", seconds_text(result.seconds)});
    table.add({"rate", fmt::format("{} GFLOP/s, {} Gcell/s", number_text(13 * updates),
                                   number_text(updates))});
  }
  if (result.error)
    table.add({"error", fmt::format("{:.6e} (RMS, against the analytic solution)", *result.error)});
  return fmt::format("diffusion {}x{}x{}, {}\n{}", nx, ny, nz, place_text(where), table.text());
}

}  // namespace

int diffuse_command(const DiffuseOptions& options) {
  Task task = diffusion_task(options);
  check_output(options);
  const Triple extents = as_triple(task.shape);
  const std::string& grid = options.common.grid;
  const Decomposition blocks(extents, options.common.ranks,
                             grid.empty() ? std::vector<std::int64_t>() : parse_size(grid));
  const int grids = task.variant.rfind("native", 0) == 0 ? 3 : 2;
  const ScheduledRow where = choose_backend(
      options.common, task, [&] { return Count(extents[0]) * extents[1] * extents[2] * grids; });
  check_baseline(where, task);

  catch_interruptions();
  std::optional<Outputs> outputs;
  if (options.common.output) outputs.emplace(*options.common.output, task);
  ProgressLine line;
  const Progress result = solve(where, options.common, task, [&](const Progress& progress) {
    if (progress.file) outputs->take(progress);
    line.show(progress, task.steps);
  });
  fmt::print("{}", summary(where, task, result));
  return 0;
}

}  // namespace ridgeline
