// The only code that times anything, and the only user of Google Benchmark.
#pragma once

#include <functional>

#include "ridgeline/backends/common/device.hpp"
#include "ridgeline/core/protocol.hpp"

namespace ridgeline {

/// Wall time in seconds, from any origin.
using Clock = std::function<double()>;
double steady_seconds();

class Sampler {
 public:
  Sampler(Device& device, const Settings& settings, Clock clock = steady_seconds)
      : device_(device), settings_(settings), clock_(std::move(clock)) {}

  /// Warms up and samples `run`. `reset` is called before the runs that make the samples, so what
  /// is left in the output afterwards is the work of timed code. The pace is taken between
  /// samples, or with `own_threads` only around them all: ours would be in a library's way.
  Timing sample(const std::function<void()>& run, const std::function<void()>& reset,
                bool own_threads = false) const;

  /// From now on, samples are single runs, each after an untimed call of `prepare`.
  void prepare_each_run(std::function<void()> prepare) { prepare_ = std::move(prepare); }

  /// The least of a few runs, for choosing among alternatives.
  double trial(const std::function<void()>& run) const;

  /// The time of a launch that does nothing, one of several in a row.
  double launch_seconds() const;

 private:
  double time_runs(const std::function<void()>& run, std::int64_t count) const;

  Device& device_;
  Settings settings_;
  Clock clock_;
  std::function<void()> prepare_;
};

}  // namespace ridgeline
