#include "ridgeline/report/analysis/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "ridgeline/report/analysis/diagnosis.hpp"
#include "ridgeline/report/analysis/roofline.hpp"

namespace ridgeline {
namespace {

std::string kind_key(const Record& row, const std::string& variant) {
  return fmt::format("{}\n{}\n{}\n{}", row.kernel, variant, row.precision, row.conditions());
}

std::string exact_key(const Record& row, const std::string& variant, const std::string& place) {
  return fmt::format("{}\n{}\n{}", kind_key(row, variant), place, row.size.text());
}

std::string backend_key(const Record& row) {
  return fmt::format("{}\n{}\n{}\n{}\n{}", row.kernel, row.variant, row.precision, row.cold,
                     row.backend);
}

std::string place_key(const Record& row, const std::string& kernel) {
  return fmt::format("{}\n{}\n{}", kernel, row.place(), row.precision);
}

std::string why_past_ceiling(const Record& row, const Processor* processor, bool arithmetic) {
  const std::string level = row.fits_in.value_or("memory");
  if (!arithmetic && processor != nullptr && !row.cold) {
    const std::string faster = home_level(*processor, row.threads, row.footprint.value_or(0) / 4);
    if (faster != level) return "a good part of its data stays in " + faster;
  }
  return "the ceiling was timed at another moment, and clocks or other work have changed since";
}

}  // namespace

RowIndex::RowIndex(const std::vector<Record>& rows) {
  for (const Record& row : rows) {
    if (row.status != Status::ok) continue;
    const Record*& fastest = exact_[exact_key(row, row.variant, row.place())];
    if (fastest == nullptr || row.seconds->median < fastest->seconds->median) fastest = &row;
    by_place_[place_key(row, row.kernel)].push_back(&row);
    if (row.is_local()) alone_[backend_key(row)].push_back(&row);
    if (row.backend != "serial") continue;
    const Record*& largest = largest_serial_[kind_key(row, row.variant) + row.fits_in.value_or("")];
    if (largest == nullptr || row.bytes > largest->bytes) largest = &row;
    const Record*& overall = largest_serial_[kind_key(row, row.variant)];
    if (overall == nullptr || row.footprint > overall->footprint) overall = &row;
  }
}

const Record* RowIndex::find(const Record& row, const std::string& variant,
                             const std::string& place) const {
  const auto found = exact_.find(exact_key(row, variant, place));
  return found == exact_.end() ? nullptr : found->second;
}

const std::vector<const Record*>& RowIndex::beside(const Record& row,
                                                   const std::string& kernel) const {
  static const std::vector<const Record*> none;
  const auto found = by_place_.find(place_key(row, kernel));
  return found == by_place_.end() ? none : found->second;
}

const Record* RowIndex::one_process(const Record& row) const {
  const auto found = alone_.find(backend_key(row));
  if (found == alone_.end()) return nullptr;
  const auto likeness = [&](const Record* other) {
    return std::tuple(other->size == row.size, other->flops == row.flops / row.ranks,
                      other->threads == row.threads.value_or(0) * row.ranks,
                      other->threads == row.threads);
  };
  return *std::max_element(
      found->second.begin(), found->second.end(),
      [&](const Record* a, const Record* b) { return likeness(a) < likeness(b); });
}

Ratios RowIndex::ratios(const Record& row) const {
  Ratios ratios;
  if (row.status != Status::ok) return ratios;
  const auto against = [&](const Record* other) {
    return other != nullptr ? std::optional(row.speed() / other->speed()) : std::nullopt;
  };
  ratios.native = against(find(row, "native", row.place()));
  ratios.vendor = against(find(row, "vendor", row.place()));
  for (const Record* copy : beside(row, "copy")) {
    if (row.is_local() && row.cell_steps && row.gbytes_per_s && copy->gbytes_per_s) {
      ratios.copy = *row.gbytes_per_s / *copy->gbytes_per_s;
    }
  }
  if (row.backend == "serial") return ratios;

  ratios.serial = against(find(row, row.variant, "serial"));
  // A ceiling is only comparable with one at the same level of memory.
  const std::string level = row.role == Role::ceiling ? row.fits_in.value_or("") : "";
  const auto other_size = largest_serial_.find(kind_key(row, row.variant) + level);
  if (!ratios.serial && other_size != largest_serial_.end()) {
    ratios.serial = against(other_size->second);
    ratios.serial_at_other_size = true;
  }
  return ratios;
}

void analyse(Results& results) {
  const RowIndex index(results.rows);
  for (Record& row : results.rows) {
    const Processor* const processor = results.context.processor(row.backend);
    row.roofline = roofline_of(row, index);
    row.diagnosis = diagnose(row, processor);

    const auto is_ours = [](const std::string& text) { return text.rfind("it passes ", 0) == 0; };
    row.warnings.erase(std::remove_if(row.warnings.begin(), row.warnings.end(), is_ours),
                       row.warnings.end());
    const std::optional<double> copy = index.ratios(row).copy;
    if (row.roofline && row.roofline->share > 1) {
      row.warnings.push_back(
          fmt::format("it passes its roof ({:.2f} times); {}", row.roofline->share,
                      why_past_ceiling(row, processor, row.roofline->bound == "arithmetic")));
    } else if (copy > 1.0 && !row.effective_bandwidth &&
               row.fits_in.value_or("memory") == "memory") {
      row.warnings.push_back(fmt::format("it passes the copy ceiling ({:.2f} times); {}", *copy,
                                         why_past_ceiling(row, processor, false)));
    }
  }
}

}  // namespace ridgeline
