#include "ridgeline/report/analysis/speedup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "ridgeline/core/lists.hpp"

namespace ridgeline {
namespace {

using SeriesList = std::vector<const Series*>;

/// A series's fastest row at each size.
class Curve {
 public:
  explicit Curve(const Series& series) {
    for (const SizeGroup& group : series.sizes) {
      const Entry* const entry = best_of(group);
      if (entry == nullptr || entry->row->work() <= 0) continue;
      const Record* const row = rows_.emplace_back(entry->row);
      by_size_.emplace(key_of(row->size), row);
      if (row->size.has_equal_sides()) series_[row->size.steps()].emplace(row->work(), row);
    }
  }

  /// From the least work to the most.
  const std::vector<const Record*>& rows() const { return rows_; }

  /// Null if it lacks that size.
  const Record* at(const Problem& size) const {
    const auto found = by_size_.find(key_of(size));
    return found == by_size_.end() ? nullptr : found->second;
  }

  /// Its speed at the size of `row`. Sweeps choose sizes by each processor's caches, so between two
  /// sizes of equal sides it is interpolated, on logarithmic axes.
  std::optional<double> speed_like(const Record& row) const {
    if (const Record* same = at(row.size)) return same->speed();
    const auto series = series_.find(row.size.steps());
    if (series == series_.end() || !row.size.has_equal_sides()) return std::nullopt;
    const auto& points = series->second;
    const auto [not_less, more] = points.equal_range(row.work());
    if (not_less == points.begin() || more == points.end()) return std::nullopt;
    const Record& below = *std::prev(not_less)->second;
    const Record& above = *more->second;
    const double part = std::log(row.work() / below.work()) / std::log(above.work() / below.work());
    return below.speed() * std::pow(above.speed() / below.speed(), part);
  }

 private:
  using Key = std::tuple<decltype(Problem::extents), std::string, std::int64_t>;
  static Key key_of(const Problem& size) { return {size.extents, size.layout, size.batch}; }

  std::vector<const Record*> rows_;
  std::map<Key, const Record*> by_size_;
  std::map<std::int64_t, std::map<double, const Record*>>
      series_;  // of equal sides: by steps, and work
};

/// A CPU's curves, one for each back end and thread count. The first is the widest.
class Cpu {
 public:
  explicit Cpu(const SeriesList& all_series) {
    for (const Series* series : all_series) curves_.emplace_back(*series);
  }
  const Curve& widest() const { return curves_.front(); }

  /// Fewer threads may win at a small size, but they never stand in for the widest.
  const Record* best_at(const Problem& size) const {
    const Record* best = nullptr;
    for (const Curve& curve : curves_) {
      const Record* const row = curve.at(size);
      if (row != nullptr && (best == nullptr || row->speed() > best->speed())) best = row;
      if (best == nullptr) break;
    }
    return best;
  }

  std::optional<double> speed_like(const Record& row) const {
    std::optional<double> best = widest().speed_like(row);
    for (std::size_t index = 1; best && index < curves_.size(); ++index)
      best = std::max(best, curves_[index].speed_like(row));
    return best;
  }

