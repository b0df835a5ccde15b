#include "ridgeline/report/formats/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "ridgeline/core/units.hpp"
#include "ridgeline/report/analysis/answers.hpp"
#include "ridgeline/report/analysis/speedup.hpp"
#include "ridgeline/report/analysis/suggestions.hpp"

namespace ridgeline {
namespace {

std::string processor_text(const Backend& backend) {
  const Processor& processor = *backend.processor;
  std::string text = fmt::format("{} {}", processor.cores, backend.is_gpu() ? "SMs" : "cores");
  for (const CacheLevel& cache : processor.caches) {
    text += fmt::format(", L{} {}", cache.level, capacity_text(static_cast<double>(cache.bytes)));
  }
  return text + ", " + capacity_text(static_cast<double>(processor.memory_bytes)) + " of memory";
}

std::string build_text(const Build& build) {
  if (build.compiler.empty()) return "";
  return fmt::format("Kokkos {}, {}, {}", build.kokkos_version, build.compiler, build.isa) +
         (build.commit ? ", commit " + build.commit->substr(0, 10) : "") +
         (build.dirty.value_or(false) ? " with changes" : "");
}

std::string caveats_text(const std::vector<Caveat>& caveats) {
  std::string text;
  for (const Caveat& caveat : caveats) text += (text.empty() ? "" : "; ") + caveat.text;
  return text;
}

}  // namespace

std::string ratio_cell(const std::optional<Ratio>& ratio) {
  return ratio_text(ratio) + (ratio && !ratio->paired ? ", not paired" : "");
}

Table cost_table(const ResultSet& result_set) {
  Table table{"What does portability cost?",
              "The portable code's speed over its rivals' at the largest size, with 95% intervals. "
              "Above 1 is faster. "
              "Native is hand-written CUDA on a GPU and plain OpenMP on a CPU; plain sets the "
              "simplest Kokkos loop against the simplest native one.",
              "lrrrlllllrl",
              {"kernel", "/native", "/vendor", "plain", "platform", "precision", "variant", "size",
               "file", "rate", "caveats"}};
  for (const Headline& item : headlines(result_set)) {
    if (!item.has_baseline()) continue;
    const Record& row = item.row();
    table.rows.push_back({row.kernel, ratio_cell(item.native), ratio_cell(item.vendor),
                          ratio_cell(item.plain), item.series->platform, to_text(row.precision),
                          row.variant, row.size.text(), item.portable->run->name,
                          rate_of(row).text(), caveats_text(item.caveats)});
  }
  if (table.rows.empty()) table.command = suggested_run(result_set, "--json results.json");
  return table;
}

Table speedup_table(const ResultSet& result_set) {
  Table table{"What does a GPU buy?",
              "Each processor on its fastest variant, at the largest size that both ran: with the "
              "data already on the GPU, and with copies each way.",
              "lrlllllll",
              {"kernel", "resident", "with copies", "precision", "GPU", "CPU", "at size",
               "the GPU wins", "caveats"}};
  bool lacks_sweep = false;
  for (const Speedup& speedup : gpu_speedups(result_set)) {
    const auto& [gpu, cpu] = speedup.resident;
    std::vector<std::string> trips;
    for (const RoundTrip& trip : speedup.round_trips) {
      trips.push_back(fmt::format(
          "{}, {}{}: {}", ratio_cell(trip.ratio()), to_text(trip.copies->memory),
          trip.gpu->size == gpu->size ? "" : " at " + trip.gpu->size.text(), trip.pay_text()));
    }
    table.rows.push_back(
        {gpu->kernel, ratio_cell(speedup.resident.ratio()),
         fmt::format("{}", fmt::join(trips, "; ")), to_text(gpu->precision),
         speedup.gpu->platform + ", " + gpu->variant,
         result_set.sites()[speedup.cpu->site].name + ", " + cpu->place() + ", " + cpu->variant,
         gpu->size.text(), speedup.crossover_text(), caveats_text(speedup.caveats)});
    lacks_sweep = lacks_sweep || speedup.sizes_compared < 2;
  }
  if (table.rows.empty() || lacks_sweep) {
    table.command = suggested_run(result_set, "--sweep --backend openmp,cuda --json sweep.json");
  }
  return table;
}

Table portability_table(const ResultSet& result_set) {
  Table table{"Performance portability",
              "Under each platform is a variant's speed over that of the best variant there. Its "
              "score, after Pennycook, is their harmonic mean, and 0 if it is missing on one. One "
              "platform has no score.",
              "lllr",
              {"kernel", "precision", "variant", "score"}};
  std::map<std::string, std::size_t> columns;
  for (const Portability& item : portability(result_set)) {
    std::vector<std::string> cells{item.kernel, to_text(item.precision), item.variant,
                                   item.score() > 0 ? number_text(item.score()) : "0"};
    for (const auto& [series, share] : item.efficiencies) {
      const auto [column, is_new] = columns.try_emplace(series->platform, table.header.size());
      if (is_new) table.header.push_back(series->platform), table.alignments += 'r';
      cells.resize(table.header.size());
      cells[column->second] = share ? number_text(*share) : "missing";
    }
    table.rows.push_back(cells);
  }
  for (auto& cells : table.rows) cells.resize(table.header.size());
  if (table.rows.empty()) table.command = suggested_run(result_set, "--json results.json");
  return table;
}

Table machines_table(const ResultSet& result_set) {
  Table table{
      "Machines", "", "llllll", {"file", "processor", "hardware", "build", "date", "command"}};
  for (const SavedRun& run : result_set.runs()) {
    const Context& context = run.results.context;
    const auto add = [&](const std::string& name, const std::string& facts, const Build& build) {
      table.rows.push_back({run.name, name, facts, build_text(build),
                            context.date + (context.complete ? "" : ", incomplete"),
                            fmt::format("{}", fmt::join(context.command, " "))});
    };
    std::set<std::string> shown;
    for (const Backend& backend : context.backends) {
      if (backend.absence) {
        add(backend.name, "unavailable: " + *backend.absence, {});
      } else if (backend.processor && shown.insert(backend.processor->name).second) {
        add(backend.processor->name, processor_text(backend), backend.build);
      }
    }
    for (const auto& name : {context.cpu, context.gpu}) {
      if (name && shown.count(*name) == 0) add(*name, "", context.build);
    }
  }
  return table;
}

}  // namespace ridgeline
