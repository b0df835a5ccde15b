#include "ridgeline/core/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ridgeline {

double quantile(std::vector<double> values, double fraction) {
  std::sort(values.begin(), values.end());
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto low = static_cast<std::size_t>(position);
  const std::size_t high = std::min(low + 1, values.size() - 1);
  return values.at(low) + (position - static_cast<double>(low)) * (values[high] - values[low]);
}

Timing summarise(const std::vector<double>& samples, std::int64_t runs_per_sample) {
  Timing timing{quantile(samples, 0.5), quantile(samples, 0), samples, {}, runs_per_sample};
  if (samples.size() >= 3) {
    timing.noise = (quantile(samples, 0.75) - quantile(samples, 0.25)) / 2 / timing.median;
  }
  return timing;
}

std::optional<Warning> noise_warning(const Timing& timing) {
  constexpr double noisy = 0.05;
  if (!timing.noise) {
    return Warning(Warning::Kind::few_samples,
                   fmt::format("only {} sample{}, too few to know the noise", timing.samples.size(),
                               timing.samples.size() == 1 ? "" : "s"));
  }
  if (*timing.noise <= noisy) return std::nullopt;
  return Warning(Warning::Kind::noisy,
                 fmt::format("noisy: the samples spread by {:.0f}%", 100 * *timing.noise));
}

void add_round(Record& row, const Record& round) {
  if (row.is_bad()) return;
  const Record& late = row.timed_out ? row : round;
  if (late.timed_out && (row.status == Status::ok || round.status == Status::ok)) {
    Record erratic = late;
    erratic.status = Status::failed;
    erratic.reason = "in some rounds only, " + late.reason.value_or("it took too long");
    row = erratic;
    return;
  }
  if (round.status == Status::skipped) return;
  if (round.is_bad() || row.status == Status::skipped) {
    row = round;
    return;
  }
  const Timing& before = row.seconds.value();
  Timing all{};
  for (const Timing* part : {&before, &round.seconds.value()}) {
    all.samples.insert(all.samples.end(), part->samples.begin(), part->samples.end());
    all.pace.insert(all.pace.end(), part->pace.begin(), part->pace.end());
    all.rounds.insert(all.rounds.end(), part->rounds.begin(), part->rounds.end());
    if (part->rounds.empty()) all.rounds.push_back(static_cast<std::int64_t>(part->samples.size()));
  }
  Timing pooled = summarise(all.samples, before.runs_per_sample);
  pooled.pace = all.pace;
  pooled.rounds = all.rounds;

  row.drop_warnings(Warning::Kind::noisy);
  row.drop_warnings(Warning::Kind::few_samples);
  if (const auto warning = noise_warning(pooled)) row.warnings.push_back(*warning);
  for (auto& [rival, ratio] : row.ratios) {
    const auto again = round.ratios.find(rival);
    if (ratio.paired && again != round.ratios.end() && again->second.paired)
      ratio = ridgeline::pooled(ratio, again->second);
  }
  row.error = std::max(row.error, round.error);
  row.accept(pooled);
}

}  // namespace ridgeline
