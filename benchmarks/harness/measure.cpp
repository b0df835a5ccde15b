#include "ridgeline/benchmarks/harness/measure.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

#include "ridgeline/benchmarks/harness/shuttle.hpp"
#include "ridgeline/benchmarks/harness/simulation.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/statistics.hpp"

namespace ridgeline {
namespace {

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

std::int64_t passes_of(const Mapping& mapping, const Record& row) {
  return (row.size.steps() + mapping.fused_steps - 1) / mapping.fused_steps;
}

void note_mapping(const Mapping& mapping, Record& row) {
  if (!mapping.shape.empty()) row.shape = mapping.shape;
  if (!mapping.primitives.empty()) row.primitives = mapping.primitives;
  row.units = mapping.units;
  if (mapping.slices > 1) row.details["slices"] = std::to_string(mapping.slices);
  const std::int64_t steps = row.size.steps();
  const std::int64_t passes = passes_of(mapping, row);
  row.effective_bandwidth = passes < steps;
  row.least_bytes = row.effective_bandwidth ? row.bytes / steps * passes : row.bytes;
}

/// Says which problem the figures were counted on.
CacheFigures labelled(CacheFigures figures, const Record& row) {
  figures.size = row.size;
  figures.least_bytes = row.least_bytes;
  figures.executed_flops = row.executed_flops;
  figures.threads = row.threads;
  return figures;
}

}  // namespace

void run_for_counters(const Bench& bench, Workload& workload, const Variant& variant, Record& row) {
  const Prepared prepared = variant.prepare(workload, row.shape.value_or(""));
  Mapping mapping;
  const auto run = [&] {
    mapping = prepared.run();
    bench.device.fence();
  };
  const auto prepare = [&] {
    run();
    if (bench.settings.cold) bench.device.evict_caches();
    bench.device.fence();
  };
  // Counters that take turns need some tens of milliseconds for each to have had its share.
  const CacheFigures figures = bench.device.count(prepare, run, bench.settings.cold ? 0 : 0.05);
  note_mapping(mapping, row);
  row.cache = figures.source == CacheSource::unavailable ? figures : labelled(figures, row);
}

void run_for_simulator(Workload& workload, const Variant& variant, Record& row) {
  const std::string shape = row.shape.value_or("");
  const Prepared prepared = variant.prepare(workload, shape);
  // A first call's own costs would show beside a small problem. A large one is too slow to run
  // twice.
  Mapping mapping = row.flops + row.bytes < 8'000'000 ? prepared.run() : Mapping{};
  simulate([&] { mapping = prepared.run(); });
  note_mapping(mapping, row);
  row.cache = labelled({}, row);
}

void measure(const Bench& bench, Workload& workload, const Variant& variant, Record& row) {
  Sampler sampler(bench.device, bench.settings, bench.clock);
  std::optional<Shuttle> shuttle;
  if (row.memory != Memory::resident) {
    shuttle.emplace(bench.device, bench.clock, workload, *bench.operands, row);
    if (is_managed(row.memory)) sampler.prepare_each_run([&] { shuttle->rewind(); });
  }
  if (variant.fastest_shape && !row.shape) row.shape = fastest_shape(sampler, workload, variant);
  const Prepared prepared = variant.prepare(workload, row.shape.value_or(""));
  row.cold = bench.settings.cold;
  row.details = prepared.details;
  for (const std::string& text : prepared.warnings) {
    add_once(row.warnings,
             {variant.role == Role::vendor ? Warning::Kind::handicap : Warning::Kind::other, text});
  }
  row.affinity = bench.device.affinity();

  Mapping mapping;
  bool in_range = false;  // which holds the row's own launches, and not the poisoning
  const bool once = bench.settings.pass == Pass::once;
  if (!once) bench.timing(true);  // a debugger or a profiler may take as long as it likes
  const std::function<void()> kernel = [&] { mapping = prepared.run(); };
  const auto reset = [&] {
    if (std::exchange(in_range, true)) bench.device.end_range();
    workload.reset();
    if (shuttle) shuttle->reset();
    bench.device.begin_range(row.kernel + "_" + row.variant);
  };
  const Timing timing = sampler.sample(shuttle ? [&] { shuttle->run(kernel); } : kernel, reset,
                                       variant.role == Role::vendor && row.threads > 1);
  bench.device.end_range();
  bench.timing(false);
  const auto transfers = shuttle ? std::optional(shuttle->finish()) : std::nullopt;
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
  row.transfers = transfers;
  if (const auto doubt = doubt_about(timing)) row.warnings.push_back(*doubt);
  if (!once && row.role != Role::ceiling && row.is_local()) {
    const std::int64_t launches = passes_of(mapping, row) + (mapping.slices > 1 ? 1 : 0);
    row.launching_seconds = static_cast<double>(launches) * sampler.launch_seconds();
  }
}

}  // namespace ridgeline
