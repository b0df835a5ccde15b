#include "ridgeline/report/analysis/answers.hpp"

#include <algorithm>
#include <tuple>

#include "ridgeline/core/lists.hpp"

namespace ridgeline {
namespace {

/// At the largest size where the variant had a rival, or else the largest that it ran.
std::optional<double> efficiency(const Ladder& ladder, const std::string& variant) {
  std::optional<double> share;
  bool contested = false;
  for (const Rung& rung : ladder.rungs) {
    for (const Entry* entry : rung.entries) {
      if (!entry->superseded && entry->row->variant == variant && entry->row->is_bad())
        return std::nullopt;
    }
    const Entry* const own =
        rung.fastest([&](const Record& row) { return row.variant == variant; });
    const Entry* const rival = rung.fastest([&](const Record& row) {
      return row.variant != variant && !row.warns_of(Warning::Kind::handicap);
    });
    if (own == nullptr || (contested && rival == nullptr)) continue;
    contested = rival != nullptr;
    share = contested ? std::min(1.0, rival->row->seconds->median / own->row->seconds->median) : 1;
  }
  return share;
}

void score_variants(const std::vector<const Ladder*>& platforms, std::vector<Portability>& list) {
  std::vector<std::string> variants;
  for (const Ladder* ladder : platforms) {
    for (const Rung& rung : ladder->rungs) {
      for (const Entry* entry : rung.entries) {
        if (entry->row->role == Role::portable) add_once(variants, entry->row->variant);
      }
    }
  }
  for (const std::string& variant : variants) {
    const Record& row = platforms.front()->any();
    Portability& item = list.emplace_back(Portability{row.kernel, row.precision, variant, {}});
    for (const Ladder* ladder : platforms) {
      item.efficiencies.emplace_back(ladder, efficiency(*ladder, variant));
    }
  }
}

Nearness nearness_of(const Ladder& ladder, const Rung& rung, const Entry& portable) {
  Nearness result{&ladder, &portable};
  result.native = portable.ratios.native;
  result.vendor = portable.ratios.vendor;
  add_caveats(*portable.row, result.caveats);
  for (const Entry* entry : rung.entries) {
    const Record& row = *entry->row;
    if (entry->run != portable.run) continue;
    if (row.variant == "naive") result.plain = entry->ratios.native_naive;
    if (row.role == Role::vendor && row.warns_of(Warning::Kind::handicap)) result.vendor.reset();
  }
  for (const Entry* entry : rung.entries) {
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

/// The largest size comes first; then the latest file, and then the fastest row.
auto claim(const Nearness& item) {
  const Entry& entry = *item.portable;
  return std::tuple(entry.row->work(), !entry.superseded, -entry.row->seconds->median);
}

}  // namespace

std::vector<Nearness> nearness(const Survey& survey) {
  std::vector<Nearness> list;
  for (const Ladder& ladder : survey.ladders()) {
    if (!ladder.leads) continue;
    std::optional<Nearness> best;
    for (const Rung& rung : ladder.rungs) {
      for (const Entry* entry : rung.entries) {
        if (entry->row->status != Status::ok || !rung.stands_for_portable(*entry->row)) continue;
        const Nearness found = nearness_of(ladder, rung, *entry);
        if ((found.plain || found.native || entry->ratios.vendor) &&
            (!best || claim(found) >= claim(*best)))
          best = found;
      }
    }
    if (best) list.push_back(*best);
  }
  return list;
}

double Portability::score() const {
  double sum = 0;
  for (const auto& [ladder, share] : efficiencies) {
    if (!share) return 0;
    sum += 1 / *share;
  }
  return static_cast<double>(efficiencies.size()) / sum;
}

std::vector<Portability> portability(const Survey& survey) {
  std::vector<std::vector<const Ladder*>> kernels;
  for (const Ladder& ladder : survey.ladders()) {
    if (!ladder.leads) continue;
    if (kernels.empty() || !kernels.back().front()->has_kernel_of(ladder)) kernels.emplace_back();
    kernels.back().push_back(&ladder);
  }
  std::vector<Portability> list;
  for (const auto& platforms : kernels) {
    if (platforms.size() > 1) score_variants(platforms, list);
  }
  return list;
}

}  // namespace ridgeline
