// Saved results in each form that `ridgeline report` writes.
#pragma once

#include <string>

#include "ridgeline/report/analysis/survey.hpp"

namespace ridgeline {

/// Each run as `ridgeline run` printed it.
std::string render_tables(const Survey& survey);
std::string render_markdown(const Survey& survey);
std::string render_csv(const Survey& survey);
/// Google Benchmark's JSON. It has only the rows that are ok, since its tools expect a time of
/// each.
std::string render_gbench(const Survey& survey);
/// One page that needs no other file.
std::string render_html(const Survey& survey);

/// For a terminal, with at most so many rows a table.
std::string render_trace(const TraceSummary& trace, std::size_t most_rows);

/// Whether the chart library was there at build time. Without it the page has only its tables.
bool has_chart_library();

}  // namespace ridgeline
