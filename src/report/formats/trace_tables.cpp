#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ridgeline/core/units.hpp"
#include "ridgeline/report/formats/formats.hpp"
#include "ridgeline/report/formats/tables.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

std::string bytes_of(std::int64_t count) {
  return bytes_text(static_cast<double>(count));
}

Table calls_table(const std::string& title, const std::vector<Tally>& tallies) {
  Table table{title, "", "lrrrrr", {"name", "calls", "total", "mean", "least", "most"}};
  for (const Tally& tally : tallies) {
    const std::string open =
        tally.unfinished > 0 ? fmt::format(" ({} unfinished)", tally.unfinished) : "";
    table.rows.push_back({tally.name, std::to_string(tally.calls) + open,
                          seconds_text(tally.seconds),
                          seconds_text(tally.seconds / static_cast<double>(tally.calls)),
                          seconds_text(tally.least), seconds_text(tally.most)});
  }
  return table;
}

Table kernels_table(const std::vector<Tally>& kernels) {
  Table table = calls_table("Kernels", kernels);
  table.alignments += 'l';
  table.header.emplace_back("launch");
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    table.rows[index].push_back(fmt::format("{}", fmt::join(kernels[index].geometries, "; ")));
  }
  return table;
}

Table copies_table(const std::vector<Tally>& copies) {
  Table table{"Copies", "", "lrrrr", {"direction", "copies", "bytes", "time", "GB/s"}};
  for (const Tally& tally : copies) {
    table.rows.push_back({tally.name, std::to_string(tally.calls), bytes_of(tally.bytes),
                          seconds_text(tally.seconds),
                          tally.seconds > 0
                              ? number_text(static_cast<double>(tally.bytes) / tally.seconds / 1e9)
                              : ""});
  }
  return table;
}

Table ranks_table(const TraceSummary& trace) {
  Table table{"Ranks", "", "rrrrrl", {"rank", "serial code", "kernels", "copies", "MPI", ""}};
  if (trace.ranks.size() > 1) {
    table.note = "Imbalance " + percent_text(trace.imbalance()) +
                 ": so much longer than the mean does the busiest rank spend outside MPI.";
  }
  for (const RankSplit& split : trace.ranks) {
    const auto part = [&](double seconds) {
      const double whole = split.outside_mpi() + split.mpi;
      return seconds > 0 ? fmt::format("{} ({:.0f}%)", seconds_text(seconds), 100 * seconds / whole)
                         : "0";
    };
    table.rows.push_back({std::to_string(split.rank), part(split.serial), part(split.kernels),
                          part(split.copies), part(split.mpi), split.died ? "ended abruptly" : ""});
  }
  return table;
}

/// A name of a template's instance can fill a screen.
std::string shortened(std::string text) {
  for (const std::string_view noise : {"void ", "(anonymous namespace)::"}) {
    if (const std::size_t at = text.find(noise); at != std::string::npos && text.back() == ')')
      text.erase(at, noise.size());
  }
  constexpr std::size_t most = 48;
  if (text.size() <= most) return text;
  std::size_t end = most - 3;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80)
    --end;  // within a character
  return text.substr(0, end) + "...";
}

}  // namespace

std::string trace_note(const TraceSummary& trace) {
  std::string note = fmt::format("{} events, {} dropped.", trace.events, trace.dropped);
  if (trace.dropped > 0) note += " The figures lack those, and count their time as serial code.";
  if (trace.world_size > static_cast<int>(trace.ranks.size())) {
    note += fmt::format(" Only {} of {} ranks were traced.", trace.ranks.size(), trace.world_size);
  }
  if (trace.unmatched > 0)
    note += fmt::format(" {} sends have no recorded receive.", trace.unmatched);
  return note;
}

std::vector<Table> trace_tables(const TraceSummary& trace) {
  Table memory{"Memory high-water mark", "", "lr", {"memory", "most in one process"}};
  for (const auto& [space, bytes] : trace.peak_bytes)
    memory.rows.push_back({space, bytes_of(bytes)});
  Table matrix{"Messages",
               "Point to point, in world ranks. The time is from each send to the completion of "
               "its receive.",
               "rrrrr",
               {"from", "to", "messages", "bytes", "time"}};
  for (const Traffic& cell : trace.matrix) {
    matrix.rows.push_back({std::to_string(cell.from), std::to_string(cell.to),
                           std::to_string(cell.messages), std::to_string(cell.bytes),
                           seconds_text(cell.seconds)});
  }
  std::vector<Table> tables;
  for (const Table& table :
       {kernels_table(trace.kernels), calls_table("Regions", trace.regions),
        copies_table(trace.copies), calls_table("CUDA calls", trace.api_calls),
        calls_table("MPI calls", trace.mpi_calls), memory, ranks_table(trace), matrix}) {
    if (!table.rows.empty()) tables.push_back(table);
  }
  return tables;
}

std::string render_trace(const TraceSummary& trace, std::size_t most_rows) {
  std::string text = wrapped(trace_note(trace));
  for (Table& table : trace_tables(trace)) {
    TextTable columns(table.alignments);
    for (std::size_t index = 0; index < std::min(most_rows, table.rows.size()); ++index) {
      table.rows[index].front() = shortened(table.rows[index].front());
      columns.add(table.rows[index]);
    }
    text += "\n" + table.title + "\n" + columns.text(table.header);
    if (table.rows.size() > most_rows)
      text += fmt::format("  and {} more\n", table.rows.size() - most_rows);
    if (!table.note.empty()) text += wrapped(table.note, 2);
  }
  return text;
}

}  // namespace ridgeline
