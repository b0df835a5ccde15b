#include "ridgeline/cli/solve.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/cli/execute.hpp"
#include "ridgeline/cli/launcher.hpp"
#include "ridgeline/core/units.hpp"

namespace ridgeline {

ScheduledRow choose_backend(const SolveOptions& options, const Task& task,
                            const std::function<Count()>& words) {
  Count bytes;
  try {
    bytes = words() * (task.precision == "f32" ? 4 : 8);
  } catch (const std::overflow_error&) {
    throw UsageError(fmt::format("a result of shape {} needs more than 2^63 bytes of memory",
                                 shape_text(task.shape)));
  }
  SelectionOptions selection;
  selection.kernels = {task.kernel};
  selection.variants = {task.variant};
  selection.precisions = {task.precision};
  // A size that every back end has room for, and any grid of ranks can share.
  selection.sizes = {"1"};
  selection.weak = true;
  if (options.ranks > 1) selection.ranks = {options.ranks};
  selection.workers.launcher = options.launcher;
  if (!options.backend.empty()) selection.backends = {options.backend};
  if (options.threads) selection.threads = {*options.threads};
  selection.workers.device = options.device;
  const Schedule schedule = make_schedule(selection);
  bytes = bytes.value() / options.ranks;  // whether they fit together, only the ranks can tell

  std::string shortage;
  for (auto item = schedule.rows.rbegin(); item != schedule.rows.rend(); ++item) {
    // A GPU's operands pass through the host's memory.
    const std::int64_t on_host = item->worker->plan.free_host_bytes;
    const std::int64_t free =
        std::min(on_host, item->worker->backend(item->row.backend).processor->free_bytes);
    if (bytes.value() <= free) return *item;
    shortage =
        fmt::format("{} needs {} bytes ({}) of {} memory in {}, but {} bytes ({}) are free",
                    task.kernel, bytes.value(), bytes_text(static_cast<double>(bytes.value())),
                    item->row.threads || free == on_host ? "host" : "GPU", task.precision, free,
                    bytes_text(static_cast<double>(free)));
  }
  throw UsageError(shortage);
}

Progress solve(const ScheduledRow& where, const SolveOptions& options, const Task& task,
               const std::function<void(const Progress&)>& advanced) {
  Request request = request_for({&where}, {}, options.device);
  if (!options.grid.empty()) request.settings.grid = parse_size(options.grid);
  request.jobs.clear();
  request.task = task;
  const auto [command, environment, is_launcher] = invocation_of(*where.worker, request);
  Process process(command, environment, is_launcher);
  std::optional<Progress> last;
  while (const auto line = process.read_line(HUGE_VAL)) {
    const std::optional<Reply> reply = decode_reply(*line);
    if (reply && reply->progress) {
      advanced(last.emplace(*reply->progress));
    } else if (!line->empty()) {
      fmt::print(stderr, "{}\n", *line);
    }
  }
  if (last && last->done) return *last;
  if (interruption() != 0) throw interrupted();
  throw Error(ExitStatus::failed, "the worker " + process.wait().value_or("ended early"));
}

std::string place_text(const ScheduledRow& where) {
  return where.row.variant + " on " + where.row.place() + ", " + where.row.precision +
         where.row.conditions();
}

}  // namespace ridgeline
