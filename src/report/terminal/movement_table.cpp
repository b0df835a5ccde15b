#include "ridgeline/report/terminal/movement_table.hpp"

#include <fmt/format.h>

#include <map>

#include "ridgeline/core/units.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

std::string copies_text(const Copies& copies) {
  const std::string bytes = bytes_text(static_cast<double>(copies.bytes));
  if (copies.count == 0) return bytes + " on demand";
  return fmt::format("{} in {}, {}", bytes, copies.count, seconds_text(copies.seconds));
}

/// Each variant at its fastest on the CPU.
std::map<std::string, const Record*> fastest_on_cpu(const Block& block) {
  std::map<std::string, const Record*> rows;
  for (const Record* row : block.rows) {
    if (row->is_gpu() || row->status != Status::ok) continue;
    const Record*& fastest = rows[row->variant];
    if (fastest == nullptr || row->seconds->median < fastest->seconds->median) fastest = row;
  }
  return rows;
}

std::string transfers_text(const Block& block) {
  const std::map<std::string, const Record*> on_cpu = fastest_on_cpu(block);
  TextTable table("lrrrrr");
  std::string diagnosis;
  bool any = false;
  for (const Record* row : block.rows) {
    if (!row->transfers || row->status != Status::ok) continue;
    const Transfers& parts = *row->transfers;
    const auto cpu = on_cpu.find(row->variant);
    table.add({block.name_of(*row), seconds_text(parts.kernel_seconds), copies_text(parts.to_gpu),
               copies_text(parts.to_host), percent_text(parts.share()),
               cpu != on_cpu.end() ? speed_over(*row, *cpu->second).text() : ""});
    for (const Finding& finding : row->diagnosis)
      diagnosis += wrapped(block.name_of(*row) + ": " + finding.text, 2);
    any = true;
  }
  return any ? "\n" +
                   table.text({"variant", "kernel", "copied to the GPU", "copied back", "copying",
                               "/CPU, not paired"}) +
                   diagnosis
             : "";
}

std::string scaling_text(const Block& block, const RowIndex& index) {
  TextTable table("lrllrr");
  bool any = false;
  for (const Record* row : block.rows) {
    if (row->ranks == 1 || row->status != Status::ok) continue;
    const auto grid = row->details.find("grid");
    std::vector<std::string> cells{row->place(), std::to_string(row->ranks),
                                   grid != row->details.end() ? grid->second : ""};
    if (const Record* alone = index.one_process(*row)) {
      const Ratio ratio = speed_over(*row, *alone);
      const double more =
          static_cast<double>(row->ranks) * row->threads.value_or(1) / alone->threads.value_or(1);
      cells.insert(cells.end(),
                   {alone->place() + (alone->size == row->size ? "" : " at " + alone->size.text()),
                    ratio.text(), percent_text(ratio.value / more)});
    }
    table.add(cells);
    any = true;
  }
  return any ? "\n" + table.text({"back end", "ranks", "grid", "against one process",
                                  "speed, not paired", "efficiency"})
             : "";
}

}  // namespace

std::string movement_text(const Block& block, const RowIndex& index) {
  return transfers_text(block) + scaling_text(block, index);
}

double message_seconds(const Record& row) {
  return row.seconds->median * static_cast<double>(row.size.extents.at(0).second) /
         static_cast<double>(row.bytes);
}

std::string messages_text(const Block& block) {
  TextTable table("rrrrl");
  for (const Record* row : block.rows) {
    const bool timed = row->status == Status::ok;
    table.add({capacity_text(static_cast<double>(row->size.extents.at(0).second)),
               timed ? seconds_text(message_seconds(*row)) : "",
               timed ? percent_text(row->seconds->noise) : "", figure_text(row->gbytes_per_s),
               to_text(row->status) + (row->reason ? ": " + *row->reason : "")});
  }
  return "\n" + wrapped(block.title) + table.text({"message", "latency", "noise", "GB/s", "check"});
}

}  // namespace ridgeline
