#include "ridgeline/report/analysis/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "ridgeline/core/units.hpp"

namespace ridgeline {
namespace {

using Labels = std::set<RowKey>;

std::string hardware_key(const Context& context, const RowKey& row) {
  std::string key = context.processor_name(row);
  for (const Backend& known : context.backends) {
    if (known.name == row.backend && known.processor) {
      key += fmt::format("\n{}\n{}", known.processor->cores, known.build.isa);
    }
  }
  return key;
}

bool overlap(const Labels& a, const Labels& b) {
  return std::any_of(a.begin(), a.end(), [&](const RowKey& label) { return b.count(label); });
}

auto claim_to_lead(const Record& row) {
  return std::tuple(row.conditions().empty(), row.threads.value_or(1) * row.ranks);
}

}  // namespace

const Entry* Rung::fastest(const std::function<bool(const Record&)>& wanted) const {
  const Entry* best = nullptr;
  for (const Entry* entry : entries) {
    const Record& row = *entry->row;
    if (row.status != Status::ok || !wanted(row)) continue;
    if (best == nullptr || row.seconds->median < best->row->seconds->median) best = entry;
  }
  return best;
}

const Entry* Rung::portable() const {
  const bool has_tuned = std::any_of(entries.begin(), entries.end(), [](const Entry* entry) {
    return entry->row->variant == "tuned";
  });
  return fastest([&](const Record& row) {
    return has_tuned ? row.variant == "tuned" : row.role == Role::portable;
  });
}

std::string short_name(const std::string& path) {
  const std::string trimmed = path.substr(0, path.find_last_not_of('/') + 1);
  return trimmed.substr(trimmed.rfind('/') + 1);
}

Survey::Survey(std::vector<SavedRun> runs, std::vector<SavedTrace> traces)
    : runs_(std::move(runs)), traces_(std::move(traces)) {
  find_sites();
  build_ladders();
}

void Survey::find_sites() {
  std::vector<std::pair<std::string, Labels>> seen;  // for each site
  for (const SavedRun& run : runs_) {
    const auto& [context, rows] = run.results;
    std::map<bool, Labels> labels;  // on the CPU and on the GPU
    for (const Record& row : rows) {
      if (row.role != Role::ceiling) labels[row.is_gpu()].insert(row.key());
    }
    const auto site_for = [&, &facts = context](const Record& row, bool is_gpu) {
      const std::string key = hardware_key(facts, row);
      std::string name = facts.processor_name(row);
      for (std::size_t site = 0; site < sites_.size(); ++site) {
        if (seen[site].first == key && !overlap(labels[is_gpu], seen[site].second)) {
          seen[site].second.merge(labels[is_gpu]);
          return site;
        }
        if (sites_[site].name == name) name += " (" + run.name + ")";
      }
      sites_.push_back({name, is_gpu, facts.processor(row.backend)});
      seen.emplace_back(key, labels[is_gpu]);
      return sites_.size() - 1;
    };

    const RowIndex index(rows);
    std::map<bool, std::size_t> sites;
    for (const Record& row : rows) {
      const bool is_gpu = row.is_gpu();
      if (sites.count(is_gpu) == 0) sites[is_gpu] = site_for(row, is_gpu);
      entries_.push_back({&row, &run, sites[is_gpu], index.ratios(row)});
    }
  }
}

void Survey::build_ladders() {
  // Kernel, precision, GPUs before CPUs, site, back end.
  using Backing = std::tuple<std::size_t, std::string, bool, std::size_t, std::string>;
  using Setting = std::tuple<int, int, std::string>;
  using Rungs = std::map<std::pair<double, std::string>, Rung>;
  std::map<std::string, std::size_t> kernel_order;
  std::map<Backing, std::map<Setting, Rungs>> groups;
  for (const Entry& entry : entries_) {
    const Record& row = *entry.row;
    if (row.role == Role::ceiling) continue;
    const std::size_t order =
        kernel_order.try_emplace(row.kernel, kernel_order.size()).first->second;
    groups[{order, row.precision, !sites_[entry.site].is_gpu, entry.site, row.backend}]
          [{row.threads.value_or(0), row.ranks, row.conditions()}][{row.work(), row.size.text()}]
              .entries.push_back(&entry);
  }
  for (auto& [backing, settings] : groups) {
    std::size_t leader = ladders_.size();
    for (auto& [setting, rungs] : settings) {
      Ladder& ladder = ladders_.emplace_back();
      for (auto& [size, rung] : rungs) ladder.rungs.push_back(std::move(rung));
      ladder.site = std::get<3>(backing);
      const Record& row = ladder.any();
      ladder.platform = sites_[ladder.site].name + ", " + row.place() + row.conditions();
      if (claim_to_lead(row) > claim_to_lead(ladders_[leader].any())) leader = ladders_.size() - 1;
    }
    ladders_[leader].leads = true;
  }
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
