#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "ridgeline/core/json.hpp"
#include "ridgeline/core/units.hpp"
#include "ridgeline/report/analysis/comparison.hpp"
#include "ridgeline/report/analysis/result_set.hpp"
#include "ridgeline/report/formats/tables.hpp"
#include "ridgeline/report/terminal/text.hpp"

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

/// What every format for people says, in this order.
struct Account {
  std::vector<std::string> preamble;
  Table times{"Times", "", "lrrlrrl", {"row", "old", "new", "", "time", "noise", "verdict"}};
  Table caches{"Caches", "", "lrrrl", {"row", "L1 hit", "LL hit", "at DRAM", "source"}};
  std::vector<std::string> others;
  std::string totals;

  explicit Account(const Comparison& comparison) {
    for (const std::string& difference : comparison.differences)
      preamble.push_back("The machines differ in " + difference);
    std::map<Verdict, int> counts;
    for (const Change& change : comparison.changes) {
      ++counts[change.verdict];
      if (!change.is_timed()) {
        others.push_back(fmt::format("{}: {}: {} -> {}", to_text(change.verdict), change.name,
                                     state_of(change.before), state_of(change.after)));
        continue;
      }
      times.rows.push_back(
          {change.name, rate_at(*change.before, change.old_seconds),
           rate_at(*change.after, change.new_seconds), rate_of(*change.after).unit,
           fmt::format("{:+.1f}%", 100 * (change.new_seconds / change.old_seconds - 1)),
           fmt::format("{:.0f}%", 100 * change.allowance), to_text(change.verdict)});
      if (std::vector<std::string> cells = cache_cells(change); !cells.empty())
        caches.rows.push_back(std::move(cells));
    }
    for (const std::string& fault : comparison.faults) others.push_back("cannot tell: " + fault);
    if (times.rows.empty()) others.emplace_back("No row was timed on both sides.");

    for (const auto& [verdict, count] : counts)
      totals += fmt::format("{}{} {}", totals.empty() ? "" : ", ", count, to_text(verdict));
    totals += fmt::format("{}The threshold is {:g}% of the time, beyond the noise.",
                          totals.empty() ? "" : ". ", 100 * comparison.threshold);
    if (counts.count(Verdict::inconclusive) > 0)
      totals += " `run --repeat` and `compare --interleave` lower the noise.";
  }
};

}  // namespace

std::string render_comparison(const Comparison& comparison) {
  const Account account(comparison);
  std::string text;
  for (const std::string& line : account.preamble) text += wrapped(line);
  const auto add = [&](const std::string& part) {
    text += (text.empty() || part.empty() ? "" : "\n") + part;
  };
  for (const Table* table : {&account.times, &account.caches}) {
    TextTable columns(table->alignments);
    for (const auto& row : table->rows) columns.add(row);
    if (!table->rows.empty()) add(columns.text(table->header));
  }
  std::string others;
  for (const std::string& line : account.others) others += wrapped(line);
  add(others);
  add(wrapped(account.totals));
  return text;
}

std::string comparison_markdown(const Comparison& comparison) {
  const Account account(comparison);
  std::string text = "# Ridgeline comparison\n\n" + account.totals + "\n";
  for (const auto* lines : {&account.others, &account.preamble}) {
    if (!lines->empty()) text += "\n";
    for (const std::string& line : *lines) text += "- " + markdown_escaped(line) + "\n";
  }
  for (const Table* table : {&account.times, &account.caches}) {
    if (!table->rows.empty()) text += markdown_section(*table, "##");
  }
  return text;
}

std::string comparison_json(const Comparison& comparison, ExitStatus status) {
  Json::array_t rows;
  for (const Change& change : comparison.changes) {
    const auto timed = [&](double value) { return change.is_timed() ? Json(value) : Json(); };
    const auto side = [&](const Record* row, double seconds) {
      if (row == nullptr) return Json();
      return Json{{"status", row->status},
                  {"reason", row->reason ? Json(*row->reason) : Json()},
                  {"seconds", timed(seconds)}};
    };
    const Record& row = change.after != nullptr ? *change.after : *change.before;
    rows.push_back({{"name", change.name},
                    {"kernel", row.kernel},
                    {"variant", row.variant},
                    {"backend", row.backend},
                    {"precision", row.precision},
                    {"size", row.size},
                    {"verdict", to_text(change.verdict)},
                    {"old", side(change.before, change.old_seconds)},
                    {"new", side(change.after, change.new_seconds)},
                    {"change", timed(change.new_seconds / change.old_seconds - 1)},
                    {"noise", timed(change.allowance)}});
  }
  return json_text({{"status", static_cast<int>(status)},
                    {"threshold", comparison.threshold},
                    {"faults", comparison.faults},
                    {"differences", comparison.differences},
                    {"rows", rows}},
                   2) +
         "\n";
}

}  // namespace ridgeline
