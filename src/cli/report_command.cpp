#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/values.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/results_file.hpp"
#include "ridgeline/report/formats/formats.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

struct ReportOptions {
  std::vector<std::string> files;
  std::optional<Format> format;
  std::string output = "-";
};

/// A report gets shared, so a file goes by its name alone unless another has the same.
ResultSet read_all(const std::vector<std::string>& paths) {
  std::map<std::string, int> uses;
  for (const std::string& path : paths) ++uses[short_name(path)];
  std::vector<SavedRun> runs;
  std::vector<SavedTrace> traces;
  for (const std::string& path : paths) {
    const std::string name = uses[short_name(path)] == 1 ? short_name(path) : path;
    SavedFile file = read_saved(path);
    if (auto* const summary = std::get_if<TraceSummary>(&file)) {
      traces.push_back({name, std::move(*summary)});
    } else {
      runs.push_back({name, std::get<Results>(std::move(file))});
    }
  }
  return ResultSet(std::move(runs), std::move(traces));
}

int report_command(const ReportOptions& options) {
  const ResultSet result_set = read_all(options.files);
  const OutputFile file(options.output, options.format
                                            ? std::vector{*options.format}
                                            : std::vector{Format::table, Format::markdown,
                                                          Format::csv, Format::html, Format::json});
  for (const std::string& input : options.files) {
    if (file.is(input) || file.is(fs::path(input) / "summary.json")) {
      throw UsageError("-o '" + options.output + "' would replace the results that it reports");
    }
  }

  const Format format = file.format();
  if (!result_set.traces().empty() && (format == Format::csv || format == Format::json)) {
    throw UsageError("'" + result_set.traces().front().name +
                     "' is a trace; those render as table, markdown or html");
  }
  if (format == Format::html && !has_chart_library()) {
    warn("the page has no charts, since Plotly.js was missing at build time; see docs/building.md");
  }
  for (const auto& [name, results] : result_set.runs()) {
    if (!results.context.complete) warn("'" + name + "' is incomplete: its run was cut short");
  }
  const std::map<Format, std::string (*)(const ResultSet&)> renderers{
      {Format::table, render_tables},
      {Format::markdown, render_markdown},
      {Format::csv, render_csv},
      {Format::json, render_gbench},
      {Format::html, render_html}};
  file.replace(renderers.at(format)(result_set));
  return 0;
}

}  // namespace

void add_report(const Command& parent) {
  const Command command = parent.subcommand(
      "report", "Render saved results, from any machines",
      {"report gpu-node.json laptop.json -o report.html", "report results.json --format csv"});
  const auto options = std::make_shared<ReportOptions>();
  command.words("results", "Files saved by `run --json`, and traces", options->files).required();
  command.value("--format", "F",
                "table, markdown, csv, gbench or html (default by -o's extension, or table)",
                [&format = options->format](const std::string& name) {
                  format = format_among(name, {{"table", Format::table},
                                               {"markdown", Format::markdown},
                                               {"csv", Format::csv},
                                               {"gbench", Format::json},
                                               {"html", Format::html}});
                });
  command.value("-o,--output", "FILE", "Write here, not to stdout", text(options->output));
  command.runs(options, report_command);
}

}  // namespace ridgeline
