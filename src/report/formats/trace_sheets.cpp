#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ridgeline/core/units.hpp"
#include "ridgeline/report/formats/formats.hpp"
#include "ridgeline/report/formats/sheets.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

std::string bytes_of(std::int64_t count) {
  return bytes_text(static_cast<double>(count));
}

Sheet calls_sheet(const std::string& title, const std::vector<Tally>& tallies) {
  Sheet sheet{title, "", "lrrrrr", {"name", "calls", "total", "mean", "least", "most"}};
  for (const Tally& tally : tallies) {
    const std::string open =
        tally.unfinished > 0 ? fmt::format(" ({} unfinished)", tally.unfinished) : "";
    sheet.rows.push_back({tally.name, std::to_string(tally.calls) + open,
                          seconds_text(tally.seconds),
                          seconds_text(tally.seconds / static_cast<double>(tally.calls)),
                          seconds_text(tally.least), seconds_text(tally.most)});
  }
  return sheet;
}

Sheet kernels_sheet(const std::vector<Tally>& kernels) {
  Sheet sheet = calls_sheet("Kernels", kernels);
  sheet.alignments += 'l';
  sheet.header.emplace_back("launch");
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    sheet.rows[index].push_back(fmt::format("{}", fmt::join(kernels[index].geometries, "; ")));
  }
  return sheet;
}

Sheet copies_sheet(const std::vector<Tally>& copies) {
  Sheet sheet{"Copies", "", "lrrrr", {"direction", "copies", "bytes", "time", "GB/s"}};
  for (const Tally& tally : copies) {
    sheet.rows.push_back({tally.name, std::to_string(tally.calls), bytes_of(tally.bytes),
                          seconds_text(tally.seconds),
                          tally.seconds > 0
                              ? number_text(static_cast<double>(tally.bytes) / tally.seconds / 1e9)
                              : ""});
  }
  return sheet;
}

Sheet ranks_sheet(const TraceSummary& trace) {
  Sheet sheet{"Ranks", "", "rrrrrl", {"rank", "serial code", "kernels", "copies", "MPI", ""}};
  if (trace.ranks.size() > 1) {
    sheet.note = "Imbalance " + percent_text(trace.imbalance()) +
                 ": so much longer than the mean does the busiest rank spend outside MPI.";
  }
  for (const RankSplit& split : trace.ranks) {
    const auto part = [&](double seconds) {
      const double whole = split.outside_mpi() + split.mpi;
      return seconds > 0 ? fmt::format("{} ({:.0f}%)", seconds_text(seconds), 100 * seconds / whole)
                         : "0";
    };
    sheet.rows.push_back({std::to_string(split.rank), part(split.serial), part(split.kernels),
                          part(split.copies), part(split.mpi), split.died ? "ended abruptly" : ""});
  }
  return sheet;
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

std::vector<Sheet> trace_sheets(const TraceSummary& trace) {
  Sheet memory{"Memory high-water mark", "", "lr", {"memory", "most in one process"}};
  for (const auto& [space, bytes] : trace.peak_bytes)
    memory.rows.push_back({space, bytes_of(bytes)});
  Sheet matrix{"Messages",
               "Point to point, in world ranks. The time is from each send to the completion of "
               "its receive.",
               "rrrrr",
               {"from", "to", "messages", "bytes", "time"}};
  for (const Traffic& cell : trace.matrix) {
    matrix.rows.push_back({std::to_string(cell.from), std::to_string(cell.to),
                           std::to_string(cell.messages), std::to_string(cell.bytes),
                           seconds_text(cell.seconds)});
  }
  std::vector<Sheet> sheets;
  for (const Sheet& sheet :
       {kernels_sheet(trace.kernels), calls_sheet("Regions", trace.regions),
        copies_sheet(trace.copies), calls_sheet("CUDA calls", trace.api_calls),
        calls_sheet("MPI calls", trace.mpi_calls), memory, ranks_sheet(trace), matrix}) {
    if (!sheet.rows.empty()) sheets.push_back(sheet);
  }
  return sheets;
}

std::string render_trace(const TraceSummary& trace, std::size_t most_rows) {
  std::string text = wrapped(trace_note(trace));
  for (Sheet& sheet : trace_sheets(trace)) {
    TextTable table(sheet.alignments);
    for (std::size_t index = 0; index < std::min(most_rows, sheet.rows.size()); ++index) {
      sheet.rows[index].front() = shortened(sheet.rows[index].front());
      table.add(sheet.rows[index]);
    }
    text += "\n" + sheet.title + "\n" + table.text(sheet.header);
    if (sheet.rows.size() > most_rows)
      text += fmt::format("  and {} more\n", sheet.rows.size() - most_rows);
    if (!sheet.note.empty()) text += wrapped(sheet.note, 2);
  }
  return text;
}

}  // namespace ridgeline
