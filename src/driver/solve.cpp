#include "ridgeline/driver/solve.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/units.hpp"
#include "ridgeline/driver/advice.hpp"
#include "ridgeline/driver/error_log.hpp"
#include "ridgeline/driver/execute.hpp"
#include "ridgeline/driver/launcher.hpp"

namespace ridgeline {
namespace {

/// Why a task of `bytes` does not fit on a back end; empty if it does.
std::string memory_shortage(const ScheduledRow& where, const Task& task, std::int64_t bytes,
                            int ranks) {
  const auto shortage = [&](const char* memory, std::int64_t needed, std::int64_t free) {
    return fmt::format("{} needs {} bytes ({}) of {} memory in {}, but {} bytes ({}) are free",
                       task.kernel, needed, bytes_text(static_cast<double>(needed)), memory,
                       to_text(task.precision), free, bytes_text(static_cast<double>(free)));
  };
  // Whether ranks that others have placed fit together, only they can tell.
  const Worker& worker = *where.worker;
  const std::int64_t of_rank = bytes / ranks, of_host = ranks_are_local(worker) ? bytes : of_rank;
  // A GPU's operands pass through the host's memory.
  if (of_host > worker.plan.free_host_bytes)
    return shortage("host", of_host, worker.plan.free_host_bytes);
  const std::int64_t free = worker.backend(where.row.backend).processor->free_bytes;
  return of_rank > free ? shortage(where.row.is_gpu() ? "GPU" : "host", of_rank, free) : "";
}

}  // namespace

ScheduledRow choose_backend(const SolveOptions& options, Task& task,
                            const std::function<Count(Role)>& words) {
  SelectionOptions selection;
  selection.kernels = {task.kernel};
  selection.variants = {task.variant};
  selection.precisions = {task.precision};
  selection.unsized = true;
  if (options.ranks > 1) selection.ranks = {options.ranks};
  selection.workers.launcher = options.launcher;
  if (!options.backend.empty()) selection.backends = {options.backend};
  if (options.threads) selection.threads = {*options.threads};
  selection.workers.device = options.device;
  const Schedule schedule = make_schedule(selection);
  task.variant = schedule.rows.front().row.variant;
  std::int64_t bytes = 0;
  try {
    bytes = (words(schedule.rows.front().row.role) * word_bytes(task.precision)).value();
  } catch (const std::overflow_error&) {
    throw UsageError(fmt::format("a result of shape {} needs more than 2^63 bytes of memory",
                                 shape_text(task.shape)));
  }

  std::string shortage;
  for (auto item = schedule.rows.rbegin(); item != schedule.rows.rend(); ++item) {
    shortage = memory_shortage(*item, task, bytes, options.ranks);
    if (!shortage.empty()) continue;
    for (const std::string& advice : advice_on(selection, {{}, {}, {*item}, schedule.selection}))
      warn(advice);
    return *item;
  }
  const bool can_narrow = !options.precision && task.precision == Precision::f64;
  throw UsageError(shortage + (can_narrow ? "; --precision f32 needs half as much" : ""));
}

Progress solve(const ScheduledRow& where, const SolveOptions& options, const Task& task,
               const std::function<void(const Progress&)>& advanced) {
  Request request = request_for({&where}, {}, options.device);
  request.settings.grid = options.grid;
  request.jobs.clear();
  request.task = task;
  const auto [command, environment, is_launcher] = invocation_of(*where.worker, request);
  Process process(command, environment, is_launcher);
  std::optional<Progress> last;
  std::vector<std::string> warned(where.row.warnings.begin(), where.row.warnings.end());
  ErrorLog error_log;
  while (const auto line = process.read_line(HUGE_VAL)) {
    const std::optional<Reply> reply = decode_reply(*line);
    if (reply && reply->progress) {
      for (const std::string& warning : reply->progress->warnings) {
        if (!contains(warned, warning)) warn(warned.emplace_back(warning));
      }
      advanced(last.emplace(*reply->progress));
    } else if (!line->empty()) {
      error_log.add(*line);
      note(*line);
    }
  }
  if (last && last->done) return *last;
  if (interruption() != 0) throw interrupted();
  throw Error(ExitStatus::failed,
              error_log.after("the worker " + process.wait().value_or("ended early")));
}

std::string place_text(const ScheduledRow& where) {
  return where.row.variant + " on " + where.row.place() + ", " + to_text(where.row.precision) +
         where.row.conditions();
}

}  // namespace ridgeline
