#include "ridgeline/report/analysis/sentences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "ridgeline/core/units.hpp"
#include "ridgeline/report/analysis/roofline.hpp"
#include "ridgeline/report/analysis/suggestions.hpp"

namespace ridgeline {
namespace {

/// A table has the interval.
std::string figure(const Ratio& ratio) {
  return (ratio.is_too_wide() ? "very roughly " : "") + number_text(ratio.value);
}

std::string aside(const std::vector<Caveat>& caveats) {
  return caveats.empty() ? "" : " (" + brief_text(caveats) + ")";
}

std::string place_words(const Series& series, const Record& row) {
  const int threads = row.threads.value_or(1) * row.ranks;
  const std::string plural = threads == 1 ? "" : "s";
  if (series.is_only_of_its_kind)
    return row.is_gpu() ? "the GPU" : fmt::format("{} CPU thread{}", threads, plural);
  return row.is_gpu() ? series.processor
                      : fmt::format("{} thread{} of {}", threads, plural, series.processor);
}

std::string cost_sentence(const Headline& headline) {
  const Record& row = headline.row();
  std::vector<std::string> parts;
  const auto add = [&](const std::optional<Ratio>& ratio, const char* baseline) {
    if (!ratio) return;
    parts.push_back(figure(*ratio) + (parts.empty() ? " times the speed of " : " times ") +
                    baseline);
  };
  add(headline.native, native_name(row));
  add(headline.vendor, "the vendor's");
  if (parts.empty()) return "";
  return fmt::format("On {}, {} has {}{}.", place_words(*headline.series, row), row.kernel,
                     fmt::join(parts, ", and "), aside(headline.caveats));
}

std::string limit_words(const Record& row) {
  const Roofline& roof = row.roofline.value();
  const std::string bound = bound_of(row, roof), share = fmt::format("{:.0f}%", 100 * roof.share);
  if (bound == "arithmetic") return "is bound by arithmetic, at " + share + " of the peak";
  if (bound == "memory") return "is bound by " + roof.level + ", at " + share + " of its bandwidth";
  if (!bound.empty()) return "is bound by " + bound;
  return "is at " + share + " of its roof: instructions, caches or latency limit it";
}

std::string why_no_speedup(const ResultSet& result_set) {
  const std::vector<Site>& sites = result_set.sites();
  if (std::none_of(sites.begin(), sites.end(), std::mem_fn(&Site::is_gpu)))
    return "Not known, since no GPU ran.";
  return "Not known, since no CPU ran at a size that the GPU ran.";
}

}  // namespace

std::string problem_text(const Record& row) {
  const std::vector<std::int64_t> sides = row.size.sides();
  const bool is_cube = sides.size() > 1 && row.size.has_equal_sides();
  return row.kernel + " " +
         (is_cube ? fmt::format("{}^{}", sides.front(), sides.size())
                  : fmt::format("{}", fmt::join(sides, "x"))) +
         row.size.form();
}

std::string rate_sentence(const Headline& headline) {
  const Record& row = headline.row();
  const Ratios& ratios = headline.portable->ratios;
  return fmt::format("On {}{}, {} runs at {}{}{}{}.", place_words(*headline.series, row),
                     row.conditions(), problem_text(row), rate_of(row).text(),
                     ratios.naive ? ", " + figure(*ratios.naive) + " times the plain loop" : "",
                     ratios.copy ? ", " + figure(*ratios.copy) + " times a copy" : "",
                     aside(headline.caveats));
}

std::string speedup_sentence(const Speedup& speedup) {
  const auto& [gpu, cpu] = speedup.resident;
  std::string text =
      fmt::format("At {}, {} ({}) is {} times as fast as {} ({})", problem_text(*gpu),
                  place_words(*speedup.gpu, *gpu), gpu->variant, figure(speedup.resident.ratio()),
                  place_words(*speedup.cpu, *cpu), cpu->variant);
  if (speedup.round_trips.empty()) {
    text += ", not counting copies";
  } else {
    const RoundTrip& trip = speedup.round_trips.back();
    text += fmt::format(", or {} times with {} copies each way{}; {}", figure(trip.ratio()),
                        is_pinned(trip.copies->memory) ? "pinned" : "pageable",
                        trip.gpu->size == gpu->size ? "" : " at " + trip.gpu->size.text(),
                        trip.pay_text());
  }
  return text + aside(speedup.caveats) + ".";
}

std::string limit_sentence(const Headline& headline) {
  const Record& row = headline.row();
  if (!row.roofline) return "";
  const std::optional<Ratio>& copy = headline.portable->ratios.copy;
  const bool gains = row.effective_bandwidth && copy && copy->low > 1;
  return fmt::format("On {}, {} {}{}.", place_words(*headline.series, row), row.kernel,
                     limit_words(row),
                     gains ? "; fused steps make it " + figure(*copy) + " times a copy" : "");
}

std::vector<Answer> answers(const ResultSet& result_set, Precision precision) {
  Answer cost{"What does portability cost?"}, gain{"What does the GPU buy?"},
      limit{"What limits each kernel?"};
  const auto add = [](Answer& answer, const std::string& sentence) {
    if (!sentence.empty()) answer.sentences.push_back(sentence);
  };
  for (const Headline& headline : processor_headlines(result_set, precision)) {
    add(cost, cost_sentence(headline));
    add(limit, limit_sentence(headline));
  }
  for (const Speedup& speedup : gpu_speedups(result_set)) {
    if (speedup.gpu->any().precision == precision) add(gain, speedup_sentence(speedup));
  }
  if (cost.sentences.empty()) add(cost, "Not known, since no hand-written or vendor's code ran.");
  if (gain.sentences.empty()) add(gain, why_no_speedup(result_set));
  if (limit.sentences.empty())
    add(limit, "Not known without the ceilings: " + suggested_run(result_set, "--roofline"));
  return {cost, gain, limit};
}

}  // namespace ridgeline
