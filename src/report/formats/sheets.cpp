#include "ridgeline/report/formats/sheets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "ridgeline/core/units.hpp"
#include "ridgeline/report/analysis/answers.hpp"

namespace ridgeline {
namespace {

constexpr const char* plain_run = "ridgeline run --json results.json";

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

}  // namespace

Sheet nearness_sheet(const Survey& survey) {
  Sheet sheet{"How near is the portable code?",
              "Its speed over that of hand-written code (native) and of the vendor's library, in "
              "the same run and at the largest size. Above 1 is faster.",
              "lllllrrr",
              {"kernel", "precision", "platform", "variant", "size", "rate", "/native", "/vendor"}};
  for (const auto& [ladder, entry] : nearness(survey)) {
    const Record& row = *entry->row;
    sheet.rows.push_back({row.kernel, row.precision, ladder->platform, row.variant, row.size.text(),
                          rate_of(row).text(), figure_text(entry->ratios.native),
                          figure_text(entry->ratios.vendor)});
  }
  if (sheet.rows.empty()) sheet.command = plain_run;
  return sheet;
}

Sheet speed_up_sheet(const Survey& survey) {
  Sheet sheet{"How much faster is the GPU?",
              "The same portable source on both. The data are already on the GPU, except in rows "
              "that name a way of copying them: those are end to end.",
              "llllrll",
              {"kernel", "precision", "GPU", "CPU", "speed-up", "at size", "the GPU wins"}};
  bool lacks_sweep = false;
  for (const SpeedUp& item : speed_ups(survey)) {
    const Record& row = *item.gpu_row;
    const Problem& other = item.cpu_row->size;
    sheet.rows.push_back({row.kernel, row.precision, item.gpu->platform, item.cpu->platform,
                          number_text(item.ratio()),
                          row.size.text() + (other == row.size ? "" : " against " + other.text()),
                          item.crossover_text()});
    lacks_sweep = lacks_sweep || item.sizes_compared < 2;
  }
  if (sheet.rows.empty() || lacks_sweep) {
    sheet.command = "ridgeline run --sweep --variant tuned --backend openmp,cuda --json sweep.json";
  }
  return sheet;
}

Sheet portability_sheet(const Survey& survey) {
  Sheet sheet{"Performance portability",
              "Pennycook's score: the harmonic mean, over the platforms, of a variant's speed "
              "against the best variant there. It is 0 if the variant is missing on one.",
              "lllrl",
              {"kernel", "precision", "variant", "score", "efficiency on each platform"}};
  for (const Portability& item : portability(survey)) {
    std::vector<std::string> shares;
    for (const auto& [ladder, share] : item.efficiencies) {
      shares.push_back(ladder->platform + ": " + (share ? number_text(*share) : "missing"));
    }
    sheet.rows.push_back({item.kernel, item.precision, item.variant,
                          item.score() > 0 ? number_text(item.score()) : "0",
                          fmt::format("{}", fmt::join(shares, "; "))});
  }
  if (sheet.rows.empty()) sheet.command = plain_run;
  return sheet;
}

Sheet machines_sheet(const Survey& survey) {
  Sheet sheet{
      "Machines", "", "llllll", {"file", "processor", "hardware", "build", "date", "command"}};
  for (const SavedRun& run : survey.runs()) {
    const Context& context = run.results.context;
    const auto add = [&](const std::string& name, const std::string& facts, const Build& build) {
      sheet.rows.push_back({run.name, name, facts, build_text(build),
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
  return sheet;
}

}  // namespace ridgeline
