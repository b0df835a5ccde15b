// The answers, the machines and traces as tables of text, for Markdown and for the page.
#pragma once

#include <string>
#include <vector>

#include "ridgeline/report/analysis/result_set.hpp"

namespace ridgeline {

struct Table {
  std::string title;
  std::string note;        ///< How to read it.
  std::string alignments;  ///< l or r for each column.
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows{};
  std::string command{};  ///< What gets the data that it lacks; empty if it lacks none.
};

/// "0.97 ±2%", with a word if it is not paired.
std::string ratio_cell(const std::optional<Ratio>& ratio);

Table cost_table(const ResultSet& result_set);
Table speedup_table(const ResultSet& result_set);
Table portability_table(const ResultSet& result_set);
Table machines_table(const ResultSet& result_set);

std::string markdown_escaped(const std::string& text);
/// `level` is that of its heading, such as "##".
std::string markdown_section(const Table& table, const std::string& level);

/// How complete a trace is, and those of its tables that have rows.
std::string trace_note(const TraceSummary& trace);
std::vector<Table> trace_tables(const TraceSummary& trace);

}  // namespace ridgeline
