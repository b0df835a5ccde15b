#include "ridgeline/benchmarks/harness/sampler.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <stdexcept>

#include "ridgeline/core/statistics.hpp"

namespace ridgeline {
namespace {

constexpr double warm_up_seconds = 0.04;  // clocks rise, and other libraries' threads go to sleep
constexpr double shortest_sample = 1e-3;  // beside which a fence and a clock read are small
constexpr double patience_seconds = 3;    // rows too slow for five samples in this time get three
constexpr int most_samples = 100;

class SampleCollector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) samples.push_back(run.real_accumulated_time);
    }
  }
  std::vector<double> samples;
};

/// `count` repetitions of one iteration each, whose time is what `take` returns.
std::vector<double> repeat(int count, const std::function<double()>& take) {
  std::exception_ptr fault;
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        state.SetIterationTime(fault ? 1 : take());
      } catch (...) {
        fault = std::current_exception();
      }
    }
  };
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("row", body)
      ->Iterations(1)
      ->Repetitions(count)
      ->UseManualTime()
      ->ReportAggregatesOnly(false)
      ->DisplayAggregatesOnly(false);
  SampleCollector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, "row");
  if (fault) std::rethrow_exception(fault);
  if (collector.samples.empty()) {
    throw std::runtime_error("Google Benchmark ran nothing; unset the BENCHMARK_* variables");
  }
  return collector.samples;
}

}  // namespace

double steady_seconds() {
  using Steady = std::chrono::steady_clock;
  static const Steady::time_point origin = Steady::now();
  return std::chrono::duration<double>(Steady::now() - origin).count();
}

double Sampler::time_runs(const std::function<void()>& run, std::int64_t count) const {
  device_.fence();
  const double start = clock_();
  for (std::int64_t done = 0; done < count; ++done) run();
  device_.fence();
  return std::max(clock_() - start, 1e-9) / static_cast<double>(count);
}

double Sampler::trial(const std::function<void()>& run) const {
  return std::min({time_runs(run, 1), time_runs(run, 1), time_runs(run, 1), time_runs(run, 1)});
}

double Sampler::launch_seconds() const {
  constexpr int launches = 20;
  return trial([&] {
           for (int launch = 0; launch < launches; ++launch) device_.launch_nothing();
         }) /
         launches;
}

Timing Sampler::sample(const std::function<void()>& run, const std::function<void()>& reset,
                       bool own_threads) const {
  const bool singly = settings_.cold || prepare_;
  const auto take = [&](std::int64_t runs) {
    if (prepare_) prepare_();
    if (settings_.cold) device_.evict_caches();
    return time_runs(run, runs);
  };
  std::vector<double> pace;
  const bool paced = settings_.pass == Pass::time && device_.run_pace_loop();
  const auto take_pace = [&] {
    if (!paced) return;
    const auto loop = [&] { device_.run_pace_loop(); };
    pace.push_back(std::ceil(1e9 * std::min(time_runs(loop, 1), time_runs(loop, 1))) / 1e9);
  };
  reset();
  if (own_threads) take_pace();
  const double start = clock_();
  const auto elapsed = [&] { return clock_() - start; };
  double estimate = take(1);
  if (settings_.pass == Pass::once || 3 * estimate > settings_.time_limit)
    return summarise({estimate}, 1);

  // The first run also pays for loading code and touching pages, and so says little about the rest.
  double cost = elapsed();
  const double warm_until = std::min(cost + warm_up_seconds, settings_.time_limit / 4);
  while (estimate < 0.2 && elapsed() < warm_until) {
    const double before = elapsed();
    estimate = take(1);
    cost = elapsed() - before;
  }

  const auto runs =
      static_cast<std::int64_t>(singly ? 1 : std::ceil(shortest_sample / std::max(estimate, 1e-7)));
  cost = std::max(cost, estimate) * static_cast<double>(runs);
  const double wanted = std::clamp<double>(std::ceil(settings_.min_time / cost),
                                           5 * cost > patience_seconds ? 3 : 5, most_samples);
  const double affordable = std::floor((settings_.time_limit - elapsed()) / cost);
  const auto count = static_cast<int>(std::max(1.0, std::min(wanted, affordable)));
  // Long samples of many runs, where more time is asked for than the most samples would fill.
  const auto stretch = static_cast<std::int64_t>(
      singly ? 1 : std::max(1.0, std::min(settings_.min_time / cost, affordable) / count));
  reset();
  const std::vector<double> samples = repeat(count, [&] {
    if (!own_threads) take_pace();
    return take(runs * stretch);
  });
  take_pace();
  Timing timing = summarise(samples, runs * stretch);
  timing.pace = pace;
  return timing;
}

}  // namespace ridgeline
