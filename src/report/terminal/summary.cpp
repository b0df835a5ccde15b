#include "ridgeline/report/terminal/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/units.hpp"
#include "ridgeline/report/analysis/sentences.hpp"
#include "ridgeline/report/terminal/cache_table.hpp"
#include "ridgeline/report/terminal/table.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

std::string rate_text(const Record* row) {
  return row != nullptr ? figure_text(rate_of(*row).value) : "";
}

std::string speed_table(const std::vector<Headline>& list, Precision precision) {
  TextTable table("lllrrrrrr");
  for (const Headline& item : list) {
    const Record& row = item.row();
    table.add({problem_text(row), row.place(), rate_of(row).unit, rate_text(&row),
               rate_text(item.native_row), rate_text(item.vendor_row),
               figure_text(item.roof_rate()), ratio_text(item.native), ratio_text(item.vendor)});
  }
  return "\n" +
         wrapped(fmt::format("Speed in {}, with every result checked. native is hand-written: CUDA "
                             "on a GPU, plain OpenMP on a CPU. roof is the most that the measured "
                             "bandwidth and arithmetic allow. ± is a 95% interval.",
                             to_text(precision))) +
         table.text({"problem", "back end", "unit", "portable", "native", "vendor", "roof",
                     "/native", "/vendor"});
}

std::string cache_table(const std::vector<Headline>& list) {
  TextTable table("lllrrrrrl");
  std::map<std::string, std::vector<std::string>> backends_by_reason;
  bool any = false;
  for (const Headline& item : list) {
    std::vector<const Record*> rows{item.naive_row};
    add_once(rows, &item.row());
    // Fused steps lower a loop's own least traffic, which would hide what they save.
    const Record* const plain =
        item.naive_row != nullptr && item.naive_row->cache ? item.naive_row : &item.row();
    for (const Record* row : rows) {
      if (row == nullptr || !row->cache) continue;
      const CacheFigures& cache = *row->cache;
      if (cache.source == CacheSource::unavailable) {
        add_once(backends_by_reason[cache.reason.value_or("")], row->backend);
        continue;
      }
      any = true;
      table.add({row->kernel, row->place(), row->variant, rate_of(*row).text(),
                 percent_text(cache.l1_hit_rate), percent_text(cache.l2_hit_rate),
                 traffic_text(*plain->cache, cache.l2_bytes),
                 traffic_text(*plain->cache, cache.dram_bytes), to_text(cache.source)});
    }
  }
  std::string text;
  if (any) {
    text = "\nCaches. Traffic is a multiple of the least that a plain loop must move.\n" +
           table.text({"kernel", "back end", "loop", "rate", "L1 hit", "L2 hit", "L2 traffic",
                       "DRAM traffic", "source"});
  }
  for (const auto& [reason, backends] : backends_by_reason) {
    text +=
        wrapped(fmt::format("No cache figures on {}: {}.", fmt::join(backends, " or "), reason));
  }
  return text;
}

std::string faults_text(const std::vector<Record>& rows) {
  std::string text;
  std::set<std::string> handicaps;
  for (const Record& row : rows) {
    if (row.status != Status::ok)
      text += wrapped(row.label() + ": " + to_text(row.status) + ": " + row.reason.value_or(""));
    for (const Warning& warning : row.warnings) {
      if (warning.kind == Warning::Kind::handicap) handicaps.insert(warning);
    }
  }
  for (const std::string& handicap : handicaps)
    text += wrapped("The vendor is left out: " + handicap + ".");
  return text;
}

}  // namespace

std::string render_summary(const Results& results) {
  const ResultSet result_set({{"", results}});
  std::map<Precision, std::vector<Headline>> lists;
  for (const Headline& item : headlines(result_set)) lists[item.row().precision].push_back(item);
  if (lists.empty()) return render_table(results);

  std::string text = machine_lines(results.context) + faults_text(results.rows);
  for (const auto& [precision, list] : lists) {
    text += speed_table(list, precision) + cache_table(list) + "\n";
    for (const Answer& answer : answers(result_set, precision)) {
      text += answer.question + "\n";
      for (const std::string& sentence : answer.sentences) text += wrapped(sentence, 2);
    }
  }
  return text;
}

}  // namespace ridgeline
