// How the portable code does on each platform. docs/reports.md states the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ridgeline/report/analysis/caveats.hpp"
#include "ridgeline/report/analysis/result_set.hpp"

namespace ridgeline {

/// The portable code on one platform: at the largest size that has a baseline, or else the largest.
struct Headline {
  const Series* series;
  const Entry* portable;
  /// Those of the same run and size. A vendor that was handicapped is left out.
  const Record *naive_row = nullptr, *native_row = nullptr, *vendor_row = nullptr;
  std::optional<Ratio> plain{};  ///< `naive` over `native-naive`.
  std::optional<Ratio> native{}, vendor{};
  std::vector<Caveat> caveats{};

  const Record& row() const { return *portable->row; }
  bool has_baseline() const { return plain || native || vendor; }
  /// The rate at which it would reach its roof.
  std::optional<double> roof_rate() const;
};

std::vector<Headline> headlines(const ResultSet& result_set);
/// One for each processor and kernel: on a CPU, the one with the most threads.
std::vector<Headline> processor_headlines(const ResultSet& result_set, Precision precision);

/// What the hand-written code beside `row` is written in.
inline const char* native_name(const RowKey& row) {
  return row.is_gpu() ? "hand-written CUDA" : "plain OpenMP";
}

/// Pennycook's score of one portable variant, over the platforms that ran its kernel, if those
/// are at least two.
struct Portability {
  std::string kernel;
  Precision precision;
  std::string variant;
  /// Its speed over the best variant's on each platform; empty where it has no correct row.
  std::vector<std::pair<const Series*, std::optional<double>>> efficiencies;

  double score() const;
};

std::vector<Portability> portability(const ResultSet& result_set);

}  // namespace ridgeline
