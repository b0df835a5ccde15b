#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/diffusion_task.hpp"
#include "ridgeline/cli/shared_options.hpp"
#include "ridgeline/cli/snapshots.hpp"
#include "ridgeline/core/decomposition.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/temporary_directory.hpp"
#include "ridgeline/core/units.hpp"
#include "ridgeline/driver/launcher.hpp"
#include "ridgeline/driver/progress.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

/// Shows the progress of a solve that has taken over a second.
class StepCounter {
 public:
  void show(const Progress& progress, std::int64_t steps) const {
    const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
    if (progress.done) return end_progress();
    if (progress.steps == 0 || progress.steps == steps || elapsed < 1) return;
    const double part = static_cast<double>(progress.steps) / static_cast<double>(steps);
    show_progress(fmt::format("step {} of {} ({:.0f}%), about {:.0f} s left", progress.steps, steps,
                              100 * part, elapsed / part - elapsed));
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

void check_baseline(const ScheduledRow& where, const Task& task) {
  if (where.row.role == Role::portable) return;
  if (!task.is_plain()) {
    throw UsageError("the hand-written variant " + task.variant +
                     " takes only one kappa, insulated walls and no source; use tuned");
  }
  const auto& spacing = task.parameters.spacing;
  if (spacing[0] != spacing[1] || spacing[1] != spacing[2]) {
    throw UsageError("the hand-written variant " + task.variant + " takes only one value of --dx");
  }
}

std::string steps_text(const Task& task) {
  const double dt = task.parameters.dt;
  if (task.last_dt() == dt) return fmt::format("{} of dt {:.6g}", task.steps, dt);
  return fmt::format("{} of dt {:.6g} and 1 of {:.6g}", task.steps - 1, dt, task.last_dt());
}

std::string summary(const ScheduledRow& where, const Task& task, const Progress& result) {
  const auto [nz, ny, nx] = as_triple(task.shape);
  const auto steps = static_cast<double>(task.steps);
  const double updates = static_cast<double>(nx * ny * nz) * steps / result.seconds / 1e9;
  TextTable table("ll");
  const auto& spacing = task.parameters.spacing;
  table.add({"kappa", task.kappas.empty() ? fmt::format("{}", task.parameters.kappa)
                                          : fmt::format("{}, at most {:.6g}", task.kappas.c_str(),
                                                        task.parameters.kappa)});
  table.add(
      {"source", task.sources.empty() ? fmt::format("{}", task.source) : task.sources.c_str()});
  table.add({"dx", fmt::format("{:.6g}",
                               fmt::join(spacing.end() - task.shape.size(), spacing.end(), ", "))});
  table.add({"walls", walls_text(task)});
  table.add({"steps", fmt::format("{}, to t = {:.6g}", steps_text(task), result.time)});
  if (!task.staging.empty() && task.output_precision != task.precision)
    table.add({"output", std::string("rounded to ") + to_text(task.output_precision)});
  if (task.steps > 0) {
    table.add({"time", seconds_text(result.seconds)});
    table.add({"rate", fmt::format("{} GFLOP/s, {} Gcell/s", number_text(13 * updates),
                                   number_text(updates))});
  }
  if (result.error)
    table.add({"error", fmt::format("{:.6e} (RMS, against the analytic solution)", *result.error)});
  return fmt::format("diffusion {}x{}x{}, {}\n{}", nx, ny, nz, place_text(where), table.text());
}

int diffuse_command(const DiffuseOptions& options) {
  Task task = diffusion_task(options);
  std::optional<OutputFile> output;
  if (options.common.output) {
    output.emplace(*options.common.output, std::vector{Format::npy, Format::vti});
    task.as_vti = output->format() == Format::vti;
    if (task.snapshot_every > 0 && !output->is_regular())
      throw UsageError("--snapshot-every needs -o to be a plain file, not '" + output->name() +
                       "'");
  }
  const Triple extents = as_triple(task.shape);
  const Decomposition blocks(extents, options.common.ranks, options.common.grid);
  // The library transposes a grid of short rows, and for that copies the medium's fields.
  const bool transposes = detail::with_long_rows({0, 1, 2}, extents, most_steps)[2] != 2;
  const ScheduledRow where = choose_backend(options.common, task, [&](Role role) {
    return Count(extents[0]) * extents[1] * extents[2] *
           ((role == Role::portable ? 2 : 3) + (transposes ? 2 : 1) * task.medium_fields());
  });
  check_baseline(where, task);

  // All that the headers can refuse comes before the reading of any data.
  choose_steps(options, task);
  scan_sources(task);
  catch_interruptions();
  std::optional<Snapshots> snapshots;
  if (output && task.snapshot_every > 0)
    task.start_time = snapshots.emplace(*output, task).start_time();
  std::optional<TemporaryDirectory> staging;
  if (output) task.staging = staging.emplace(output->directory()).path().string();
  const StepCounter counter;
  const Progress result = solve(where, options.common, task, [&](const Progress& progress) {
    if (progress.file) progress.done ? output->adopt(*progress.file) : snapshots->take(progress);
    counter.show(progress, task.steps);
  });
  const std::string account = summary(where, task, result);
  output ? output->tell(account) : fmt::print("{}", account);
  return 0;
}

}  // namespace

void add_diffuse(const Command& parent) {
  const Command command = parent.subcommand(
      "diffuse", "Diffuse a .npy field, or the teaching problem",
      {"diffuse --size 128",
       "diffuse --input cold.npy --kappa metals.npy --wall x-=fixed:100 --until 60 -o plate.npy",
       "diffuse --input field.npy --kappa 1e-4 --dx 0.01 --until 60 -o field.vti",
       "diffuse --input run_200.npy --first-step 200 --steps 200 --snapshot-every 100 -o run.npy"});
  const auto options = std::make_shared<DiffuseOptions>();
  SolveOptions& common = options->common;
  command.value("--size", "S", "Of the teaching problem: N or NXxNYxNZ (default 128)",
                text(options->size));
  command
      .value("--input", "FILE", "A field of one to three axes; the last is x", text(options->input))
      .excludes("--size");
  command.value("--kappa", "K", "Diffusivity: a number (default 0.1), or a .npy field",
                text(options->heat.kappa));
  command.value("--source", "S", "Heat added in unit time: a number, or a .npy field",
                text(options->heat.source));
  command.list("--wall", "SIDE=KIND",
               "SIDE is x, x-, x+, the same for y and z, or all; KIND is insulated (default), "
               "periodic or fixed:VALUE",
               text(options->heat.walls));
  command.list(
      "--dx", "H,H",
      "Spacing: one value, or one an axis in the array's order (default 1 / longest extent)",
      positive(options->spacing));
  command.value("--dt", "T", "Time step (default 0.1 dx^2 / kappa, which is stable)",
                positive(options->dt));
  command.value("--steps", "N", "Time steps", whole(options->steps, 0, most_steps));
  command
      .value("--until", "T", "Time to reach (default 0.1 for the teaching problem)",
             positive(options->until, true))
      .excludes("--steps");
  add_solve_options(command, common, "f64, with a float32 input's result rounded back",
                    "The result, as .npy or .vti");
  command
      .value("--snapshot-every", "N", "Also save every N steps, beside -o",
             whole(options->snapshot_every, 1))
      .needs("--output");
  command
      .value("--first-step", "N", "The number of the input's step, from which snapshots count on",
             whole(options->first_step, 0, most_steps))
      .needs("--input");
  common.ranks = launched_as().ranks;
  command.value("--ranks", "N", "MPI ranks", whole(common.ranks, 1, most_ranks));
  add_rank_options(command, common.grid, common.launcher);
  command.runs(options, [](DiffuseOptions& given) {
    // Rank 0 tells the others where.
    if (launched_as().rank > 0 && given.common.ranks > 1) given.common.output.reset();
    return diffuse_command(given);
  });
}

}  // namespace ridgeline
