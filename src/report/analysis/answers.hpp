// What portability costs. docs/reports.md states the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ridgeline/report/analysis/caveats.hpp"
#include "ridgeline/report/analysis/result_set.hpp"

namespace ridgeline {

/// The portable code beside its baselines on one platform, at the largest size that has any.
struct Headline {
  const Series* series;
  const Entry* portable;
  std::optional<Ratio> plain{};  ///< `naive` over `native-naive`.
  std::optional<Ratio> native{};
  std::optional<Ratio> vendor{};  ///< Left out if the vendor was handicapped.
  std::vector<Caveat> caveats{};
};

std::vector<Headline> headlines(const ResultSet& result_set);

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
