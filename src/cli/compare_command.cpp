#include <fmt/format.h>

#include <array>
#include <cmath>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/temporary_directory.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/results_file.hpp"
#include "ridgeline/core/statistics.hpp"
#include "ridgeline/report/comparison.hpp"
#include "ridgeline/report/survey.hpp"

namespace ridgeline {
namespace {

using Sides = std::array<Results, 2>;

Results run_round(const std::string& program, const std::vector<std::string>& arguments) {
  const TemporaryDirectory directory;
  const std::filesystem::path file = directory.path() / "round.json";
  std::vector<std::string> command{program, "run", "--json", file.string()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Process process(command, {});
  std::string last_words;
  while (const auto line = process.read_line(HUGE_VAL)) last_words = *line;
  if (interruption() != 0) throw interrupted();
  const std::optional<std::string> ending = process.wait();
  // Status 1 comes with its wrong or failed rows, which the comparison names.
  if (!exists(file)) {
    throw UsageError(
        fmt::format("'{} run' {}: {}", program, ending.value_or("saved no results"), last_words));
  }
  Results results = read_results(file.string());
  results.context.command = {"ridgeline", "run"};
  results.context.command.insert(results.context.command.end(), arguments.begin(), arguments.end());
  return results;
}

Sides interleave(const CompareOptions& options) {
  std::vector<OutputFile> files;
  for (const std::string& path : options.save) files.emplace_back(path);
  catch_interruptions();
  Sides sides;
  for (int round = 0; round < options.rounds; ++round) {
    fmt::print(stderr, "[{}/{}] both programs\n", round + 1, options.rounds);
    // Old, new, new, old: a steady drift then favours neither.
    for (const int side : {round % 2, 1 - round % 2}) {
      const std::string& program = side == 0 ? options.before : options.after;
      Results results = run_round(program, options.run_arguments);
      if (round == 0) {
        sides.at(side) = std::move(results);
      } else if (row_names(results.rows) != row_names(sides.at(side).rows)) {
        throw UsageError("'" + program + "' ran other rows than in the first round; give --size");
      } else {
        for (std::size_t index = 0; index < results.rows.size(); ++index) {
          add_round(sides.at(side).rows[index], results.rows[index]);
        }
      }
      analyse(sides.at(side));
      if (!files.empty()) files.at(side).replace(results_json(sides.at(side)));
    }
  }
  return sides;
}

}  // namespace

int compare_command(const CompareOptions& options) {
  if (options.rounds == 0 && !options.run_arguments.empty()) {
    throw UsageError("compare takes two files; '" + options.run_arguments.front() +
                     "' would be an argument of `run`, which needs --interleave");
  }
  Sides sides;
  if (options.rounds > 0) {
    sides = interleave(options);
  } else {
    sides[0] = read_results(options.before);
    sides[1] = read_results(options.after);
  }
  const Comparison comparison = compare(sides[0], sides[1], options.threshold / 100);
  if (!comparison.changes.empty()) fmt::print("{}", render_comparison(comparison));
  if (comparison.status() == ExitStatus::bad_usage) {
    throw UsageError("'" + options.before + "' and '" + options.after + "' have no row in common");
  }
  return static_cast<int>(comparison.status());
}

}  // namespace ridgeline
