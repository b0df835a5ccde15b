#include <fmt/format.h>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/interleave.hpp"
#include "ridgeline/cli/values.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/results_file.hpp"
#include "ridgeline/report/analysis/comparison.hpp"

namespace ridgeline {
namespace {

struct CompareOptions {
  Interleaving plan;     ///< With no rounds, its builds are results files.
  double threshold = 5;  ///< Per cent.
  bool strict = false;
  Format format = Format::table;
};

int compare_command(const CompareOptions& options) {
  const auto& [names, rounds, run_arguments, save] = options.plan;
  if (!save.empty() && save.size() != 2)
    throw UsageError("--save takes two files, as in old.json,new.json");
  if (rounds == 0 && !run_arguments.empty()) {
    throw UsageError("compare takes two files; '" + run_arguments.front() +
                     "' would be an argument of `run`, which needs --interleave");
  }
  const auto [sides, faults] =
      rounds > 0 ? interleave(options.plan)
                 : Interleaved{{read_results(names[0]), read_results(names[1])}, {}};
  Comparison comparison = compare(sides[0], sides[1], options.threshold / 100);
  comparison.faults.insert(comparison.faults.end(), faults.begin(), faults.end());
  const ExitStatus status = comparison.status(options.strict);
  fmt::print("{}", options.format == Format::json       ? comparison_json(comparison, status)
                   : options.format == Format::markdown ? comparison_markdown(comparison)
                                                        : render_comparison(comparison));
  for (const std::string& fault : comparison.faults) note("ridgeline: " + fault);
  if (status == ExitStatus::bad_usage)
    throw UsageError("'" + names[0] + "' and '" + names[1] + "' have no row in common");
  return static_cast<int>(status);
}

}  // namespace

void add_compare(const Command& parent) {
  const Command command = parent.subcommand(
      "compare", "Find what became slower, faster or wrong",
      {"compare before.json after.json --strict --format markdown",
       "compare old/bin/ridgeline new/bin/ridgeline --interleave 5 -- matmul --size 512",
       "compare old/axpy-workers new/axpy-workers --interleave 5"});
  const auto options = std::make_shared<CompareOptions>();
  Interleaving& plan = options->plan;
  command.value("old", "", "Saved results", text(plan.builds[0])).required();
  command.value("new", "", "Saved results", text(plan.builds[1])).required();
  command.words("arguments", "After --, with --interleave: those of `run`", plan.run_arguments);
  command.value("--threshold", "PERCENT", "The least change that counts (default 5)",
                positive(options->threshold, true, {{"%", 1}}));
  command.flag("--strict", "Also fail if a row is missing, or is no longer ok", options->strict);
  command.value("--format", "F", "table (default), markdown or json",
                [&format = options->format](const std::string& name) {
                  format = format_among(name, {{"table", Format::table},
                                               {"markdown", Format::markdown},
                                               {"json", Format::json}});
                });
  command.value(
      "--interleave", "N",
      "OLD and NEW are ridgeline programs or worker folders: run them in turn, N times each",
      whole(plan.rounds, 1, 1000));
  command.list("--save", "OLD,NEW", "Save the results of those runs", text(plan.save))
      .needs("--interleave");
  command.runs(options, compare_command);
}

}  // namespace ridgeline
