#include "ridgeline/report/terminal/table.hpp"

#include <fmt/format.h>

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

/// The marks that the table has used, which its legend explains.
struct Marks {
  bool effective = false, other_size = false, cached = false, noisy = false, wide = false,
       unpaired = false, plain_openmp = false;

  std::string legend() const {
    std::string text =
        "Times are medians, and every ok row passed its check. A ratio above 1 is faster; +- is "
        "its 95% interval.";
    if (plain_openmp) text += " On a CPU, the native rows are plain OpenMP loops.";
    if (unpaired) text += " ' Not paired: the two rows were timed apart, not in turn.";
    if (wide) text += " ? Too uncertain to quote: its interval is wider than 25%.";
    if (effective) text += " * Effective: fused steps move fewer bytes than are counted.";
    if (other_size) text += " ~ Not paired, and rates at different sizes.";
    if (cached) text += " (L1), (L2), (L3): the data fit in that cache.";
    if (noisy) text += " ! Noisy.";
    return wrapped(text);
  }
};

std::vector<std::string> cells(const Record& row, const Ratios& ratios, Marks& marks) {
  const auto mark = [](bool applies, const char* sign, bool& used) {
    used = used || applies;
    return std::string(applies ? sign : "");
  };
  if (row.status != Status::ok) {
    return {"", "", "", "", "", "", "", "", to_text(row.status)};
  }
  const bool noisy = row.warns_of(Warning::Kind::noisy);
  const bool counts_bytes = row.is_about_bandwidth();
  const bool cached = row.is_in_cache();
  marks.cached = marks.cached || cached;
  marks.plain_openmp = marks.plain_openmp || (row.role == Role::native && !row.is_gpu());
  const auto shown = [&](const std::optional<Ratio>& ratio, bool other_size = false) {
    if (!ratio) return std::string();
    marks.wide = marks.wide || ratio->is_too_wide();
    return mark(other_size, "~", marks.other_size) +
           mark(!ratio->paired && !other_size, "'", marks.unpaired) + ratio->text();
  };
  return {seconds_text(row.seconds->median),
          row.seconds->noise
              ? mark(noisy, "!", marks.noisy) + fmt::format("{:.1f}%", 100 * *row.seconds->noise)
              : "-",
          figure_text(row.cell_steps ? row.gcells_per_s : row.gflops),
          counts_bytes
              ? mark(row.effective_bandwidth, "*", marks.effective) + figure_text(row.gbytes_per_s)
              : "",
          shown(ratios.native),
          shown(ratios.vendor),
          shown(ratios.copy),
          shown(ratios.serial, ratios.serial_at_other_size),
          cached ? "ok (" + *row.fits_in + ")" : "ok"};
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

std::string block_text(const Block& block, const RowIndex& index, Marks& marks) {
  TextTable table("llrrrrrrrrl");
  for (const Record* row : block.rows) {
    std::vector<std::string> line = cells(*row, index.ratios(*row), marks);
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

std::string render_table(const Results& results, bool explain) {
  const RowIndex index(results.rows);
  Marks marks;
  std::string text = machine_lines(results.context);
  for (const Block& block : blocks_of(results.rows)) {
    text += block.rows.front()->ceiling == Ceiling::messages
                ? messages_text(block)
                : block_text(block, index, marks) + movement_text(block, index) +
                      (explain ? explanation_text(block) : "");
  }
  if (results.rows.empty()) return text;
  const std::string verdict = verdict_text(results);
  return text + "\n" + marks.legend() + explanation_legend(results.rows) +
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
