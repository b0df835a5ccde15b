#include <string_view>

#include "ridgeline/core/units.hpp"
#include "ridgeline/report/analysis/blocks.hpp"
#include "ridgeline/report/formats/formats.hpp"
#include "ridgeline/report/formats/tables.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

std::string line_of(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) line += " " + markdown_escaped(cell) + " |";
  return line + "\n";
}

std::string notes_on(const Record& row) {
  std::string notes = row.reason.value_or("");
  const auto add = [&](const std::string& note) { notes += (notes.empty() ? "" : "; ") + note; };
  if (row.role == Role::native && !row.is_gpu()) add("plain OpenMP");
  for (const std::string& warning : row.warnings) add(warning);
  if (row.cache && row.cache->source != CacheSource::unavailable) {
    add(std::string(to_text(row.cache->source)) + " hit rates: L1 " +
        percent_text(row.cache->l1_hit_rate) + ", last level " +
        percent_text(row.cache->ll_hit_rate) +
        (row.cache->last_level_simulated ? " (simulated)" : ""));
  }
  if (row.transfers) add(percent_text(row.transfers->share()) + " of the time is copying");
  if (row.cache && !row.diagnosis.empty()) add(row.diagnosis.front().text);
  return notes;
}

Table block_table(const Block& block, const RowIndex& index) {
  Table table{
      block.title,
      "",
      "llrrrrrll",
      {"back end", "variant", "time", "noise", "rate", "/native", "/vendor", "check", "notes"}};
  for (const Record* row : block.rows) {
    const Ratios ratios = index.ratios(*row);
    const bool timed = row->status == Status::ok;
    table.rows.push_back({row->place(), block.name_of(*row),
                          timed ? seconds_text(row->seconds->median) : "",
                          timed ? percent_text(row->seconds->noise) : "", rate_of(*row).text(),
                          ratio_cell(ratios.native), ratio_cell(ratios.vendor),
                          to_text(row->status), notes_on(*row)});
  }
  return table;
}

}  // namespace

std::string markdown_escaped(const std::string& text) {
  constexpr std::string_view markup = "\\`*_[]|~$#";
  std::string result;
  for (const char letter : printable(text)) {
    if (letter == '<' || letter == '&') {
      result += letter == '<' ? "&lt;" : "&amp;";
      continue;
    }
    if (markup.find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

std::string markdown_section(const Table& table, const std::string& level) {
  std::string text = "\n" + level + " " + markdown_escaped(table.title) + "\n";
  if (!table.rows.empty()) {
    if (!table.note.empty()) text += "\n" + table.note + "\n";
    text += "\n" + line_of(table.header) + "|";
    for (const char side : table.alignments) text += side == 'l' ? "---|" : "--:|";
    text += "\n";
    for (const auto& row : table.rows) text += line_of(row);
  }
  if (!table.command.empty())
    text += "\nFor the missing data:\n\n    " + printable(table.command) + "\n";
  return text;
}

std::string render_markdown(const ResultSet& result_set) {
  std::string text = "# Ridgeline report\n";
  for (const auto make : {cost_table, speedup_table, portability_table, machines_table}) {
    if (!result_set.runs().empty()) text += markdown_section(make(result_set), "##");
  }
  for (const auto& [name, summary] : result_set.traces()) {
    text += "\n## Trace: " + markdown_escaped(name) + "\n\n" + trace_note(summary) + "\n";
    for (const Table& table : trace_tables(summary)) text += markdown_section(table, "###");
  }
  for (const auto& [name, results] : result_set.runs()) {
    text += "\n## " + markdown_escaped(name) + "\n";
    if (!results.context.complete) text += std::string("\n") + incomplete_notice + "\n";
    const RowIndex index(results.rows);
    for (const Block& block : blocks_of(results.rows)) {
      text += markdown_section(block_table(block, index), "###");
    }
  }
  return text;
}

}  // namespace ridgeline
