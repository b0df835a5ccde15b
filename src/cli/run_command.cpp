#include <fmt/format.h>

#include <algorithm>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/context.hpp"
#include "ridgeline/cli/count.hpp"
#include "ridgeline/cli/execute.hpp"
#include "ridgeline/cli/launcher.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/results_file.hpp"
#include "ridgeline/core/statistics.hpp"
#include "ridgeline/report/analysis.hpp"
#include "ridgeline/report/table.hpp"

namespace ridgeline {

namespace {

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

}  // namespace

int run_command(const RunOptions& options) {
  std::optional<OutputFile> file;
  const bool is_one_rank =
      launched_as().ranks > 1 && needs_ranks(options.selection.ranks, options.selection.kernels);
  if (options.json && !(is_one_rank && launched_as().rank > 0)) file.emplace(*options.json);
  const Schedule schedule = make_schedule(options.selection);
  if (is_one_rank) require_one_job(schedule, options.repeat);
  Settings settings = options.settings;
  settings.grid = schedule.grid;
  Results results{describe_run(schedule, options.command_line), {}};

  // Saved after every row, so that even a killed job leaves its finished rows. A disk that fills up
  // does not end the run: the last save reports it, after the table is out.
  catch_interruptions();
  for (int round = 0; round < options.repeat && interruption() == 0; ++round) {
    if (options.repeat > 1) fmt::print(stderr, "Round {} of {}\n", round + 1, options.repeat);
    std::size_t next = 0;
    execute(schedule.rows, settings, options.selection.workers.device, [&](const Record& row) {
      round == 0 ? results.rows.push_back(row) : add_round(results.rows.at(next++), row);
      try {
        if (file && file->is_regular()) file->replace(results_json(results));
      } catch (const UsageError& fault) {
        fmt::print(stderr, "ridgeline: warning: {}\n", fault.what());
      }
    });
  }

  if (options.cache) {
    add_cache_figures(schedule, settings, options.selection.workers.device, options.simulate,
                      results.rows);
  }
  analyse(results);
  std::exception_ptr unsaved;
  try {
    if (file && !results.rows.empty()) file->replace(results_json(results));
  } catch (const UsageError&) {
    unsaved = std::current_exception();
  }
  fmt::print("{}", render_table(results, options.selection.add_ceilings));
  if (unsaved) std::rethrow_exception(unsaved);

  if (interruption() != 0) {
    fmt::print(stderr, "ridgeline: interrupted after {} of {} rows\n", results.rows.size(),
               schedule.rows.size());
    return 128 + interruption();
  }
  const bool any_bad =
      std::any_of(results.rows.begin(), results.rows.end(), std::mem_fn(&Record::is_bad));
  return static_cast<int>(any_bad ? ExitStatus::failed : ExitStatus::fine);
}

}  // namespace ridgeline
