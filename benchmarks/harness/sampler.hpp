// The only code that times anything.
#pragma once

#include <functional>

#include "ridgeline/backends/common/device.hpp"
#include "ridgeline/core/protocol.hpp"

namespace ridgeline {

/// Wall time in seconds, from any origin.
using Clock = std::function<double()>;
double steady_seconds();

/// A row as the sampler sees it.
struct Runner {
  std::string range;  ///< What outside profilers call its launches.
  std::function<void()> run;
  std::function<void()> reset;
  /// If set, samples are single runs, each after an untimed call of this.
  std::function<void()> before_each_run{};
  /// Told when the runs that the wall limit applies to start and stop.
  std::function<void(bool)> timing = [](bool /*started*/) {};
  /// Called when the output is that of exactly one run since reset().
  std::function<void()> check = [] {};
  bool own_threads = false;  ///< Whether it runs on a library's threads, and not on OpenMP's.
  bool loads_code = false;   ///< Whether its first run may be mostly that, however long it is.
  Role role = Role::portable;

  // What the sampler finds.
  double estimate = 0;  ///< Of one run.
  double cost = 0;      ///< The same, with what is not timed.
  double spent = 0;
  std::int64_t runs_per_sample = 1;
  std::vector<Turn> turns{};
  std::vector<double> pace{};
  bool disturbed = false;  ///< Another library's threads never came to rest.

  /// Of its turns, or else of its estimate.
  Timing summary() const;
};

class Sampler {
 public:
  Sampler(Device& device, Settings settings, Clock clock = steady_seconds)
      : device_(device), settings_(std::move(settings)), clock_(std::move(clock)) {}

  /// Times one run after a reset. Returns whether there is time, and reason, for more.
  bool start(Runner& runner);

  /// Warms the runners up, and takes their samples in rounds: in each, every one that is due has a
  /// turn, in a random order. Each is checked after its last.
  void take_turns(const std::vector<Runner*>& runners);

  /// The least of a few runs, for choosing among alternatives.
  double trial(const std::function<void()>& run) const;

  /// The time of a launch that does nothing, one of several in a row.
  double launch_seconds() const;

 private:
  bool is_singly(const Runner& runner) const { return settings_.cold || runner.before_each_run; }
  double time_runs(const std::function<void()>& run, std::int64_t count) const;
  double time_sample(const Runner& runner, std::int64_t count) const;
  void hand_over_to(Runner& runner);
  void take_pace(Runner& runner);
  void warm_up(Runner& runner, double seconds);
  int plan_samples(Runner& runner, const std::vector<Runner*>& all) const;
  double take_turn(Runner& runner, bool is_last, bool alone);
  void take_round(const std::vector<Runner*>& due, int number, bool is_last, bool alone);

  Device& device_;
  Settings settings_;
  Clock clock_;
  const Runner* latest_ = nullptr;
  bool on_own_threads_ = false;
};

}  // namespace ridgeline
