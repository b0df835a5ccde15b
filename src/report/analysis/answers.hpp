// The questions that a report leads with. docs/reports.md states the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ridgeline/report/analysis/survey.hpp"

namespace ridgeline {

/// The portable code beside its baselines, at the largest size that has any.
struct Nearness {
  const Ladder* ladder;
  const Entry* portable;
};

std::vector<Nearness> nearness(const Survey& survey);

/// The portable code on a GPU against the same on a CPU.
struct SpeedUp {
  const Ladder *gpu, *cpu;
  /// At the largest size that both ran, or else each at its own largest.
  const Record *gpu_row, *cpu_row;
  std::size_t sizes_compared = 0;
  /// The least of those from which the GPU wins at every one, and the size before it.
  std::optional<Problem> from{}, loses_at{};

  double ratio() const { return gpu_row->speed() / cpu_row->speed(); }
  std::string crossover_text() const;
};

std::vector<SpeedUp> speed_ups(const Survey& survey);

/// Pennycook's score of one portable variant, over the platforms that ran its kernel.
struct Portability {
  std::string kernel, precision, variant;
  /// Its speed over the best variant's on each platform; empty where it has no correct row.
  std::vector<std::pair<const Ladder*, std::optional<double>>> efficiencies;

  double score() const;
};

std::vector<Portability> portability(const Survey& survey);

}  // namespace ridgeline
