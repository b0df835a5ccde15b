#include "ridgeline/report/terminal/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ridgeline/core/lists.hpp"
#include "ridgeline/report/analysis/answers.hpp"
#include "ridgeline/report/analysis/speedup.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

/// "matmul 512^3".
std::string problem_text(const Record& row) {
  const std::vector<std::int64_t> sides = row.size.sides();
  const bool is_cube = sides.size() > 1 && row.size.has_equal_sides();
  return row.kernel + " " +
         (is_cube ? fmt::format("{}^{}", sides.front(), sides.size())
                  : fmt::format("{}", fmt::join(sides, "x"))) +
         row.size.form();
}

std::string brief_text(const std::vector<Caveat>& caveats) {
  std::vector<std::string> words;
  for (const Caveat& caveat : caveats) add_once(words, caveat.brief);
  return fmt::format("{}", fmt::join(words, ", "));
}

std::string cost_text(const std::vector<Headline>& costs, Precision precision) {
  if (costs.empty()) return "";
  TextTable table("llrrrl");
  bool all_tuned = true;
  for (const Headline& item : costs) {
    const Record& row = *item.portable->row;
    all_tuned = all_tuned && row.variant == "tuned";
    table.add({problem_text(row), row.place(), ratio_text(item.plain), ratio_text(item.native),
               ratio_text(item.vendor), brief_text(item.caveats)});
  }
  const std::string own = all_tuned ? "tuned" : "portable";
  return wrapped(fmt::format("Verdict for {}: the portable code's speed over its rivals'. 1 is "
                             "level; +- is the 95% interval.",
                             to_text(precision))) +
         folded(table.text(
             {"problem", "back end", "plain/plain", own + "/native", own + "/vendor", "caveats"})) +
         wrapped(
             "plain/plain: simple loops in Kokkos and without it. native: CUDA on a GPU, plain "
             "OpenMP on a CPU.",
             2);
}

std::string speedup_text(const Speedup& speedup) {
  const auto& [gpu, cpu] = speedup.resident;
  std::string text = fmt::format("{}, {}: the GPU ({}) is {} times the CPU ({}, {})",
                                 problem_text(*gpu), to_text(gpu->precision), gpu->variant,
                                 speedup.resident.ratio().text(), cpu->variant, cpu->place());
  if (speedup.round_trips.empty()) {
    text += ", not counting copies (see --memory)";
  } else {
    const RoundTrip& trip = speedup.round_trips.back();
    text += fmt::format(", and {} with {} copies{}; {}", trip.ratio().text(),
                        is_pinned(trip.copies->memory) ? "pinned" : "pageable",
                        trip.gpu->size == gpu->size ? "" : " at " + trip.gpu->size.text(),
                        trip.pay_text());
  }
  return wrapped(text + ". Caveats: " + brief_text(speedup.caveats) + ".");
}

}  // namespace

std::string verdict_text(const Results& results) {
  std::vector<SavedRun> runs;
  runs.push_back({"", results});
  const ResultSet result_set(std::move(runs));
  std::vector<Headline> costs = headlines(result_set);
  std::vector<Speedup> speedups = gpu_speedups(result_set);
  if (costs.empty() && speedups.empty()) return "";

  // One precision speaks for both, which are in the tables above.
  const Precision precision =
      (costs.empty() ? speedups.front().gpu : costs.front().series)->any().precision;
  costs.erase(std::remove_if(
                  costs.begin(), costs.end(),
                  [&](const Headline& item) { return item.series->any().precision != precision; }),
              costs.end());
  speedups.erase(std::remove_if(speedups.begin(), speedups.end(),
                                [&](const Speedup& speedup) {
                                  return speedup.gpu->any().precision != precision;
                                }),
                 speedups.end());

  // Where there is too much to say, whole figures go, and never a figure's caveats.
  std::size_t left_out = 0;
  const auto leave_one_out = [&] {
    costs.size() > 3 * speedups.size() || speedups.empty() ? costs.pop_back() : speedups.pop_back();
    ++left_out;
  };
  while (costs.size() + speedups.size() > verdict_lines)
    leave_one_out();  // each takes a line or more
  for (;; leave_one_out()) {
    std::string text = cost_text(costs, precision);
    for (const Speedup& speedup : speedups) text += speedup_text(speedup);
    if (left_out > 0)
      text += fmt::format("{} more: save with --json, and see `ridgeline report -o report.html`.\n",
                          left_out);
    if (static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')) <= verdict_lines)
      return text;
  }
}

}  // namespace ridgeline
