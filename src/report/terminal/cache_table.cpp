#include "ridgeline/report/terminal/cache_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ridgeline/core/units.hpp"
#include "ridgeline/report/analysis/roofline.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

/// A table of the rows for which `cells` gives any, under the columns of `header`.
template <class Cells>
std::string table_of(const Block& block, const std::string& alignments,
                     std::vector<std::string> header, const Cells& cells) {
  TextTable table("ll" + alignments);
  bool any = false;
  for (const Record* row : block.rows) {
    std::vector<std::string> line = cells(*row);
    if (line.empty()) continue;
    line.insert(line.begin(), {row->place(), block.name_of(*row)});
    table.add(line);
    any = true;
  }
  header.insert(header.begin(), {"back end", "variant"});
  return any ? "\n" + table.text(header) : "";
}

std::vector<std::string> roof_cells(const Record& row) {
  if (!row.roofline) return {};
  const Roofline& roof = *row.roofline;
  const CacheFigures cache = row.cache.value_or(CacheFigures{});
  const std::string bound = bound_of(row, roof);
  return {number_text(roof.intensity), percent_text(roof.share),
          bound == "memory" && roof.level != "memory" ? "memory (" + roof.level + ")" : bound,
          cache.kernel_seconds ? seconds_text(*cache.kernel_seconds) : "",
          figure_text(cache.dram_gbytes_per_s)};
}

std::vector<std::string> traffic_cells(const Record& row) {
  if (!row.cache || (row.role == Role::ceiling && row.cache->source == CacheSource::unavailable))
    return {};
  const CacheFigures& cache = *row.cache;
  const auto least = static_cast<double>(cache.least_bytes.value_or(0));
  return {percent_text(cache.l1_hit_rate),
          row.is_gpu() ? "" : percent_text(cache.l2_hit_rate),
          percent_text(cache.ll_hit_rate),
          least > 0 ? bytes_text(least) : "",
          traffic_text(cache, cache.l1_bytes),
          traffic_text(cache, cache.l2_bytes),
          traffic_text(cache, cache.dram_bytes),
          figure_text(cache.instructions_an_operation()),
          to_text(cache.source) + std::string(cache.last_level_simulated ? ", LL simulated" : "")};
}

std::vector<std::string> launch_cells(const Record& row) {
  if (!row.cache || !row.cache->launch) return {};
  const LaunchFigures& launch = *row.cache->launch;
  return {std::to_string(row.cache->launches.value_or(1)),
          std::to_string(launch.grid),
          std::to_string(launch.block),
          std::to_string(launch.registers),
          percent_text(row.cache->occupancy),
          figure_text(row.cache->sectors_per_request)};
}

}  // namespace

std::string traffic_text(const CacheFigures& cache, const std::optional<double>& bytes) {
  const auto least = static_cast<double>(cache.least_bytes.value_or(0));
  return bytes && least > 0 ? number_text(*bytes / least) + "x" : "";
}

std::string explanation_text(const Block& block) {
  std::string text =
      table_of(block, "rrlrr", {"FLOP/byte", "of roof", "bound by", "in kernels", "DRAM GB/s"},
               roof_cells) +
      table_of(block, "rrrrrrrrl",
               {"L1 hit", "L2 hit", "LL hit", "least", "at L1", "at L2", "at DRAM", "instr/op",
                "source"},
               traffic_cells);
  std::set<std::string> simulations;
  for (const Record* row : block.rows) {
    if (!row->cache || row->cache->source != CacheSource::simulated || !row->cache->size) continue;
    simulations.insert(
        fmt::format("Simulated at {}, on {} thread of the {} worker, from empty caches.",
                    row->cache->size->text(), row->cache->threads.value_or(1),
                    row->cache->isa.value_or("host")));
  }
  for (const std::string& line : simulations) text += wrapped(line, 2);
  text += table_of(block, "rrrrrr",
                   {"launches", "grid", "block", "registers", "occupancy", "sectors/request"},
                   launch_cells);

  std::string diagnoses;
  for (const Record* row : block.rows) {
    std::string sentences;
    for (std::size_t index = 0; index < std::min<std::size_t>(2, row->diagnosis.size()); ++index) {
      sentences += " " + row->diagnosis[index].text;
    }
    if (!sentences.empty() && !row->transfers)  // those stand with the transfers
      diagnoses += wrapped(row->place() + " " + block.name_of(*row) + ":" + sentences, 2);
  }
  return diagnoses.empty() ? text : text + "\n" + diagnoses;
}

std::string explanation_legend(const std::vector<Record>& rows) {
  std::set<std::string> reasons;
  bool any = false;
  for (const Record& row : rows) {
    if (!row.cache) continue;
    any = any || row.cache->source != CacheSource::unavailable;
    if (row.cache->reason && (row.role != Role::ceiling || rows.front().role == Role::ceiling))
      reasons.insert(*row.cache->reason);
  }
  std::string text = any ? wrapped(
                               "LL is the last cache level, L2 on a GPU. Traffic at a level is a "
                               "multiple of the least "
                               "that the variant must move.")
                         : "";
  for (const std::string& reason : reasons) text += wrapped("Not measured: " + reason + ".");
  return text;
}

}  // namespace ridgeline
