#include "ridgeline/report/terminal/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "ridgeline/report/analysis/sentences.hpp"
#include "ridgeline/report/analysis/suggestions.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

/// A table of those that have baselines, and sentences for the others.
std::string headlines_text(const std::vector<Headline>& list) {
  TextTable table("llrrrrl");
  std::string sentences;
  bool has_rows = false, has_plain = false;
  for (const Headline& item : list) {
    if (!item.has_baseline()) {
      sentences += wrapped(rate_sentence(item) + " " + limit_sentence(item), 2);
      continue;
    }
    has_rows = true;
    has_plain = has_plain || item.plain;
    table.add({problem_text(item.row()), item.row().place(), ratio_text(item.native),
               ratio_text(item.vendor), ratio_text(item.portable->ratios.copy),
               ratio_text(item.plain), brief_text(item.caveats)});
  }
  if (!has_rows) return sentences;
  return folded(table.text(
             {"problem", "back end", "/native", "/vendor", "/copy", "plain/plain", "caveats"})) +
         (has_plain ? "  plain/plain is the simplest loop in Kokkos over the same without it.\n"
                    : "") +
         sentences;
}

template <class Item, class Row>
void keep_precision(std::vector<Item>& list, Precision precision, const Row& row_of) {
  const auto differs = [&](const Item& item) { return row_of(item).precision != precision; };
  list.erase(std::remove_if(list.begin(), list.end(), differs), list.end());
}

}  // namespace

std::string verdict_text(const Results& results) {
  const ResultSet result_set({{"", results}});
  std::vector<Headline> list = headlines(result_set);
  std::vector<Speedup> speedups = gpu_speedups(result_set);
  if (list.empty() && speedups.empty()) return "";

  // One precision speaks for both, which are in the tables above.
  const Precision precision =
      (list.empty() ? speedups.front().gpu->any() : list.front().row()).precision;
  keep_precision(list, precision, std::mem_fn(&Headline::row));
  keep_precision(speedups, precision, [](const Speedup& item) { return item.gpu->any(); });
  const bool has_baselines =
      std::any_of(list.begin(), list.end(), std::mem_fn(&Headline::has_baseline));
  const std::string heading = fmt::format(
      "Verdict on the portable code in {}{}\n", to_text(precision),
      has_baselines ? " (native is hand-written CUDA on a GPU, plain OpenMP on a CPU):" : ":");
  const bool lacks_limits = !has_baselines && !list.empty() && !list.front().row().roofline &&
                            list.front().row().is_local();

  // Where there is too much to say, whole figures go, and never a figure's caveats.
  std::size_t left_out = 0;
  const auto leave_one_out = [&] {
    list.size() > 3 * speedups.size() || speedups.empty() ? list.pop_back() : speedups.pop_back();
    ++left_out;
  };
  while (list.size() + speedups.size() > verdict_lines) leave_one_out();
  for (;; leave_one_out()) {
    std::string text = heading + headlines_text(list);
    for (const Speedup& speedup : speedups) text += wrapped(speedup_sentence(speedup), 2);
    if (left_out > 0) {
      text += fmt::format("{} more: save with --json, and see `ridgeline report -o report.html`.\n",
                          left_out);
    } else if (lacks_limits) {
      text += "For what limits it: " + printable(suggested_run(result_set, "--roofline")) + "\n";
    }
    if (static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')) <= verdict_lines)
      return text;
  }
}

}  // namespace ridgeline