 private:
  std::vector<Curve> curves_;
};

void find_crossover(const Curve& gpu, const Cpu& cpu, Speedup& speedup) {
  std::map<std::pair<double, std::string>, std::pair<const Record*, bool>> gpu_wins;
  for (const Curve* curve : {&gpu, &cpu.widest()}) {
    for (const Record* row : curve->rows()) {
      const auto on_gpu = gpu.speed_like(*row);
      const auto on_cpu = cpu.speed_like(*row);
      // Only sizes of one shape make a series.
      const bool is_like =
          row->size.has_equal_sides() && row->size.steps() == speedup.resident.gpu->size.steps();
      if (on_gpu && on_cpu && is_like)
        gpu_wins[{row->work(), row->size.text()}] = {row, *on_gpu > *on_cpu};
    }
  }
  speedup.sizes_compared = gpu_wins.size();
  for (const auto& [size, outcome] : gpu_wins) {
    if (!outcome.second) {
      speedup.from.reset();
      speedup.loses_at = outcome.first->size;
    } else if (!speedup.from) {
      speedup.from = outcome.first->size;
    }
  }
}

void add_round_trips(const SeriesList& kernel, const Curve& gpu, const Cpu& cpu, Speedup& speedup) {
  for (const Series* moved : kernel) {
    const Memory mode = moved->any().memory;
    if (moved->site != speedup.gpu->site || moved->any().cold != speedup.gpu->any().cold ||
        (mode != Memory::once_pageable && mode != Memory::once_pinned))
      continue;
    std::optional<RoundTrip> largest;
    const Curve with_copies(*moved);
    for (const Record* row : with_copies.rows()) {
      const RowPair pair{gpu.at(row->size), cpu.best_at(row->size)};
      if (row->transfers && pair.gpu != nullptr && pair.cpu != nullptr)
        largest = RoundTrip{pair, row};
    }
    if (largest) speedup.round_trips.push_back(*largest);
  }
}

void add_speedup_caveats(const SeriesList& cpus, Speedup& speedup) {
  add_once(speedup.caveats,
           {"not paired", "a GPU and a CPU are timed apart, so their ratio is not paired"});
  for (const Record* row : {speedup.resident.gpu, speedup.resident.cpu})
    add_caveats(*row, speedup.caveats);
  for (const RoundTrip& trip : speedup.round_trips) {
    for (const Record* row : {trip.gpu, trip.cpu, trip.copies}) add_caveats(*row, speedup.caveats);
  }
  for (const Series* series : {speedup.gpu, cpus.front()}) {
    for (const SizeGroup& group : series->sizes) {
      for (const Entry* entry : group.entries) {
        const Record& row = *entry->row;
        if (!entry->superseded && row.size == speedup.resident.gpu->size &&
            row.warns_of(Warning::Kind::handicap))
          add_caveats(row, speedup.caveats);
      }
    }
  }
}

std::optional<Speedup> speedup_of(const SeriesList& kernel, const Series& gpu,
                                  const SeriesList& cpus) {
  const Curve on_gpu(gpu);
  const Cpu cpu(cpus);
  std::optional<RowPair> largest;
  for (const Record* row : on_gpu.rows()) {
    if (const Record* rival = cpu.best_at(row->size)) largest = RowPair{row, rival};
  }
  if (!largest) return std::nullopt;
  Speedup speedup{&gpu, cpus.front(), *largest};
  find_crossover(on_gpu, cpu, speedup);
  add_round_trips(kernel, on_gpu, cpu, speedup);
  add_speedup_caveats(cpus, speedup);
  return speedup;
}

void add_speedups(const SeriesList& kernel, const Series& gpu, std::vector<Speedup>& list) {
  std::map<std::size_t, SeriesList> cpus;
  for (const Series* cpu : kernel) {
    const Record& row = cpu->any();
    if (!row.is_gpu() && row.conditions() == gpu.any().conditions() &&
        row.size.form() == gpu.any().size.form())
      cpus[cpu->site].push_back(cpu);
  }
  for (auto& [site, all_series] : cpus) {
    std::stable_sort(all_series.begin(), all_series.end(), [](const Series* a, const Series* b) {
      return a->any().threads > b->any().threads;
    });
    if (const std::optional<Speedup> speedup = speedup_of(kernel, gpu, all_series))
      list.push_back(*speedup);
  }
}

double copy_seconds(const Record& row) {
  return row.transfers->to_gpu.seconds + row.transfers->to_host.seconds;
}

}  // namespace

const Entry* best_of(const SizeGroup& group) {
  return group.fastest([](const Record& row) { return !row.warns_of(Warning::Kind::handicap); });
}

Ratio RoundTrip::ratio() const {
  return speed_over(*copies, *cpu)
      .times(copies->seconds->median / (gpu->seconds->median + copy_seconds(*copies)));
}

std::optional<std::int64_t> RoundTrip::pays_from() const {
  const double gain =
      (cpu->seconds->median - gpu->seconds->median) / static_cast<double>(gpu->size.steps());
  if (gain <= 0) return std::nullopt;
  return static_cast<std::int64_t>(std::min(copy_seconds(*copies) / gain, 1e18)) + 1;
}

std::string RoundTrip::pay_text() const {
  const std::optional<std::int64_t> count = pays_from();
  if (!count) return "the copies never pay";
  const bool has_steps = gpu->size.sides().size() < gpu->size.extents.size();
  return fmt::format("the copies pay from {} {}{}", *count, has_steps ? "step" : "run",
                     count == 1 ? "" : "s");
}

std::string Speedup::crossover_text() const {
  if (sizes_compared < 2) return "not known without a sweep";
  if (!from) return "at no size from " + loses_at->text() + " on";
  return "from " + from->text() +
         (loses_at ? "; not at " + loses_at->text() : ", the least size compared");
}

std::vector<Speedup> gpu_speedups(const ResultSet& result_set) {
  std::vector<Speedup> list;
  for (const SeriesList& kernel : series_by_kernel(result_set)) {
    for (const Series* gpu : kernel) {
      if (gpu->any().is_gpu() && gpu->leads && gpu->any().is_local())
        add_speedups(kernel, *gpu, list);
    }
  }
  return list;
}

}  // namespace ridgeline
