#include "ridgeline/report/analysis/suggestions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/shell.hpp"

namespace ridgeline {
namespace {

std::string worker_options(const ResultSet& result_set) {
  const std::string joined = "--worker=";
  std::vector<std::string> options;
  for (const SavedRun& run : result_set.runs()) {
    std::string previous;
    for (const std::string& word : run.results.context.command) {
      if (previous == "--worker") add_once(options, " --worker " + shell_word(word));
      if (word.rfind(joined, 0) == 0)
        add_once(options, " --worker " + shell_word(word.substr(joined.size())));
      previous = word;
    }
  }
  return fmt::format("{}", fmt::join(options, ""));
}

}  // namespace

std::string suggested_run(const ResultSet& result_set, const std::string& options) {
  std::vector<std::string> kernels;
  for (const Series& series : result_set.all_series())
    add_once(kernels, " " + shell_word(series.any().kernel));
  return fmt::format("ridgeline run{}{} {}", fmt::join(kernels, ""), worker_options(result_set),
                     options);
}

std::string suggested_run_at_one_size(const ResultSet& result_set, const std::string& options) {
  if (result_set.all_series().empty()) return suggested_run(result_set, "--size 512 " + options);
  // The first kernel's last series is a CPU's, if one ran.
  const Record& row = series_by_kernel(result_set).front().back()->sizes.back().any();
  return fmt::format("ridgeline run {}{} --size {} {}", shell_word(row.kernel),
                     worker_options(result_set), fmt::join(row.size.sides(), "x"), options);
}

}  // namespace ridgeline
