#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/results_file.hpp"
#include "ridgeline/report/formats.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

std::string format_of(const ReportOptions& options) {
  if (!options.format.empty()) return options.format;
  const std::map<std::string, std::string> by_extension{
      {".html", "html"}, {".htm", "html"}, {".md", "markdown"}, {".csv", "csv"}};
  const auto found = by_extension.find(fs::path(options.output.value_or("")).extension().string());
  return found == by_extension.end() ? "table" : found->second;
}

/// A report gets shared, so a file goes by its name alone unless another has the same.
Survey read_all(const std::vector<std::string>& paths) {
  std::map<std::string, int> uses;
  for (const std::string& path : paths) ++uses[short_name(path)];
  std::vector<SavedRun> runs;
  std::vector<SavedTrace> traces;
  for (const std::string& path : paths) {
    const std::string name = uses[short_name(path)] == 1 ? short_name(path) : path;
    if (std::optional<TraceSummary> summary = read_trace_summary(path)) {
      traces.push_back({name, std::move(*summary)});
    } else {
      runs.push_back({name, read_results(path)});
    }
  }
  return Survey(std::move(runs), std::move(traces));
}

}  // namespace

int report_command(const ReportOptions& options) {
  const Survey survey = read_all(options.files);
  std::optional<OutputFile> file;
  if (options.output) {
    for (const std::string& input : options.files) {
      std::error_code absent;
      if (fs::equivalent(input, *options.output, absent)) {
        throw UsageError("-o '" + *options.output + "' would replace the results that it reports");
      }
    }
    file.emplace(*options.output);
  }

  const std::string format = format_of(options);
  if (!survey.traces().empty() && (format == "csv" || format == "gbench")) {
    throw UsageError("'" + survey.traces().front().name +
                     "' is a trace; those render as table, markdown or html");
  }
  if (format == "html" && !has_chart_library()) {
    fmt::print(stderr,
               "ridgeline: warning: the page has no charts, since Plotly.js was missing at build "
               "time; see docs/building.md\n");
  }
  const std::map<std::string, std::string (*)(const Survey&)> renderers{
      {"table", render_tables},
      {"markdown", render_markdown},
      {"csv", render_csv},
      {"gbench", render_gbench},
      {"html", render_html}};
  const std::string text = renderers.at(format)(survey);
  if (file) {
    file->replace(text);
  } else {
    fmt::print("{}", text);
  }
  return 0;
}

}  // namespace ridgeline
