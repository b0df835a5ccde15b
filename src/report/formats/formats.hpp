// Saved results in each form that `ridgeline report` writes.
#pragma once

#include <string>

#include "ridgeline/report/analysis/result_set.hpp"

namespace ridgeline {

/// Each run as `ridgeline run` printed it.
std::string render_tables(const ResultSet& result_set);
std::string render_markdown(const ResultSet& result_set);
std::string render_csv(const ResultSet& result_set);
/// Google Benchmark's JSON. It has only the rows that are ok, since its tools expect a time of
/// each.
std::string render_gbench(const ResultSet& result_set);
/// One page that needs no other file.
std::string render_html(const ResultSet& result_set);

/// For a terminal, with at most so many rows a table.
std::string render_trace(const TraceSummary& trace, std::size_t most_rows);

/// Whether the chart library was there at build time. Without it the page has only its tables.
bool has_chart_library();

}  // namespace ridgeline
