#include "ridgeline/report/analysis/answers.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "ridgeline/core/lists.hpp"

namespace ridgeline {
namespace {

/// Each variant's speed over the best one's: at the largest size where it had a rival, or else the
/// largest that it ran. A variant that was wrong or failed at any size is left out.
std::map<std::string, double> efficiencies(const Series& series) {
  std::map<std::string, double> shares;
  std::set<std::string> contested, bad;
  for (const SizeGroup& group : series.sizes) {
    std::map<std::string, double> quickest;
    for (const Entry* entry : group.entries) {
      const Record& row = *entry->row;
      if (entry->superseded) continue;
      if (row.is_bad()) bad.insert(row.variant);
      if (row.status != Status::ok) continue;
      double& seconds = quickest.try_emplace(row.variant, row.seconds->median).first->second;
      seconds = std::min(seconds, row.seconds->median);
    }
    const auto is_fair = [](const Record& row) { return !row.warns_of(Warning::Kind::handicap); };
    const Entry* const first = group.fastest(is_fair);
    const auto is_first = [&](const std::string& variant) {
      return first != nullptr && variant == first->row->variant;
    };
    const Entry* const second =
        group.fastest([&](const Record& row) { return is_fair(row) && !is_first(row.variant); });
    for (const auto& [variant, seconds] : quickest) {
      if (const Entry* rival = is_first(variant) ? second : first) {
        contested.insert(variant);
        shares[variant] = std::min(1.0, rival->row->seconds->median / seconds);
      } else if (contested.count(variant) == 0) {
        shares[variant] = 1;
      }
    }
  }
  for (const std::string& variant : bad) shares.erase(variant);
  return shares;
}

void score_variants(const std::vector<const Series*>& platforms, std::vector<Portability>& list) {
  const std::size_t first = list.size();
  std::set<std::string> known;
  for (const Series* series : platforms) {
    for (const SizeGroup& group : series->sizes) {
      for (const Entry* entry : group.entries) {
        const Record& row = *entry->row;
        if (row.role == Role::portable && known.insert(row.variant).second)
          list.push_back({row.kernel, row.precision, row.variant, {}});
      }
    }
  }
  for (const Series* series : platforms) {
    const std::map<std::string, double> shares = efficiencies(*series);
    for (std::size_t index = first; index < list.size(); ++index) {
      const auto share = shares.find(list[index].variant);
      list[index].efficiencies.emplace_back(
          series, share != shares.end() ? std::optional(share->second) : std::nullopt);
    }
  }
}

Headline headline_of(const Series& series, const SizeGroup& group, const Entry& portable) {
  Headline result{&series, &portable};
  const auto keep_faster = [](const Record*& kept, const Record& row) {
    if (kept == nullptr || row.seconds->median < kept->seconds->median) kept = &row;
  };
  for (const Entry* entry : group.entries) {
    const Record& row = *entry->row;
    if (entry->run != portable.run || row.status != Status::ok) continue;
    if (row.variant == "naive") result.naive_row = &row, result.plain = entry->ratios.native_naive;
    if (row.variant == "native") keep_faster(result.native_row, row);
    if (row.variant == "vendor" && !row.warns_of(Warning::Kind::handicap)) result.vendor_row = &row;
  }
  result.native = portable.ratios.native;
  if (result.vendor_row != nullptr) result.vendor = portable.ratios.vendor;
  add_caveats(*portable.row, result.caveats);
  for (const Entry* entry : group.entries) {
    const std::string& variant = entry->row->variant;
    const bool is_behind = variant == "native" || variant == "vendor" ||
                           (result.plain && (variant == "naive" || variant == "native-naive"));
    if (entry->run == portable.run && is_behind) add_caveats(*entry->row, result.caveats);
  }
  for (const auto& ratio : {result.plain, result.native, result.vendor}) {
    if (ratio && !ratio->paired)
      add_once(result.caveats, {"not paired", "the rows were timed apart, not in turn"});
  }
  return result;
}

/// A baseline comes first; then the largest size, the latest file, and the fastest row.
auto claim(const Entry& entry, bool has_baseline) {
  return std::tuple(has_baseline, entry.row->work(), !entry.superseded,
                    -entry.row->seconds->median);
}

}  // namespace

std::vector<Headline> headlines(const ResultSet& result_set) {
  std::vector<Headline> list;
  for (const Series& series : result_set.all_series()) {
    if (!series.leads) continue;
    const Entry* best = nullptr;
    const SizeGroup* at = nullptr;
    bool best_has_baseline = false;
    for (const SizeGroup& group : series.sizes) {
      std::set<const SavedRun*> with_plain;
      for (const Entry* entry : group.entries) {
        if (entry->row->variant == "naive" && entry->ratios.native_naive)
          with_plain.insert(entry->run);
      }
      for (const Entry* entry : group.entries) {
        if (entry->row->status != Status::ok || !group.stands_for_portable(*entry->row)) continue;
        const bool has_baseline =
            with_plain.count(entry->run) > 0 || entry->ratios.native || entry->ratios.vendor;
        if (best == nullptr || claim(*entry, has_baseline) >= claim(*best, best_has_baseline))
          best = entry, at = &group, best_has_baseline = has_baseline;
      }
    }
    if (best != nullptr) list.push_back(headline_of(series, *at, *best));
  }
  return list;
}

std::vector<Headline> processor_headlines(const ResultSet& result_set, Precision precision) {
  std::vector<Headline> list;
  for (const Headline& item : headlines(result_set)) {
    if (item.row().precision != precision) continue;
    // The series of one processor and kernel follow each other.
    if (list.empty() || list.back().series->site != item.series->site ||
        list.back().row().kernel != item.row().kernel) {
      list.push_back(item);
    } else if (item.row().threads > list.back().row().threads) {
      list.back() = item;
    }
  }
  return list;
}

std::optional<double> Headline::roof_rate() const {
  const std::optional<double> rate = rate_of(row()).value;
  if (!rate || !row().roofline || row().roofline->share <= 0) return std::nullopt;
  return *rate / row().roofline->share;
}

double Portability::score() const {
  double sum = 0;
  for (const auto& [series, share] : efficiencies) {
    if (!share) return 0;
    sum += 1 / *share;
  }
  return static_cast<double>(efficiencies.size()) / sum;
}

std::vector<Portability> portability(const ResultSet& result_set) {
  std::vector<Portability> list;
  for (const auto& kernel : series_by_kernel(result_set)) {
    std::vector<const Series*> platforms;
    std::copy_if(kernel.begin(), kernel.end(), std::back_inserter(platforms),
                 [](const Series* series) { return series->leads; });
    if (platforms.size() > 1) score_variants(platforms, list);
  }
  return list;
}

}  // namespace ridgeline
