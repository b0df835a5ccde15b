#include "ridgeline/cli/solve.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/cli/execute.hpp"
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
  selection.sizes = {"1"};
  if (!options.backend.empty()) selection.backends = {options.backend};
  if (options.threads) selection.threads = {*options.threads};
  selection.workers.device = options.device;
  const Schedule schedule = make_schedule(selection);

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

Progress solve(const ScheduledRow& where, int device, const Task& task,
               const std::function<void(const Progress&)>& advanced) {
  Request request = request_for({&where}, {}, device);
  request.jobs.clear();
  request.task = task;
  Process process({where.worker->path, encode(request)},
                  run_environment(where.worker->backend(where.row.backend), where.row.threads));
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
