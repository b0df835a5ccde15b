#include "ridgeline/report/analysis/answers.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "ridgeline/core/lists.hpp"

namespace ridgeline {
namespace {

using Curve = std::vector<const Record*>;  // from the least work to the most

bool same_kernel(const Ladder& a, const Ladder& b) {
  return a.any().kernel == b.any().kernel && a.any().precision == b.any().precision;
}

Curve portable_curve(const Ladder& ladder) {
  Curve curve;
  for (const Rung& rung : ladder.rungs) {
    const Entry* const entry = rung.portable();
    if (entry != nullptr && entry->row->work() > 0) curve.push_back(entry->row);
  }
  return curve;
}

bool has_equal_sides(const Problem& size) {
  const std::vector<std::int64_t> sides = size.sides();
  return std::adjacent_find(sides.begin(), sides.end(), std::not_equal_to()) == sides.end();
}

/// The curve's speed at the size of `row`. Sweeps choose sizes by each processor's caches, so
/// between two sizes of equal sides it is interpolated, on logarithmic axes.
std::optional<double> speed_at(const Curve& curve, const Record& row) {
  const Record* below = nullptr;
  const Record* above = nullptr;
  for (const Record* point : curve) {
    if (point->size == row.size) return point->speed();
    if (!has_equal_sides(point->size) || point->size.steps() != row.size.steps()) continue;
    if (point->work() < row.work()) below = point;
    if (point->work() > row.work() && above == nullptr) above = point;
  }
  if (below == nullptr || above == nullptr || !has_equal_sides(row.size)) return std::nullopt;
  const double part =
      std::log(row.work() / below->work()) / std::log(above->work() / below->work());
  return below->speed() * std::pow(above->speed() / below->speed(), part);
}

std::optional<SpeedUp> race(const Ladder& gpu, const Ladder& cpu) {
  const Curve fast = portable_curve(gpu);
  const Curve slow = portable_curve(cpu);
  if (fast.empty() || slow.empty()) return std::nullopt;
  SpeedUp result{&gpu, &cpu, fast.back(), slow.back()};

  std::map<std::pair<double, std::string>, std::pair<const Record*, bool>> gpu_wins;
  const auto judge = [&](const Record* row, std::optional<double> on_gpu,
                         std::optional<double> on_cpu) {
    if (on_gpu && on_cpu) gpu_wins[{row->work(), row->size.text()}] = {row, *on_gpu > *on_cpu};
  };
  for (const Record* row : slow) judge(row, speed_at(fast, *row), row->speed());
  for (const Record* row : fast) {
    judge(row, row->speed(), speed_at(slow, *row));
    for (const Record* twin : slow) {
      if (twin->size == row->size) std::tie(result.gpu_row, result.cpu_row) = std::pair(row, twin);
    }
  }

  result.sizes_compared = gpu_wins.size();
  for (const auto& [size, outcome] : gpu_wins) {
    if (!outcome.second) {
      result.from.reset();
      result.loses_at = outcome.first->size;
    } else if (!result.from) {
      result.from = outcome.first->size;
    }
  }
  return result;
}

/// At the largest size where the variant had a rival, or else the largest that it ran.
std::optional<double> efficiency(const Ladder& ladder, const std::string& variant) {
  std::optional<double> share;
  bool contested = false;
  for (const Rung& rung : ladder.rungs) {
    for (const Entry* entry : rung.entries) {
      if (entry->row->variant == variant && entry->row->is_bad()) return std::nullopt;
    }
    const Entry* const own =
        rung.fastest([&](const Record& row) { return row.variant == variant; });
    const Entry* const rival =
        rung.fastest([&](const Record& row) { return row.variant != variant; });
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

}  // namespace

std::vector<Nearness> nearness(const Survey& survey) {
  std::vector<Nearness> list;
  for (const Ladder& ladder : survey.ladders()) {
    if (!ladder.leads) continue;
    const Entry* largest = nullptr;
    for (const Rung& rung : ladder.rungs) {
      const Entry* const entry = rung.portable();
      if (entry != nullptr && (entry->ratios.native || entry->ratios.vendor)) largest = entry;
    }
    if (largest != nullptr) list.push_back({&ladder, largest});
  }
  return list;
}

std::string SpeedUp::crossover_text() const {
  if (sizes_compared < 2) return "not known without a sweep";
  if (!from) return "at no size from " + loses_at->text() + " on";
  return "from " + from->text() +
         (loses_at ? "; not at " + loses_at->text() : ", the least size compared");
}

std::vector<SpeedUp> speed_ups(const Survey& survey) {
  std::vector<SpeedUp> list;
  for (const Ladder& gpu : survey.ladders()) {
    const Memory mode = gpu.any().memory;
    const bool end_to_end = mode == Memory::once_pageable || mode == Memory::once_pinned;
    if (!survey.sites()[gpu.site].is_gpu || !(gpu.leads || end_to_end)) continue;
    std::map<std::size_t, const Ladder*> rivals;  // each CPU at its widest
    for (const Ladder& cpu : survey.ladders()) {
      if (!cpu.leads || survey.sites()[cpu.site].is_gpu || !same_kernel(gpu, cpu)) continue;
      const Ladder*& rival = rivals[cpu.site];
      if (rival == nullptr || cpu.any().threads > rival->any().threads) rival = &cpu;
    }
    for (const auto& [site, cpu] : rivals) {
      if (const std::optional<SpeedUp> result = race(gpu, *cpu)) list.push_back(*result);
    }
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
    if (kernels.empty() || !same_kernel(*kernels.back().front(), ladder)) kernels.emplace_back();
    kernels.back().push_back(&ladder);
  }
  std::vector<Portability> list;
  for (const auto& platforms : kernels) score_variants(platforms, list);
  return list;
}

}  // namespace ridgeline
