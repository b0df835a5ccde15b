#include "ridgeline/report/analysis/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ridgeline/report/analysis/diagnosis.hpp"
#include "ridgeline/report/analysis/roofline.hpp"

namespace ridgeline {
namespace {

RowKey on_any_backend(const RowKey& row) {
  return row.but_for(&Job::shape, &RowKey::backend, &RowKey::backend_kind, &RowKey::threads);
}

/// Where a row on ranks looks for its like in one process, the best place first.
std::array<std::pair<RowKey, std::optional<std::int64_t>>, 3> one_process_keys(const Record& row) {
  const RowKey same_size = row.but_for(&Job::shape, &Job::memory, &Job::ranks, &RowKey::threads);
  const RowKey other_size = same_size.but_for(&Job::size);
  return {{{same_size, std::nullopt},
           {other_size, row.flops / std::max(1, row.ranks)},
           {other_size, std::nullopt}}};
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

void keep_highest(std::vector<const Record*>& kept, const Record& ceiling) {
  const auto rate = [](const Record& row) {
    return row.ceiling == Ceiling::arithmetic ? row.gflops : row.gbytes_per_s;
  };
  for (const Record*& other : kept) {
    if (other->fits_in != ceiling.fits_in || other->units != ceiling.units) continue;
    if (rate(ceiling) > rate(*other)) other = &ceiling;
    return;
  }
  kept.push_back(&ceiling);
}

void keep_if_threads_are_new(std::vector<const Record*>& kept, const Record& row) {
  const auto has_them = [&](const Record* other) { return other->threads == row.threads; };
  if (std::none_of(kept.begin(), kept.end(), has_them)) kept.push_back(&row);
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
  return unpaired_ratio(*row.seconds, *other.seconds, (row.is_gpu() ? other : row).backend_kind)
      .times(more_work);
}

RowIndex::RowIndex(const std::vector<Record>& rows) {
  const bool has_ranks =
      std::any_of(rows.begin(), rows.end(), [](const Record& row) { return row.ranks != 1; });
  for (const Record& row : rows) {
    if (row.status != Status::ok) continue;
    keep_faster(exact_[row.key()], row);
    if (row.ceiling != Ceiling::none) keep_highest(ceilings_[{place_of(row), row.ceiling}], row);
    if (row.ceiling == Ceiling::copy && row.bytes != 0) copies_[place_of(row)] = &row;
    if (has_ranks && row.is_local()) {
      for (const auto& key : one_process_keys(row)) keep_if_threads_are_new(alone_[key], row);
    }
    if (row.is_serial()) keep_faster(serial_[on_any_backend(row)], row);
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
  const auto likeness = [&](const Record* other) {
    return std::pair(other->threads == row.threads.value_or(0) * row.ranks,
                     other->threads == row.threads);
  };
  for (const auto& key : one_process_keys(row)) {
    const auto found = alone_.find(key);
    if (found == alone_.end()) continue;
    return *std::max_element(
        found->second.begin(), found->second.end(),
        [&](const Record* a, const Record* b) { return likeness(a) < likeness(b); });
  }
  return nullptr;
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
  ratios.naive = over("naive");
  ratios.native = over("native");
  ratios.native_naive = over("native-naive");
  ratios.vendor = over("vendor");
  const Record* const copy = found_in(copies_, place_of(row));
  if (copy != nullptr && row.is_local() && row.is_set_beside_copy() && row.bytes != 0) {
    ratios.copy = paired_or(
        "copy", unpaired_ratio(*row.seconds, *copy->seconds, row.backend_kind)
                    .times(static_cast<double>(row.bytes) / static_cast<double>(copy->bytes)));
  }
  if (!row.is_serial()) ratios.serial = against(found_in(serial_, on_any_backend(row)));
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
                                      {"naive", ratios.naive},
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
