#include "ridgeline/report/analysis/result_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "ridgeline/core/units.hpp"

namespace ridgeline {
namespace {

/// What tells processors of one name apart; empty if the file does not say.
std::string build_of(const Context& context, const RowKey& row) {
  for (const Backend& known : context.backends) {
    if (known.name == row.backend && known.processor)
      return fmt::format("{} {}, {}", known.processor->cores, row.is_gpu() ? "SMs" : "cores",
                         known.build.isa);
  }
  return "";
}

auto claim_to_lead(const Record& row) {
  return std::tuple(row.conditions().empty(), row.threads.value_or(1) * row.ranks,
                    row.size.form().empty());
}

}  // namespace

const Entry* SizeGroup::fastest(const std::function<bool(const Record&)>& wanted) const {
  const Entry* best = nullptr;
  for (const Entry* entry : entries) {
    const Record& row = *entry->row;
    if (entry->superseded || row.status != Status::ok || !wanted(row)) continue;
    if (best == nullptr || row.seconds->median < best->row->seconds->median) best = entry;
  }
  return best;
}

bool SizeGroup::stands_for_portable(const Record& row) const {
  return has_tuned ? row.variant == "tuned" : row.role == Role::portable;
}

const Entry* SizeGroup::portable() const {
  return fastest([&](const Record& row) { return stands_for_portable(row); });
}

std::string short_name(const std::string& path) {
  const std::string trimmed = path.substr(0, path.find_last_not_of('/') + 1);
  return trimmed.substr(trimmed.rfind('/') + 1);
}

ResultSet::ResultSet(std::vector<SavedRun> runs, std::vector<SavedTrace> traces)
    : runs_(std::move(runs)), traces_(std::move(traces)) {
  find_sites();
  mark_superseded();
  build_series();
}

void ResultSet::find_sites() {
  std::vector<std::pair<std::string, std::string>> seen;  // each site's processor and build
  const auto site_for = [&](const Context& context, const Record& row) {
    const std::string name = context.processor_name(row);
    const std::string build = build_of(context, row);
    bool has_namesake = false;
    for (std::size_t site = 0; site < sites_.size(); ++site) {
      auto& [known_name, known_build] = seen[site];
      if (known_name != name || sites_[site].is_gpu() != row.is_gpu()) continue;
      has_namesake = true;
      if (known_build.empty())
        known_build = build, sites_[site].processor = context.processor(row.backend);
      if (build.empty() || build == known_build) return site;
    }
    sites_.push_back({has_namesake ? name + " (" + build + ")" : name, row.backend_kind,
                      context.processor(row.backend)});
    seen.emplace_back(name, build);
    return sites_.size() - 1;
  };
  for (const SavedRun& run : runs_) {
    const RowIndex index(run.results.rows);
    std::map<bool, std::size_t> sites;  // of the CPU and of the GPU
    for (const Record& row : run.results.rows) {
      if (sites.count(row.is_gpu()) == 0) sites[row.is_gpu()] = site_for(run.results.context, row);
      entries_.push_back({&row, &run, sites[row.is_gpu()], index.ratios(row)});
    }
  }
}

void ResultSet::mark_superseded() {
  if (runs_.size() < 2) return;
  const auto moment = [](const SavedRun* run) {
    return std::pair<const std::string&, const SavedRun*>(run->results.context.date, run);
  };
  std::map<std::pair<std::size_t, RowKey>, const SavedRun*> latest;
  for (const Entry& entry : entries_) {
    const SavedRun*& run = latest[{entry.site, entry.row->key()}];
    if (run == nullptr || (entry.row->status != Status::skipped && moment(run) < moment(entry.run)))
      run = entry.run;
  }
  for (Entry& entry : entries_)
    entry.superseded = latest[{entry.site, entry.row->key()}] != entry.run;
}

void ResultSet::build_series() {
  // Kernel, precision, GPUs before CPUs, site, back end.
  using Backing = std::tuple<std::size_t, Precision, bool, std::size_t, std::string>;
  using Setting = std::tuple<int, int, std::string>;
  using SizeGroups = std::map<std::pair<double, std::string>, SizeGroup>;
  std::map<std::string, std::size_t> kernel_order;
  std::map<Backing, std::map<Setting, SizeGroups>> groups;
  for (const Entry& entry : entries_) {
    const Record& row = *entry.row;
    if (row.role == Role::ceiling) continue;
    const std::size_t order =
        kernel_order.try_emplace(row.kernel, kernel_order.size()).first->second;
    SizeGroup& group =
        groups[{order, row.precision, !sites_[entry.site].is_gpu(), entry.site, row.backend}]
              [{row.threads.value_or(0), row.ranks, row.conditions() + row.size.form()}]
              [{row.work(), row.size.text()}];
    group.entries.push_back(&entry);
    group.has_tuned = group.has_tuned || row.variant == "tuned";
  }
  for (auto& [backing, settings] : groups) {
    std::size_t leader = all_series_.size();
    for (auto& [setting, sizes] : settings) {
      Series& series = all_series_.emplace_back();
      for (auto& [size, group] : sizes) series.sizes.push_back(std::move(group));
      series.site = std::get<3>(backing);
      const Record& row = series.any();
      series.processor = sites_[series.site].name;
      series.platform = series.processor + ", " + row.place() + row.conditions() + row.size.form();
      const auto is_alike = [&](const Site& site) { return site.is_gpu() == row.is_gpu(); };
      series.is_only_of_its_kind = std::count_if(sites_.begin(), sites_.end(), is_alike) == 1;
      if (claim_to_lead(row) > claim_to_lead(all_series_[leader].any()))
        leader = all_series_.size() - 1;
    }
    all_series_[leader].leads = true;
  }
}

std::vector<std::vector<const Series*>> series_by_kernel(const ResultSet& result_set) {
  std::vector<std::vector<const Series*>> kernels;
  for (const Series& series : result_set.all_series()) {
    if (kernels.empty() || !kernels.back().front()->has_kernel_of(series)) kernels.emplace_back();
    kernels.back().push_back(&series);
  }
  return kernels;
}

std::string Rate::text() const {
  return value ? number_text(*value) + " " + unit : "";
}

Rate rate_of(const Record& row) {
  if (row.cell_steps || row.gcells_per_s) return {row.gcells_per_s, "Gcell/s"};
  if (row.flops == 0 || (row.role == Role::ceiling && row.bytes > 0)) {
    return {row.gbytes_per_s, "GB/s"};
  }
  return {row.gflops, "GFLOP/s"};
}

std::vector<RowKey> row_keys(const std::vector<Record>& rows) {
  std::map<RowKey, int> uses;
  for (const Record& row : rows) ++uses[row.key()];
  std::vector<RowKey> keys;
  keys.reserve(rows.size());
  for (const Record& row : rows) keys.push_back(uses[row.key()] > 1 ? RowKey(row) : row.key());
  return keys;
}

std::string name_of(const RowKey& key) {
  return key.label() + (key.shape ? ", " + *key.shape : "");
}

}  // namespace ridgeline
