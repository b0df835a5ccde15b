#include "ridgeline/report/terminal/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/units.hpp"
#include "ridgeline/report/analysis/analysis.hpp"
#include "ridgeline/report/analysis/blocks.hpp"
#include "ridgeline/report/formats/formats.hpp"
#include "ridgeline/report/terminal/cache_table.hpp"
#include "ridgeline/report/terminal/movement_table.hpp"
#include "ridgeline/report/terminal/text.hpp"
#include "ridgeline/report/terminal/verdict.hpp"

namespace ridgeline {
namespace {

/// What the tables have shown that needs a word in the legend.
struct Legend {
  bool effective = false, wide = false, plain_openmp = false;
  std::set<std::string> unpaired;  ///< Columns.

  std::string text() const {
    std::string text =
        "Times are medians, and every ok row passed its check. /x is a row's speed over that of x, "
        "with its 95% interval.";
    if (plain_openmp) text += " On a CPU, native is plain OpenMP.";
    if (!unpaired.empty())
      text += fmt::format(" Not paired, but timed apart: {}.", fmt::join(unpaired, ", "));
    if (wide) text += " ? marks an interval wider than 25%.";
    if (effective) text += " * marks an effective rate: fused steps move fewer bytes.";
    return wrapped(text);
  }
};

std::vector<std::string> cells(const Record& row, const Ratios& ratios, Legend& legend) {
  if (row.status != Status::ok) return {"", "", "", "", "", "", "", "", to_text(row.status)};
  legend.plain_openmp = legend.plain_openmp || (row.role == Role::native && !row.is_gpu());
  const auto shown = [&](const std::optional<Ratio>& ratio, const char* column) {
    if (ratio && ratio->is_too_wide()) legend.wide = true;
    if (ratio && !ratio->paired) legend.unpaired.insert(column);
    return ratio_text(ratio);
  };
  // Beside the copy, a grid's GB/s would only repeat that ratio.
  std::string bandwidth;
  if (row.is_about_bandwidth() && !(row.cell_steps && ratios.copy)) {
    bandwidth = (row.effective_bandwidth ? "*" : "") + figure_text(row.gbytes_per_s);
    legend.effective = legend.effective || row.effective_bandwidth;
  }
  return {seconds_text(row.seconds->median),
          percent_text(row.seconds->noise),
          figure_text(row.cell_steps ? row.gcells_per_s : row.gflops),
          bandwidth,
          shown(ratios.native, "/native"),
          shown(ratios.vendor, "/vendor"),
          shown(ratios.copy, "/copy"),
          shown(ratios.serial, "/serial"),
          row.is_in_cache() ? "ok, in " + *row.fits_in : "ok"};
}

/// Reasons and warnings. What all rows of a back end share is said once.
std::string notes_text(const Block& block) {
  std::map<std::string, int> rows_on;
  std::map<std::pair<std::string, std::string>, int> rows_warned;
  for (const Record* row : block.rows) {
    ++rows_on[row->place()];
    for (const std::string& warning :
         std::set<std::string>(row->warnings.begin(), row->warnings.end()))
      ++rows_warned[{row->place(), warning}];
  }
  std::string notes;
  std::set<std::string> said;
  for (const Record* row : block.rows) {
    const std::string who = row->place() + " " + block.name_of(*row) + ": ";
    if (row->reason) notes += wrapped(who + to_text(row->status) + ": " + *row->reason, 2);
    for (const Warning& warning : row->warnings) {
      const bool shared = rows_warned[{row->place(), warning}] == rows_on[row->place()];
      const std::string line = (shared ? row->place() + ": " : who) + warning;
      if (warning.kind != Warning::Kind::noisy && said.insert(line).second)
        notes += wrapped(line, 2);
    }
    if (row->units == Units::tensor && row->primitives && row->role != Role::ceiling) {
      notes += wrapped(who + "runs on " + *row->primitives, 2);
    }
  }
  return notes;
}

std::string block_text(const Block& block, const RowIndex& index, Legend& legend) {
  TextTable table("llrrrrrrrrl");
  for (const Record* row : block.rows) {
    std::vector<std::string> line = cells(*row, index.ratios(*row), legend);
    line.insert(line.begin(), {row->place(), block.name_of(*row)});
    table.add(line);
  }
  const char* const rate = block.rows.front()->cell_steps ? "Gcell/s" : "GFLOP/s";
  return "\n" + wrapped(block.title) +
         table.text({"back end", "variant", "time", "noise", rate, "GB/s", "/native", "/vendor",
                     "/copy", "/serial", "check"}) +
         notes_text(block);
}

}  // namespace

std::string machine_lines(const Context& context) {
  std::string text;
  bool cpu_shown = false;
  for (const Backend& backend : context.backends) {
    if (backend.absence) {
      text += wrapped(fmt::format("{}: skipped: {}", backend.name, *backend.absence));
    } else if (backend.processor && (backend.is_gpu() || !std::exchange(cpu_shown, true))) {
      text += wrapped(fmt::format(
          "{}: {}, {} {}; {}, Kokkos {}, {}", backend.is_gpu() ? "GPU" : "CPU",
          backend.processor->name, backend.processor->cores, backend.is_gpu() ? "SMs" : "cores",
          backend.build.isa, backend.build.kokkos_version, backend.build.compiler));
    }
  }
  return context.complete ? text : text + wrapped(incomplete_notice);
}

std::string render_table(const Results& results, bool explain) {
  const RowIndex index(results.rows);
  Legend legend;
  std::string text = machine_lines(results.context);
  for (const Block& block : blocks_of(results.rows)) {
    text += block.rows.front()->ceiling == Ceiling::messages
                ? messages_text(block)
                : block_text(block, index, legend) + movement_text(block, index) +
                      (explain ? explanation_text(block) : "");
  }
  if (results.rows.empty()) return text;
  const std::string verdict = verdict_text(results);
  return text + "\n" + legend.text() + explanation_legend(results.rows) +
         (verdict.empty() ? "" : "\n" + verdict);
}

std::string render_tables(const ResultSet& result_set) {
  std::string text;
  for (const auto& [name, results] : result_set.runs()) {
    if (result_set.runs().size() > 1) text += (text.empty() ? "" : "\n") + wrapped("== " + name);
    const bool explained = contains(results.context.command, "--roofline") ||
                           std::any_of(results.rows.begin(), results.rows.end(),
                                       [](const Record& row) { return row.cache; });
    text += render_table(results, explained);
  }
  for (const auto& [name, summary] : result_set.traces()) {
    text += (text.empty() ? "" : "\n") + wrapped("== " + name) + render_trace(summary, SIZE_MAX);
  }
  return text;
}

}  // namespace ridgeline
