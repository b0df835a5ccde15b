#include <fmt/format.h>

#include <algorithm>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/shared_options.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/results_file.hpp"
#include "ridgeline/core/statistics.hpp"
#include "ridgeline/driver/advice.hpp"
#include "ridgeline/driver/context.hpp"
#include "ridgeline/driver/count.hpp"
#include "ridgeline/driver/execute.hpp"
#include "ridgeline/driver/launcher.hpp"
#include "ridgeline/report/analysis/analysis.hpp"
#include "ridgeline/report/terminal/summary.hpp"
#include "ridgeline/report/terminal/table.hpp"

namespace ridgeline {

namespace {

struct RunOptions {
  SelectionOptions selection;
  Settings settings;
  bool cache = false, once = false;
  bool simulate = false;  ///< Even where the CPU has counters.
  std::optional<std::string> json;
  std::vector<std::string> command_line{"ridgeline"};
  int repeat = 1;  ///< Rounds, each through every row in new processes.
};

/// Saves a run as it goes, so that even a killed job leaves its finished rows. A disk that fills up
/// does not end the run: the last save reports it, after the table is out.
class Checkpoints {
 public:
  explicit Checkpoints(const std::optional<OutputFile>& file) : file_(file) {}

  void save(const Results& results) {
    // A large file waits for more rows, or saving would cost the square of their number.
    if (!file_ || !file_->is_regular() || ++unsaved_ < results.rows.size() / 100) return;
    unsaved_ = 0;
    try {
      file_->replace(results_json(results));
    } catch (const UsageError& fault) {
      warn(fault.what());
    }
  }

