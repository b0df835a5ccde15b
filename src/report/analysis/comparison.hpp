// Two runs, row by row. docs/reports.md states the rule, and how well it does.
#pragma once

#include <string>
#include <vector>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/record.hpp"

namespace ridgeline {

enum class Verdict { slower, faster, same, inconclusive, broken, not_comparable, missing, added };

const char* to_text(Verdict verdict);

struct Change {
  std::string name;
  const Record *before, *after;  ///< Either may be null.
  Verdict verdict;
  /// For rows timed on both sides: the medians, or of many rounds the lower quartiles.
  double old_seconds = 0, new_seconds = 0;
  double allowance = 0;  ///< The fraction of a change in that direction that noise might explain.

  bool is_timed() const { return old_seconds > 0; }
};

struct Comparison {
  double threshold;  ///< A fraction.
  std::vector<Change> changes;
  std::vector<std::string> differences;  ///< Between the two machines and builds.
  std::vector<std::string> faults{};     ///< Why the runs cannot be trusted.

  /// A fault, or a row that has become wrong, outranks a slowdown. Runs with no row in common are
  /// refused, and those with none timed on both sides fail. `strict` fails any row that was lost.
  ExitStatus status(bool strict = false) const;
};

/// The result points into both arguments.
Comparison compare(const Results& before, const Results& after, double threshold);

std::string render_comparison(const Comparison& comparison);
std::string comparison_markdown(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison, ExitStatus status);

}  // namespace ridgeline
