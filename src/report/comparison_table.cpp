#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "ridgeline/core/units.hpp"
#include "ridgeline/report/comparison.hpp"
#include "ridgeline/report/survey.hpp"
#include "ridgeline/report/text.hpp"

namespace ridgeline {
namespace {

std::string state_of(const Record* row) {
  if (row == nullptr) return "absent";
  return to_text(row->status) + (row->reason ? " (" + *row->reason + ")" : "");
}

std::string rate_at(const Record& row, double seconds) {
  const std::optional<double> rate = rate_of(row).value;
  return rate ? number_text(*rate * row.seconds->median / seconds) : "";
}

std::vector<std::string> cache_cells(const Change& change) {
  const CacheFigures before = change.before->cache.value_or(CacheFigures{});
  const CacheFigures after = change.after->cache.value_or(CacheFigures{});
  if (before.source == CacheSource::unavailable && after.source == before.source) return {};
  const auto pair = [](const std::string& a, const std::string& b) {
    return a.empty() && b.empty() ? "" : (a.empty() ? "?" : a) + " -> " + (b.empty() ? "?" : b);
  };
  const auto bytes = [](const std::optional<double>& count) {
    return count ? bytes_text(*count) : "";
  };
  return {change.name, pair(percent_text(before.l1_hit_rate), percent_text(after.l1_hit_rate)),
          pair(percent_text(before.ll_hit_rate), percent_text(after.ll_hit_rate)),
          pair(bytes(before.dram_bytes), bytes(after.dram_bytes)),
          before.source == after.source ? to_text(after.source)
                                        : pair(to_text(before.source), to_text(after.source))};
}

}  // namespace

std::string render_comparison(const Comparison& comparison) {
  std::string text;
  for (const std::string& difference : comparison.differences) {
    text += wrapped("The machines differ in " + difference);
  }
  TextTable times("lrrlrrl");
  TextTable caches("lrrrl");
  std::string others;
  std::map<Verdict, int> counts;
  bool any_cache = false;
  bool any_time = false;
  for (const Change& change : comparison.changes) {
    ++counts[change.verdict];
    if (change.verdict > Verdict::inconclusive) {
      others += wrapped(fmt::format("{}: {}: {} -> {}", to_text(change.verdict), change.name,
                                    state_of(change.before), state_of(change.after)));
      continue;
    }
    any_time = true;
    times.add({change.name, rate_at(*change.before, change.old_seconds),
               rate_at(*change.after, change.new_seconds), rate_of(*change.after).unit,
               fmt::format("{:+.1f}%", 100 * (change.new_seconds / change.old_seconds - 1)),
               fmt::format("{:.0f}%", 100 * change.allowance), to_text(change.verdict)});
    if (std::vector<std::string> cells = cache_cells(change); !cells.empty()) {
      caches.add(std::move(cells));
      any_cache = true;
    }
  }
  const auto add = [&](const std::string& part) { text += (text.empty() ? "" : "\n") + part; };
  if (any_time) add(times.text({"row", "old", "new", "", "time", "noise", "verdict"}));
  if (any_cache) add(caches.text({"row", "L1 hit", "LL hit", "at DRAM", "source"}));
  if (!others.empty()) add(others);

  std::vector<std::string> totals;
  totals.reserve(counts.size());
  for (const auto& [verdict, count] : counts) {
    totals.push_back(fmt::format("{} {}", count, to_text(verdict)));
  }
  add(wrapped(fmt::format("{}. The threshold is {:g}% of the time, beyond the noise.{}",
                          fmt::join(totals, ", "), 100 * comparison.threshold,
                          counts.count(Verdict::inconclusive) > 0
                              ? " `run --repeat` and `compare --interleave` lower the noise."
                              : "")));
  return text;
}

}  // namespace ridgeline
