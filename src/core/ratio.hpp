// One speed over another, with its 95% interval. docs/method.md has the formulas.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/machine.hpp"

namespace ridgeline {

struct Timing;

/// The interval is as wide on either side, as a factor.
struct Estimate {
  double value = 1, low = 1, high = 1;

  double margin() const { return std::sqrt(high / low) - 1; }
};

struct Ratio : Estimate {
  bool paired = false;  ///< The two took their samples in turn, in one process.
  /// Where it pools several processes, what each of them found.
  std::vector<Estimate> rounds{};

  bool is_too_wide() const { return !(margin() <= 0.25); }
  /// "0.97 ±2%", or "0.97?" if it is too wide to mean anything.
  std::string text() const;
  /// The same for the work of `factor` times as much in the first row's time.
  Ratio times(double factor) const;
};

inline std::string ratio_text(const std::optional<Ratio>& ratio) {
  return ratio ? ratio->text() : "";
}

/// How far two processes of one program differ when their pace does not. A GPU is seldom shared.
inline double process_noise(BackendKind kind) {
  return kind == BackendKind::gpu ? 0.05 : 0.10;
}

/// Twice the standard error of the ratio of two medians.
double sampling_error(const Timing& a, const Timing& b);

/// A sample, and the round of turns in which it was taken.
struct Turn {
  int round;
  double seconds;
};

/// Whether other work seems to have held up more than a few of these samples.
bool were_disturbed(const std::vector<Turn>& turns);

/// How many times as often `own` runs as `other`. Empty if either has under two samples.
std::optional<Ratio> paired_ratio(const std::vector<Turn>& own, const std::vector<Turn>& other,
                                  BackendKind kind);

/// The same for rows that were timed apart. `kind` is that of the noisier back end.
Ratio unpaired_ratio(const Timing& own, const Timing& other, BackendKind kind);

/// Adds what another process found.
Ratio pooled(const Ratio& before, const Ratio& round);

}  // namespace ridgeline
