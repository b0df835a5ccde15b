#include "ridgeline/driver/advice.hpp"

#include <fmt/format.h>

#include <functional>

#include "ridgeline/core/build_info.hpp"
#include "ridgeline/core/lists.hpp"

namespace ridgeline {

std::vector<std::string> advice_on(const SelectionOptions& options, const Schedule& schedule) {
  const Selection& selection = schedule.selection;
  std::vector<std::string> advice;
  const auto unless_a_row = [&](bool given, const std::string& what, const char* why,
                                const std::function<bool(const Record&)>& is_affected) {
    if (!given) return;
    for (const ScheduledRow& item : schedule.rows) {
      const bool is_yardstick = item.row.role == Role::ceiling && !selection.size_ceilings &&
                                !contains(selection.kernels, item.row.kernel);
      if (!is_yardstick && is_affected(item.row)) return;
    }
    advice.push_back(fmt::format("{} has no effect: {}", what, why));
  };
  const auto on_gpu = [](const Record& row) { return row.is_gpu(); };
  const auto on_ranks = [](const Record& row) { return row.ranks > 1; };
  unless_a_row(selection.steps.has_value(), "--steps",
               "no kernel that it applies to has time steps", [&](const Record& row) {
                 return row.size.extents.back().first == "steps" &&
                        row.size.steps() == selection.steps;
               });
  unless_a_row(!selection.layouts.empty() && selection.layouts != std::vector{Problem().layout},
               "--layout", "it applies to matmul",
               [](const Record& row) { return row.size.layout != Problem().layout; });
  unless_a_row(!selection.batches.empty() && selection.batches != std::vector{Problem().batch},
               "--batch", "it applies to matmul",
               [](const Record& row) { return row.size.batch > 1; });
  unless_a_row(!selection.memory.empty(), "--memory",
               "it applies to kernels on a GPU, and none runs there",
               [&](const Record& row) { return on_gpu(row) && row.role != Role::ceiling; });
  unless_a_row(options.workers.device != 0, "--device", "no row runs on a GPU", on_gpu);
  unless_a_row(!options.threads.empty(), "--threads", "no row runs on a back end with threads",
               [&](const Record& row) {
                 return !on_gpu(row) && (!row.is_serial() || options.threads == std::vector{1});
               });
  unless_a_row(!selection.shapes.empty() && !selection.tuning, "--shape",
               "no variant here has that tile shape",
               [](const Record& row) { return row.shape.has_value(); });
  unless_a_row(!options.workers.launcher.empty() && std::getenv("RIDGELINE_LAUNCHER") == nullptr,
               "--launcher", "no row runs on several ranks", on_ranks);
  unless_a_row(!selection.grid.empty(), "--grid", "no row runs on several ranks", on_ranks);
  using Named = std::pair<const std::vector<std::string>*, std::string RowKey::*>;
  for (const auto& [names, member] :
       {Named(&selection.kernels, &RowKey::kernel), Named(&selection.variants, &RowKey::variant),
        Named(&selection.backends, &RowKey::backend)}) {
    for (const std::string& name : *names) {
      unless_a_row(true, "'" + name + "'", "no row of it fits the rest of the selection",
                   [&, field = member](const Record& row) { return row.*field == name; });
    }
  }

  for (const auto& [name, reason] : absent_models()) {
    if (selection.models) advice.push_back(fmt::format("{} is left out: {}", name, reason));
  }
  for (const ScheduledRow& item : schedule.rows) {
    for (const std::string& warning : item.row.warnings) add_once(advice, warning);
    const std::optional<int> limit = item.worker->backend(item.row.backend).processor->thread_limit;
    for (const int threads : selection.threads) {
      if (!limit || threads <= limit || item.row.is_serial()) continue;
      add_once(advice, fmt::format("running on {} of {} threads, since OMP_THREAD_LIMIT or "
                                   "OMP_MAX_ACTIVE_LEVELS allows no more",
                                   *limit, threads));
    }
  }
  return advice;
}

}  // namespace ridgeline
