#include "ridgeline/driver/solve.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/units.hpp"
#include "ridgeline/driver/advice.hpp"
#include "ridgeline/driver/execute.hpp"
#include "ridgeline/driver/last_words.hpp"
#include "ridgeline/driver/launcher.hpp"

namespace ridgeline {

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
  task.precision = schedule.rows.front().row.precision;
  Count bytes;
  try {
    // Whether they fit together, only the ranks can tell.
    bytes = (words(schedule.rows.front().row.role) * (task.precision == "f32" ? 4 : 8)).value() /
            options.ranks;
  } catch (const std::overflow_error&) {
    throw UsageError(fmt::format("a result of shape {} needs more than 2^63 bytes of memory",
                                 shape_text(task.shape)));
  }

  std::string shortage;
  for (auto item = schedule.rows.rbegin(); item != schedule.rows.rend(); ++item) {
    // A GPU's operands pass through the host's memory.
    const std::int64_t on_host = item->worker->plan.free_host_bytes;
    const std::int64_t free =
        std::min(on_host, item->worker->backend(item->row.backend).processor->free_bytes);
    if (bytes.value() <= free) {
      for (const std::string& advice : advice_on(selection, {{}, {}, {*item}, schedule.selection}))
        warn(advice);
      return *item;
    }
    shortage =
        fmt::format("{} needs {} bytes ({}) of {} memory in {}, but {} bytes ({}) are free",
                    task.kernel, bytes.value(), bytes_text(static_cast<double>(bytes.value())),
                    !item->row.is_gpu() || free == on_host ? "host" : "GPU", task.precision, free,
                    bytes_text(static_cast<double>(free)));
  }
  throw UsageError(shortage);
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
  LastWords last_words;
  while (const auto line = process.read_line(HUGE_VAL)) {
    const std::optional<Reply> reply = decode_reply(*line);
    if (reply && reply->progress) {
      for (const std::string& warning : reply->progress->warnings) {
        if (!contains(warned, warning)) warn(warned.emplace_back(warning));
      }
      advanced(last.emplace(*reply->progress));
    } else if (!line->empty()) {
      last_words.hear(*line);
      note(*line);
    }
  }
  if (last && last->done) return *last;
  if (interruption() != 0) throw interrupted();
  throw Error(ExitStatus::failed,
              last_words.after("the worker " + process.wait().value_or("ended early")));
}

std::string place_text(const ScheduledRow& where) {
  return where.row.variant + " on " + where.row.place() + ", " + where.row.precision +
         where.row.conditions();
}

}  // namespace ridgeline
