// RFC 4180, with the same columns whatever the rows hold.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>

#include "ridgeline/core/printable.hpp"
#include "ridgeline/report/analysis/roofline.hpp"
#include "ridgeline/report/formats/formats.hpp"

namespace ridgeline {
namespace {

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe leads.
std::string cell(const std::string& value) {
  std::string text = printable(value, "\t\n");
  const std::size_t first = text.find_first_not_of(" \t\n");
  const bool formula = first != std::string::npos &&
                       (first > 0 || std::string_view("=+-@").find(text[0]) != std::string::npos);
  if (!formula && text.find_first_of(",;\t\"\n") == std::string::npos) return text;
  std::string quoted = formula ? "\"'" : "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
std::string cell(Number value) {
  return fmt::format("{}", value);
}

template <class T>
std::string cell(const std::optional<T>& value) {
  return value ? cell(*value) : "";
}

template <class Whole, class Base, class Part>
std::string cell(const std::optional<Whole>& whole, Part Base::*part) {
  return whole ? cell(*whole.*part) : "";
}

std::vector<std::pair<const char*, std::string>> columns(const Record& row, const Ratios& ratios,
                                                         const std::string& file,
                                                         const std::string& processor) {
  const auto in = row.transfers ? std::optional(row.transfers->to_gpu) : std::nullopt;
  const auto out = row.transfers ? std::optional(row.transfers->to_host) : std::nullopt;
  return {{"kernel", cell(row.kernel)},
          {"variant", cell(row.variant)},
          {"backend", cell(row.backend)},
          {"precision", cell(to_text(row.precision))},
          {"size", fmt::format("{}", fmt::join(row.size.sides(), "x"))},
          {"steps", cell(row.size.steps())},
          {"threads", cell(row.threads)},
          {"ranks", cell(row.ranks)},
          {"memory", to_text(row.memory)},
          {"cold", cell(row.cold)},
          {"role", to_text(row.role)},
          {"status", to_text(row.status)},
          {"median_seconds", cell(row.seconds, &Timing::median)},
          {"min_seconds", cell(row.seconds, &Timing::min)},
          {"noise", cell(row.seconds, &Timing::noise)},
          {"flops", cell(row.flops)},
          {"bytes", cell(row.bytes)},
          {"gflops", cell(row.gflops)},
          {"gbytes_per_s", cell(row.gbytes_per_s)},
          {"effective_bandwidth", cell(row.effective_bandwidth)},
          {"gcells_per_s", cell(row.gcells_per_s)},
          {"over_native", cell(ratios.native, &Ratio::value)},
          {"over_vendor", cell(ratios.vendor, &Ratio::value)},
          {"error", cell(row.error)},
          {"tolerance", cell(row.tolerance)},
          {"cache_source", row.cache ? to_text(row.cache->source) : ""},
          {"l1_hit_rate", cell(row.cache, &CacheFigures::l1_hit_rate)},
          {"l2_hit_rate", cell(row.cache, &CacheFigures::l2_hit_rate)},
          {"ll_hit_rate", cell(row.cache, &CacheFigures::ll_hit_rate)},
          {"dram_bytes", cell(row.cache, &CacheFigures::dram_bytes)},
          {"intensity", cell(row.roofline, &Roofline::intensity)},
          {"share_of_roof", cell(row.roofline, &Roofline::share)},
          {"bound", row.roofline ? cell(bound_of(row, *row.roofline)) : ""},
          {"kernel_seconds", cell(row.transfers, &Transfers::kernel_seconds)},
          {"to_gpu_seconds", cell(in, &Copies::seconds)},
          {"to_gpu_bytes", cell(in, &Copies::bytes)},
          {"to_gpu_copies", cell(in, &Copies::count)},
          {"to_host_seconds", cell(out, &Copies::seconds)},
          {"to_host_bytes", cell(out, &Copies::bytes)},
          {"to_host_copies", cell(out, &Copies::count)},
          {"shape", cell(row.shape)},
          {"primitives", cell(row.primitives)},
          {"reason", cell(row.reason)},
          {"warnings",
           cell(fmt::format(
               "{}", fmt::join(std::vector<std::string>(row.warnings.begin(), row.warnings.end()),
                               "; ")))},
          {"processor", cell(processor)},
          {"file", cell(file)},
          {"over_native_low", cell(ratios.native, &Ratio::low)},
          {"over_native_high", cell(ratios.native, &Ratio::high)},
          {"over_native_paired", cell(ratios.native, &Ratio::paired)},
          {"over_vendor_low", cell(ratios.vendor, &Ratio::low)},
          {"over_vendor_high", cell(ratios.vendor, &Ratio::high)},
          {"over_vendor_paired", cell(ratios.vendor, &Ratio::paired)},
          {"over_copy", cell(ratios.copy, &Ratio::value)},
          {"over_copy_low", cell(ratios.copy, &Ratio::low)},
          {"over_copy_high", cell(ratios.copy, &Ratio::high)},
          {"over_copy_paired", cell(ratios.copy, &Ratio::paired)},
          {"layout", cell(row.size.layout)},
          {"batch", cell(row.size.batch)}};
}

}  // namespace

std::string render_csv(const ResultSet& result_set) {
  std::string text;
  for (const auto& [name, value] : columns({}, {}, "", "")) text += std::string(name) + ",";
  text.back() = '\n';
  for (const Entry& entry : result_set.entries()) {
    const std::string processor = entry.run->results.context.processor_name(*entry.row);
    for (const auto& [name, value] :
         columns(*entry.row, entry.ratios, entry.run->name, processor)) {
      text += value + ",";
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace ridgeline
