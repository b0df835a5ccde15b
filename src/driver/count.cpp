#include "ridgeline/driver/count.hpp"

#include "ridgeline/driver/execute.hpp"
#include "ridgeline/driver/simulate.hpp"

namespace ridgeline {

void add_cache_figures(const Schedule& schedule, Settings settings, const CountOptions& options,
                       std::vector<Record>& rows) {
  std::vector<ScheduledRow> again;
  std::vector<Record*> targets;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    Record& row = rows[index];
    if (row.status != Status::ok) continue;
    if (options.only_portable && (row.role != Role::portable || schedule.rows[index].is_extra))
      continue;
    if (row.role == Role::ceiling && !schedule.selection.size_ceilings) {
      row.cache = unavailable_figures("ceilings are counted only when run by themselves");
    } else if (!row.is_local()) {
      row.cache = unavailable_figures("rows that move their data are not counted");
    } else if (options.always_simulate && row.threads) {
      row.cache = unavailable_figures("--simulate was given");
    } else {
      again.push_back(schedule.rows[index]);
      if (row.role == Role::ceiling) again.back().row.shape = row.shape;  // the way that won
      targets.push_back(&row);
    }
  }

  settings.pass = Pass::count;
  execute(again, settings, options.device,
          [&](std::size_t index, const Record& counted, bool /*is_final*/) {
            Record& row = *targets[index];
            row.cache = counted.cache.value_or(
                unavailable_figures("counting failed: " + counted.reason.value_or("")));
            if (row.cache->dram_bytes)
              row.cache->dram_gbytes_per_s = *row.cache->dram_bytes / row.seconds->median / 1e9;
          });
  simulate_caches(schedule, rows);
}

}  // namespace ridgeline
