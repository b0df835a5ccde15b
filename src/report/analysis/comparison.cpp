#include "ridgeline/report/analysis/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/statistics.hpp"
#include "ridgeline/report/analysis/result_set.hpp"

namespace ridgeline {
namespace {

constexpr std::size_t many_rounds = 3;
// Past these, a slow machine or scattered samples are no excuse.
constexpr double most_for_pace = 2, most_excused = 3;

double time_at(const Timing& timing, double fraction) {
  return timing.samples.empty() ? timing.median : quantile(timing.samples, fraction);
}

std::size_t rounds_of(const Timing& a, const Timing& b) {
  return std::min(a.rounds.size(), b.rounds.size());
}

/// The quantile that stands for a row's time: the median, or of many rounds the lower quartile.
double typical_fraction(const Timing& a, const Timing& b) {
  return rounds_of(a, b) >= many_rounds ? 0.25 : 0.5;
}

/// What speaks for `slow` being the slower of two timings.
struct Grounds {
  double least_growth = HUGE_VAL;  // among the quantiles that count
  double typical_growth = 1;
  double allowance = 0;
  bool steady = true;  // nothing but the usual noise is in the allowance

  bool passes(double threshold) const {
    return least_growth > (1 + threshold) * (1 + allowance) ||
           typical_growth > (1 + threshold) * most_excused;
  }
};

/// Interference only ever adds time, so the quick end of the samples must have moved too. Many
/// rounds all but surely include quiet moments, and are judged by those alone.
Grounds weigh(const Timing& quick, const Timing& slow, BackendKind kind) {
  const std::size_t rounds = rounds_of(quick, slow);
  const bool many = rounds >= many_rounds;
  Grounds evidence;
  double slackening = 1;
  for (const double fraction : {0.0, 0.25, typical_fraction(quick, slow)}) {
    evidence.least_growth =
        std::min(evidence.least_growth, time_at(slow, fraction) / time_at(quick, fraction));
    if (quick.pace.empty() || slow.pace.empty()) continue;
    slackening =
        std::max(slackening, quantile(slow.pace, fraction) / quantile(quick.pace, fraction));
  }
  const double usual = process_noise(kind);
  const double noise =
      many ? usual / std::sqrt(rounds) : std::max(usual, sampling_error(quick, slow));
  evidence.allowance =
      std::min(most_excused, (1 + noise) * std::min(most_for_pace, slackening * slackening)) - 1;
  const double fraction = typical_fraction(quick, slow);
  evidence.typical_growth = time_at(slow, fraction) / time_at(quick, fraction);
  evidence.steady = noise <= usual && slackening <= 1 + usual;
  return evidence;
}

Change judge(const std::string& name, const Record* before, const Record* after, double threshold) {
  if (after == nullptr) return {name, before, after, Verdict::missing};
  if (after->is_bad() && (before == nullptr || !before->is_bad())) {
    return {name, before, after, Verdict::broken};
  }
  if (before == nullptr) return {name, before, after, Verdict::added};
  if (before->status == Status::ok && after->timed_out) {
    // A limit that the old row would have passed as well tells nothing of the new one.
    const bool tells = before->seconds->median < after->time_limit.value_or(HUGE_VAL);
    return {name, before, after, tells ? Verdict::slower : Verdict::broken};
  }
  if (before->status != Status::ok || after->status != Status::ok) {
    return {name, before, after, Verdict::not_comparable};
  }
  const Timing& old_time = *before->seconds;
  const Timing& new_time = *after->seconds;
  const BackendKind kind = after->backend_kind;
  const Grounds slower = weigh(old_time, new_time, kind);
  const Grounds faster = weigh(new_time, old_time, kind);
  const double fraction = typical_fraction(old_time, new_time);
  const double old_seconds = time_at(old_time, fraction);
  const double new_seconds = time_at(new_time, fraction);
  const double ratio = new_seconds / old_seconds;
  const bool close = std::max(ratio, 1 / ratio) <= 1 + threshold && slower.steady && faster.steady;
  const Verdict verdict = slower.passes(threshold)   ? Verdict::slower
                          : faster.passes(threshold) ? Verdict::faster
                          : close                    ? Verdict::same
                                                     : Verdict::inconclusive;
  return {name,
          before,
          after,
          verdict,
          old_seconds,
          new_seconds,
          (ratio > 1 ? slower : faster).allowance};
}

std::map<std::string, std::string> facts_of(const Context& context) {
  std::map<std::string, std::string> facts{{"Kokkos", context.build.kokkos_version},
                                           {"compiler", context.build.compiler},
                                           {"instruction set", context.build.isa},
                                           {"build type", context.build.build_type},
                                           {"system", context.system},
                                           {"CPU", context.cpu.value_or("")},
                                           {"GPU", context.gpu.value_or("")}};
  for (const Backend& backend : context.backends) {
    if (!backend.processor) continue;
    facts[backend.is_gpu() ? "multiprocessors" : "cores"] =
        std::to_string(backend.processor->cores);
    if (backend.processor->driver) facts["driver"] = *backend.processor->driver;
  }
  facts.insert(context.environment.begin(), context.environment.end());
  return facts;
}

std::vector<std::string> differences(const Context& before, const Context& after) {
  std::map<std::string, std::pair<std::string, std::string>> both;
  for (const auto& [name, value] : facts_of(before)) both[name].first = value;
  for (const auto& [name, value] : facts_of(after)) both[name].second = value;
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
  std::vector<std::string> list;
  for (const auto& [name, values] : both) {
    if (values.first == values.second) continue;
    list.push_back(fmt::format("{}: {} -> {}", name, shown(values.first), shown(values.second)));
  }
  return list;
}

}  // namespace

const char* to_text(Verdict verdict) {
  return std::array{"slower", "faster",         "same",    "inconclusive",
                    "broken", "not comparable", "missing", "added"}
      .at(static_cast<std::size_t>(verdict));
}

ExitStatus Comparison::status(bool strict) const {
  std::vector<Verdict> verdicts;
  bool any_match = false, any_timed = false, any_lost = false;
  for (const Change& change : changes) {
    add_once(verdicts, change.verdict);
    any_match = any_match || (change.before != nullptr && change.after != nullptr);
    any_timed = any_timed || change.is_timed();
    any_lost =
        any_lost || change.verdict == Verdict::missing ||
        (change.before != nullptr && change.before->status == Status::ok && !change.is_timed());
  }
  if (!faults.empty() || contains(verdicts, Verdict::broken)) return ExitStatus::failed;
  if (!any_match) return ExitStatus::bad_usage;
  if (strict && any_lost) return ExitStatus::failed;
  if (contains(verdicts, Verdict::slower)) return ExitStatus::slowdown;
  return any_timed ? ExitStatus::fine : ExitStatus::failed;
}

Comparison compare(const Results& before, const Results& after, double threshold) {
  Comparison comparison{threshold, {}, differences(before.context, after.context)};
  for (const auto& [side, results] : {std::pair("old", &before), std::pair("new", &after)}) {
    if (results->context.complete) continue;
    comparison.faults.push_back(fmt::format("the {} run is incomplete: it was cut short", side));
  }
  const std::vector<RowKey> old_keys = row_keys(before.rows);
  const std::vector<RowKey> new_keys = row_keys(after.rows);
  std::multimap<RowKey, const Record*> unmatched;
  for (std::size_t index = 0; index < new_keys.size(); ++index) {
    unmatched.emplace(new_keys[index], &after.rows[index]);
  }
  for (std::size_t index = 0; index < old_keys.size(); ++index) {
    const RowKey& key = old_keys[index];
    const auto twin = unmatched.lower_bound(key);
    const bool found = twin != unmatched.end() && twin->first == key;
    comparison.changes.push_back(
        judge(name_of(key), &before.rows[index], found ? twin->second : nullptr, threshold));
    if (found) unmatched.erase(twin);
  }
  for (const auto& [key, row] : unmatched) {
    comparison.changes.push_back(judge(name_of(key), nullptr, row, threshold));
  }
  return comparison;
}

}  // namespace ridgeline
