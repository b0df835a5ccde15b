#include "ridgeline/report/analysis/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "ridgeline/report/analysis/diagnosis.hpp"
#include "ridgeline/report/analysis/roofline.hpp"

namespace ridgeline {
namespace {

RowKey on_any_backend(const RowKey& row) {
  return row.but_for(&Job::shape, &RowKey::backend, &RowKey::backend_kind, &RowKey::threads);
}

/// A ceiling is only comparable with one at the same level of memory.
std::pair<RowKey, std::string> any_size(const Record& row) {
  return {on_any_backend(row).but_for(&Job::size),
          row.role == Role::ceiling ? row.fits_in.value_or("") : row.size.form()};
}

RowKey on_its_backend(const RowKey& row) {
  return row.but_for(&Job::shape, &Job::size, &Job::memory, &Job::ranks, &RowKey::threads);
}

RowKey place_of(const RowKey& row) {
  return row.but_for(&Job::kernel, &Job::variant, &Job::shape, &Job::size, &Job::memory,
                     &Job::ranks, &RowKey::cold);
}

template <class Map, class Key>
const Record* found_in(const Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

void keep_faster(const Record*& kept, const Record& row) {
  if (kept == nullptr || row.seconds->median < kept->seconds->median) kept = &row;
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

Ratio speed_over(const Record& row, const Record& other) {
  const double more_work = other.work() > 0 ? row.work() / other.work() : 1;
  return unpaired_ratio(*row.seconds, *other.seconds, row.is_gpu() && other.is_gpu())
      .times(more_work);
}

RowIndex::RowIndex(const std::vector<Record>& rows) {
  for (const Record& row : rows) {
    if (row.status != Status::ok) continue;
    keep_faster(exact_[row.key()], row);
    if (row.ceiling != Ceiling::none) ceilings_[{place_of(row), row.ceiling}].push_back(&row);
    if (row.is_local()) alone_[on_its_backend(row)].push_back(&row);
    if (!row.is_serial()) continue;
    keep_faster(serial_[on_any_backend(row)], row);
    const Record*& largest = largest_serial_[any_size(row)];
    if (largest == nullptr || row.footprint > largest->footprint) largest = &row;
  }
}

const Record* RowIndex::find(const Record& row, const std::string& variant) const {
  RowKey key = row.key();
  key.variant = variant;
  return found_in(exact_, key);
}

const std::vector<const Record*>& RowIndex::beside(const Record& row, Ceiling ceiling) const {
  static const std::vector<const Record*> none;
  const auto found = ceilings_.find({place_of(row), ceiling});
  return found == ceilings_.end() ? none : found->second;
}

const Record* RowIndex::one_process(const Record& row) const {
  const auto found = alone_.find(on_its_backend(row));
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
    return other != nullptr && row.work() > 0 && other->work() > 0
               ? std::optional(speed_over(row, *other))
               : std::nullopt;
  };
  const auto paired_or = [&](const std::string& name, const std::optional<Ratio>& apart) {
    const auto paired = row.ratios.find(name);
    return apart && paired != row.ratios.end() && paired->second.paired ? paired->second : apart;
  };
  const auto over = [&](const std::string& variant) {
    return variant == row.variant ? std::nullopt : paired_or(variant, against(find(row, variant)));
  };
  ratios.native = over("native");
  ratios.native_naive = over("native-naive");
  ratios.vendor = over("vendor");
  for (const Record* copy : beside(row, Ceiling::copy)) {
    if (!row.is_local() || !row.is_set_beside_copy() || row.bytes == 0 || copy->bytes == 0)
      continue;
    ratios.copy = paired_or(
        "copy", unpaired_ratio(*row.seconds, *copy->seconds, row.is_gpu())
                    .times(static_cast<double>(row.bytes) / static_cast<double>(copy->bytes)));
  }
  if (row.is_serial()) return ratios;

  ratios.serial = against(found_in(serial_, on_any_backend(row)));
  if (!ratios.serial) {
    ratios.serial = against(found_in(largest_serial_, any_size(row)));
    ratios.serial_at_other_size = ratios.serial.has_value();
  }
  return ratios;
}

void analyse(Results& results) {
  const RowIndex index(results.rows);
  for (Record& row : results.rows) {
    const Processor* const processor = results.context.processor(row.backend);
    row.roofline = roofline_of(row, index);
    row.diagnosis = diagnose(row, processor);

    row.drop_warnings(Warning::Kind::past_ceiling);
    const Ratios ratios = index.ratios(row);
    for (const auto& [name, ratio] : {std::pair("native", ratios.native),
                                      {"native-naive", ratios.native_naive},
                                      {"vendor", ratios.vendor},
                                      {"copy", ratios.copy},
                                      {"serial", ratios.serial}}) {
      row.ratios.erase(name);
      if (ratio) row.ratios[name] = *ratio;
    }
    const double copy = ratios.copy ? ratios.copy->value : 0;
    if (row.roofline && row.roofline->share > 1) {
      row.warnings.emplace_back(
          Warning::Kind::past_ceiling,
          fmt::format("it passes its roof ({:.2f} times); {}", row.roofline->share,
                      why_past_ceiling(row, processor, row.roofline->bound == "arithmetic")));
    } else if (copy > 1.0 && !row.effective_bandwidth &&
               row.fits_in.value_or("memory") == "memory") {
      row.warnings.emplace_back(Warning::Kind::past_ceiling,
                                fmt::format("it passes the copy ceiling ({:.2f} times); {}", copy,
                                            why_past_ceiling(row, processor, false)));
    }
  }
}

}  // namespace ridgeline
