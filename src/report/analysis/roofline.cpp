#include "ridgeline/report/analysis/roofline.hpp"

#include <algorithm>

namespace ridgeline {
namespace {

double bandwidth_at(const std::string& level, const Record& row, const RowIndex& index) {
  double best = 0;
  for (const Ceiling kind : {Ceiling::copy, Ceiling::triad, Ceiling::load}) {
    for (const Record* ceiling : index.beside(row, kind)) {
      if (ceiling->fits_in == level) best = std::max(best, ceiling->gbytes_per_s.value_or(0));
    }
  }
  return best;
}

double peak_for(const Record& row, const RowIndex& index) {
  double best = 0;
  for (const Record* ceiling : index.beside(row, Ceiling::arithmetic)) {
    if (row.units == Units::tensor || ceiling->units == Units::vector)
      best = std::max(best, ceiling->gflops.value_or(0));
  }
  return best;
}

}  // namespace

std::optional<Roofline> roofline_of(const Record& row, const RowIndex& index) {
  if (row.status != Status::ok || row.role == Role::ceiling || !row.is_local()) return std::nullopt;
  Roofline roof;
  roof.level = row.cold ? "memory" : row.fits_in.value_or("memory");
  roof.gbytes_per_s = bandwidth_at(roof.level, row, index);
  roof.peak_gflops = peak_for(row, index);
  const auto flops = static_cast<double>(row.executed_flops.value_or(row.flops));
  const auto bytes = static_cast<double>(row.least_bytes.value_or(row.bytes));
  if (roof.gbytes_per_s == 0 || roof.peak_gflops == 0 || bytes == 0) return std::nullopt;

  const double moving = bytes / roof.gbytes_per_s / 1e9;
  const double computing = flops / roof.peak_gflops / 1e9;
  roof.intensity = flops / bytes;
  roof.share = std::max(moving, computing) / row.seconds->median;
  roof.bound = row.launching_seconds > std::max(moving, computing) ? "launch latency"
               : moving > computing                                ? "memory"
                                                                   : "arithmetic";
  roof.bound = bound_of(row, roof);
  return roof;
}

std::string bound_of(const Record& row, const Roofline& roof) {
  if (!row.seconds) return "";
  const double launching = row.launching_seconds.value_or(0) / row.seconds->median;
  return std::max(roof.share, launching) >= 0.5 ? roof.bound : "";
}

}  // namespace ridgeline
