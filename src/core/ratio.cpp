#include "ridgeline/core/ratio.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "ridgeline/core/statistics.hpp"
#include "ridgeline/core/units.hpp"

namespace ridgeline {
namespace {

using Values = std::vector<double>;

/// Half of the 95% interval of the mean of at least two values, by Student's t.
double half_width(const Values& values) {
  constexpr std::array student{12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26};
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return student.at(std::min(values.size() - 2, student.size() - 1)) *
         std::sqrt(squares / (count - 1) / count);
}

Ratio around(double logarithm, double half, bool paired) {
  // A stalled sample can widen it past any number that a file could hold.
  half = std::min(half, std::log(1e6));
  return {{std::exp(logarithm), std::exp(logarithm - half), std::exp(logarithm + half)}, paired};
}

constexpr double disturbance = 1.25;  // of a sample, over the quickest tenth of its row's

constexpr double quick_share = 0.1;

double quick_time(const std::vector<Turn>& turns, double share = quick_share) {
  Values seconds;
  for (const Turn& turn : turns) seconds.push_back(turn.seconds);
  return quantile(seconds, share);
}

/// Half of the 95% interval of that time's logarithm, from the order statistics around it.
double percentile_error(const std::vector<Turn>& turns) {
  const double reach =
      1.96 * std::sqrt(quick_share * (1 - quick_share) / static_cast<double>(turns.size()));
  return std::log(quick_time(turns, quick_share + reach) /
                  quick_time(turns, std::max(0.0, quick_share - reach))) /
         2;
}

/// The logarithms of `sparse` over `dense`, each sample of the first with the nearest of the
/// second. Other work does not slow two codes alike, so with `quiet_only` the pairs that it hit are
/// left out, as long as six remain.
Values pair_up(const std::vector<Turn>& sparse, const std::vector<Turn>& dense, bool quiet_only) {
  const double quick_sparse = quick_time(sparse);
  const double quick_dense = quick_time(dense);
  Values logarithms, delays;
  for (const Turn& turn : sparse) {
    const auto nearer = [&](const Turn& a, const Turn& b) {
      return std::abs(a.round - turn.round) < std::abs(b.round - turn.round);
    };
    const double partner = std::min_element(dense.begin(), dense.end(), nearer)->seconds;
    logarithms.push_back(std::log(turn.seconds / partner));
    delays.push_back(std::max(turn.seconds / quick_sparse, partner / quick_dense));
  }
  if (!quiet_only || delays.size() <= 6) return logarithms;
  Values sorted = delays;
  std::sort(sorted.begin(), sorted.end());
  Values quiet;
  for (std::size_t pair = 0; pair < delays.size(); ++pair) {
    if (delays[pair] <= std::max(disturbance, sorted[5])) quiet.push_back(logarithms[pair]);
  }
  return quiet;
}

}  // namespace

std::string Ratio::text() const {
  if (is_too_wide()) return number_text(value) + "?";
  return fmt::format("{} ±{:.0f}%", number_text(value), std::ceil(100 * margin() - 1e-6));
}

Ratio Ratio::times(double factor) const {
  return {{value * factor, low * factor, high * factor}, paired};
}

// For normal samples, the standard error of a median is 1.86 times half the interquartile range,
// over the root of their number.
double sampling_error(const Timing& a, const Timing& b) {
  constexpr double unknown_noise = 0.5;
  double variance = 0;
  for (const Timing* timing : {&a, &b}) {
    if (timing->samples.size() < 3) return unknown_noise;
    const double noise = summarise(timing->samples, 1).noise.value();
    variance += std::pow(1.86 * noise, 2) / static_cast<double>(timing->samples.size());
  }
  return 2 * std::sqrt(variance);
}

bool were_disturbed(const std::vector<Turn>& turns) {
  if (turns.empty()) return false;
  const double limit = disturbance * quick_time(turns);
  const auto late = std::count_if(turns.begin(), turns.end(),
                                  [&](const Turn& turn) { return turn.seconds > limit; });
  return 20 * static_cast<std::size_t>(late) > turns.size();
}

// Neighbouring pairs meet the same machine, and so are not independent: the interval goes by the
// medians of a few long stretches of them. No sample of one process can show what its placement in
// memory does, so that is allowed for.
std::optional<Ratio> paired_ratio(const std::vector<Turn>& own, const std::vector<Turn>& other,
                                  BackendKind kind) {
  if (std::min(own.size(), other.size()) < 2) return std::nullopt;
  const bool inverted = own.size() < other.size();
  const Values pairs = inverted ? pair_up(own, other, kind != BackendKind::gpu)
                                : pair_up(other, own, kind != BackendKind::gpu);
  const std::size_t stretches = std::min<std::size_t>(pairs.size(), 6);
  const auto start = [&](std::size_t stretch) {
    return pairs.begin() + static_cast<std::ptrdiff_t>(stretch * pairs.size() / stretches);
  };
  Values medians;
  for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
    medians.push_back(quantile({start(stretch), start(stretch + 1)}, 0.5));
  }
  // Where a stretch's median is hardly one, theirs scatters more than their mean.
  const double few = pairs.size() < 3 * stretches ? 1.15 : 1;
  const double placement = kind == BackendKind::gpu ? 0.01 : 0.06;
  // Which pairs were left out depends on the quick times, which are estimates too.
  const double choice = pairs.size() < std::min(own.size(), other.size())
                            ? std::hypot(percentile_error(own), percentile_error(other))
                            : 0;
  return around((inverted ? -1 : 1) * quantile(pairs, 0.5),
                std::hypot(half_width(medians) * few, placement, choice), true);
}

Ratio unpaired_ratio(const Timing& own, const Timing& other, BackendKind kind) {
  return around(std::log(other.median / own.median),
                std::hypot(sampling_error(own, other), process_noise(kind)), false);
}

Ratio pooled(const Ratio& before, const Ratio& round) {
  std::vector<Estimate> rounds =
      before.rounds.empty() ? std::vector<Estimate>{before} : before.rounds;
  rounds.push_back(round);
  Values logarithms;
  double squares = 0;
  for (const Estimate& estimate : rounds) {
    logarithms.push_back(std::log(estimate.value));
    squares += std::pow(std::log1p(estimate.margin()), 2);
  }
  const double within = std::sqrt(squares) / static_cast<double>(rounds.size());
  Ratio all = around(quantile(logarithms, 0.5), std::max(within, half_width(logarithms)), true);
  all.rounds = rounds;
  return all;
}

}  // namespace ridgeline
