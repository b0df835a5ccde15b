#include "ridgeline/benchmarks/harness/measure.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace ridgeline {
namespace {

constexpr double noisy = 0.05;

std::string fastest_shape(const Sampler& sampler, Workload& workload, const Variant& variant) {
  std::string best;
  double least = std::numeric_limits<double>::infinity();
  workload.reset();
  for (const std::string& shape : variant.shapes) {
    const double seconds = sampler.trial(variant.prepare(workload, shape).run);
    if (seconds < least) {
      least = seconds;
      best = shape;
    }
  }
  return best;
}

void note_mapping(const Mapping& mapping, Record& row) {
  if (!mapping.shape.empty()) row.shape = mapping.shape;
  if (!mapping.primitives.empty()) row.primitives = mapping.primitives;
  if (mapping.slices > 1) row.details["slices"] = std::to_string(mapping.slices);
  const std::int64_t steps = row.size.steps();
  const std::int64_t passes = (steps + mapping.fused_steps - 1) / mapping.fused_steps;
  row.effective_bandwidth = passes < steps;
  row.least_bytes = row.effective_bandwidth ? row.bytes / steps * passes : row.bytes;
}

void note_doubts(const Timing& timing, Record& row) {
  if (!timing.noise) {
    row.warnings.push_back(fmt::format("only {} sample{}, too few to know the noise",
                                       timing.samples.size(), timing.samples.size() == 1 ? "" : "s"));
  } else if (*timing.noise > noisy) {
    row.warnings.push_back(fmt::format("noisy: the samples spread by {:.0f}%", 100 * *timing.noise));
  }
}

}  // namespace

void measure(const Bench& bench, Workload& workload, const Variant& variant, Record& row) {
  const Sampler sampler(bench.device, bench.settings, bench.clock);
  if (variant.fastest_shape && !row.shape) row.shape = fastest_shape(sampler, workload, variant);
  const Prepared prepared = variant.prepare(workload, row.shape.value_or(""));
  row.cold = bench.settings.cold;
  row.details = prepared.details;
  row.warnings = prepared.warnings;
  row.affinity = bench.device.affinity();

  Mapping mapping;
  bench.timing(true);
  const Timing timing = sampler.sample([&] { mapping = prepared.run(); }, [&] { workload.reset(); });
  bench.timing(false);
  note_mapping(mapping, row);

  const Check check = workload.check();
  row.tolerance = check.tolerance;
  if (std::isfinite(check.error)) row.error = check.error;
  if (!(check.error <= check.tolerance)) {
    row.status = Status::wrong;
    row.reason = row.error ? fmt::format("error {:.2e} is above the tolerance {:.2e}", check.error,
                                         check.tolerance)
                           : "the output holds NaN or infinity, or was not all written";
    return;
  }
  row.accept(timing);
  note_doubts(timing, row);
}

}  // namespace ridgeline
