#include "ridgeline/core/statistics.hpp"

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

}  // namespace ridgeline