 private:
  const std::optional<OutputFile>& file_;
  std::size_t unsaved_ = 0;
};

/// Ranks that a launcher has started can join one job, once.
void require_one_job(const Schedule& schedule, int repeat) {
  const Record& first = schedule.rows.front().row;
  if (repeat > 1 || schedule.rows.size() > most_jobs ||
      std::any_of(schedule.rows.begin(), schedule.rows.end(), [&](const ScheduledRow& item) {
        return item.row.place() != first.place() || item.row.ranks != first.ranks;
      })) {
    throw UsageError(
        "under mpiexec or srun, name one --backend, one --ranks and one --threads, and no "
        "--repeat; for more, start ridgeline by itself, with --launcher");
  }
}

int run_command(const RunOptions& options) {
  std::optional<OutputFile> file;
  const bool is_one_rank =
      launched_as().ranks > 1 && needs_ranks(options.selection.ranks, options.selection.kernels);
  if (options.json && !(is_one_rank && launched_as().rank > 0))
    file.emplace(*options.json, std::vector{Format::json});
  const Schedule schedule = make_schedule(options.selection);
  if (is_one_rank) require_one_job(schedule, options.repeat);
  Settings settings = options.settings;
  settings.grid = schedule.selection.grid;
  for (const std::string& advice : advice_on(options.selection, schedule)) warn(advice);
  Results results{describe_run(schedule, options.command_line), {}};
  results.context.complete = false;

  catch_interruptions();
  Checkpoints checkpoints(file);
  checkpoints.save(results);           // or an earlier run's file could pass for this one's
  std::vector<std::size_t> positions;  // in the schedule, of the rows so far
  for (int round = 0; round < options.repeat && interruption() == 0; ++round) {
    if (options.repeat > 1) note(fmt::format("Round {} of {}", round + 1, options.repeat));
    const auto receive = [&](std::size_t index, const Record& row, bool is_final) {
      const auto place = std::lower_bound(positions.begin(), positions.end(), index);
      const auto known = results.rows.begin() + (place - positions.begin());
      if (place == positions.end() || *place != index) {
        positions.insert(place, index);
        results.rows.insert(known, row);
      } else if (round == 0) {
        *known = row;
      } else if (is_final) {
        add_round(*known, row);
      }
      checkpoints.save(results);
    };
    execute(schedule.rows, settings, options.selection.workers.device, receive,
            options.repeat - round - 1);
  }

  const bool quick = options.selection.quick;
  if ((options.cache || quick) && interruption() == 0) {
    add_cache_figures(schedule, settings,
                      {options.selection.workers.device, options.simulate, !options.cache},
                      results.rows);
  }
  results.context.complete = interruption() == 0;
  analyse(results);
  std::exception_ptr unsaved;
  try {
    if (file) file->replace(results_json(results));
  } catch (const UsageError&) {
    unsaved = std::current_exception();
  }
  const std::string table =
      quick ? render_summary(results) : render_table(results, options.selection.add_ceilings);
  file ? file->tell(table) : fmt::print("{}", table);
  if (unsaved) std::rethrow_exception(unsaved);

  if (interruption() != 0) {
    note(fmt::format("ridgeline: interrupted after {} of {} rows", results.rows.size(),
                     schedule.rows.size()));
    return 128 + interruption();
  }
  const bool any_bad =
      std::any_of(results.rows.begin(), results.rows.end(), std::mem_fn(&Record::is_bad));
  return static_cast<int>(any_bad ? ExitStatus::failed : ExitStatus::fine);
}

void take_quick_defaults(RunOptions& options) {
  SelectionOptions& selection = options.selection;
  if (selection.precisions.empty()) selection.precisions = {Precision::f32};
  selection.add_ceilings = true;
  if (options.settings.min_time == Settings().min_time) options.settings.min_time = 0.08;
}

}  // namespace

void add_run(const Command& parent, const std::vector<std::string>& arguments) {
  const Command command =
      parent.subcommand("run", "Time and check kernels",
                        {"run --quick", "run matmul --size 512,2048 --variant tuned,vendor",
                         "run diffusion copy --size 500x300x700 --steps 48 --backend cuda",
                         "run matmul copy --size 16 --batch 100000 --layout nn,nt",
                         "run matmul --cache --precision f32", "run --sweep --json results.json"});
  const auto options = std::make_shared<RunOptions>();
  options->command_line.insert(options->command_line.end(), arguments.begin(), arguments.end());
  SelectionOptions& selection = options->selection;
  add_selection_options(command, selection, options->settings);
  command.list("--shape", "A,B", "Tile shapes of the tuned variants, or all",
               text(selection.shapes));
  command.list("--layout", "A,B", "For matmul: nn, nt, tn, tt; t is an operand stored transposed",
               text(selection.layouts));
  command.list("--batch", "N,N", "For matmul: independent products in one call",
               whole(selection.batches, 1), split_numbers);
  command.flag("--models", "Add the baselines in OpenACC, OpenMP target and OpenCL",
               selection.models);
  command.flag("--cold", "Empty the caches before every run", options->settings.cold);
  command.value("--json", "FILE", "Save the results; - is stdout", text(options->json));
  command.value("--repeat", "N", "Pool N rounds through all rows, in new processes",
                whole(options->repeat, 1, 1000));
  command
      .value(
          "--memory", "[A,B]",
          "Ways to hold the data on a GPU: resident, once-pageable, once-pinned, step-pageable and "
          "step-pinned; only by name, managed and managed-prefetch",
          [&](const std::string& list) {
            selection.memory = split_list(list.empty() ? "all" : list);
          })
      .defaults_to("all");
  command.list("--ranks", "N,N", "MPI ranks, for diffusion", whole(selection.ranks, 1, most_ranks),
               split_numbers);
  add_rank_options(command, selection.grid, selection.workers.launcher);
  command.flag("--weak", "--size is that of each rank's block", selection.weak).needs("--ranks");
  command.flag("--sweep", "Sizes from the first cache out to memory", selection.sweep)
      .excludes("--size");
  command.flag("--cache", "Add cache figures, the roofline and diagnoses", options->cache);
  command.flag("--simulate", "Simulate the CPU's caches even if it has counters", options->simulate)
      .needs("--cache");
  command.flag("--roofline", "Add the roofline alone", selection.add_ceilings);
  command.flag("--once", "Run each row once, for a profiler or debugger", options->once)
      .excludes("--cache");
  const Option quick =
      command.flag("--quick", "A first look: the main rows in f32, their caches, and three answers",
                   selection.quick);
  for (const char* other : {"--variant", "--shape", "--layout", "--batch", "--models", "--memory",
                            "--ranks", "--sweep", "--once"})
    quick.excludes(other);
  command.runs(options, [](RunOptions& given) {
    if (given.selection.quick) take_quick_defaults(given);
    if (!given.selection.grid.empty() && given.selection.ranks.empty())
      throw UsageError("--grid requires --ranks");
    given.selection.add_ceilings = given.selection.add_ceilings || given.cache;
    given.selection.add_cpu_size = !given.once && !given.cache && !given.settings.cold;
    if (given.once) given.settings.pass = Pass::once;
    if (given.once && given.settings.min_time != Settings().min_time)
      warn("--min-time has no effect: --once takes no samples");
    return run_command(given);
  });
}

}  // namespace ridgeline
