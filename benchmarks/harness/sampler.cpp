#include "ridgeline/benchmarks/harness/sampler.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iterator>
#include <utility>

#include "ridgeline/benchmarks/harness/round.hpp"
#include "ridgeline/core/statistics.hpp"

namespace ridgeline {
namespace {

constexpr double warm_up_seconds = 0.04;  // in which clocks rise
constexpr double shortest_sample = 1e-3;  // beside which a fence and a clock read are small
constexpr double long_run = 0.05;         // beside which cold caches and sleeping threads are
constexpr double very_long_run = 0.1;     // which needs no warm-up
constexpr int most_samples = 100;

/// The fastest row of each role makes the ratios that get quoted, and those need more samples.
bool is_leader(const Runner& runner, const std::vector<Runner*>& all) {
  return all.size() > 1 && std::none_of(all.begin(), all.end(), [&](const Runner* other) {
           return other->role == runner.role && other->estimate < runner.estimate;
         });
}

}  // namespace

double steady_seconds() {
  using Steady = std::chrono::steady_clock;
  static const Steady::time_point origin = Steady::now();
  return std::chrono::duration<double>(Steady::now() - origin).count();
}

Timing Runner::summary() const {
  std::vector<double> samples;
  samples.reserve(turns.size());
  for (const Turn& turn : turns) samples.push_back(turn.seconds);
  Timing all = samples.empty() ? summarise({estimate}, 1) : summarise(samples, runs_per_sample);
  all.pace = pace;
  return all;
}

double Sampler::time_runs(const std::function<void()>& run, std::int64_t count) const {
  device_.fence();
  const double start = clock_();
  for (std::int64_t done = 0; done < count; ++done) run();
  device_.fence();
  return std::max(clock_() - start, 1e-9) / static_cast<double>(count);
}

double Sampler::time_sample(const Runner& runner, std::int64_t count) const {
  if (runner.before_each_run) runner.before_each_run();
  if (settings_.cold) device_.evict_caches();
  device_.begin_range(runner.range);
  const double seconds = time_runs(runner.run, count);
  device_.end_range();
  return seconds;
}

double Sampler::trial(const std::function<void()>& run) const {
  const double least = std::min(time_runs(run, 1), time_runs(run, 1));
  return least > 0.01 ? least : std::min({least, time_runs(run, 1), time_runs(run, 1)});
}

double Sampler::launch_seconds() const {
  constexpr int launches = 20;
  return trial([&] {
           for (int launch = 0; launch < launches; ++launch) device_.launch_nothing();
         }) /
         launches;
}

// Whatever lies between two turns, such as a reset, may have woken OpenMP's threads.
void Sampler::hand_over_to(Runner& runner) {
  if (runner.own_threads || on_own_threads_) runner.disturbed |= !device_.await_idle_threads();
  on_own_threads_ = runner.own_threads;
}

void Sampler::take_pace(Runner& runner) {
  if (std::exchange(on_own_threads_, false)) runner.disturbed |= !device_.await_idle_threads();
  if (!device_.run_pace_loop()) return;
  const auto loop = [&] { device_.run_pace_loop(); };
  runner.pace.push_back(std::ceil(1e9 * std::min(time_runs(loop, 1), time_runs(loop, 1))) / 1e9);
}

bool Sampler::start(Runner& runner) {
  const bool once = settings_.pass == Pass::once;
  if (!once) runner.timing(true);  // a debugger or a profiler may take as long as it likes
  runner.reset();
  hand_over_to(runner);
  const double before = clock_();
  runner.estimate = time_sample(runner, 1);
  runner.spent = runner.cost = clock_() - before;
  runner.timing(false);
  return !once && 3 * runner.estimate <= settings_.time_limit;
}

// The first run also pays for loading code and touching pages, which only a very long one can hide.
void Sampler::warm_up(Runner& runner, double seconds) {
  runner.timing(true);
  hand_over_to(runner);
  if (runner.estimate >= very_long_run && !runner.loads_code)
    runner.turns.push_back({0, runner.estimate});
  bool is_loading = runner.loads_code && 4 * runner.estimate < settings_.time_limit;
  const double until = std::min(runner.spent + seconds, settings_.time_limit / 4);
  while (std::exchange(is_loading, false) ||
         (runner.estimate < very_long_run && runner.spent < until)) {
    const double before = clock_();
    runner.estimate = time_sample(runner, 1);
    runner.cost = clock_() - before;
    runner.spent += std::max(runner.cost, runner.estimate);
  }
  latest_ = &runner;
}

int Sampler::plan_samples(Runner& runner, const std::vector<Runner*>& all) const {
  const bool alone = all.size() == 1;
  const bool singly = is_singly(runner);
  const double runs = singly ? 1 : std::ceil(shortest_sample / std::max(runner.estimate, 1e-7));
  const double settling = !alone && !settings_.cold && runner.estimate < long_run ? 2 : 1;
  const double cost = std::max(runner.cost, runner.estimate) * runs * settling;
  const bool leads = is_leader(runner, all);
  const double fewest = leads ? std::clamp(std::floor(2 / cost), 3.0, 12.0)
                              : std::clamp(std::floor(0.4 / cost), 3.0, 5.0);
  const double wanted = std::clamp<double>(std::ceil((leads ? 2 : 1) * settings_.min_time / cost),
                                           fewest, most_samples) -
                        static_cast<double>(runner.turns.size());
  const double affordable = std::floor((settings_.time_limit - runner.spent) / cost);
  const double count = std::max(1.0, std::min(wanted, affordable));
  // Long samples of many runs, where more time is asked for than the most samples would fill.
  const double stretch =
      singly ? 1
             : std::max(1.0, std::floor(std::min(settings_.min_time / cost, affordable) / count));
  runner.runs_per_sample = static_cast<std::int64_t>(runs * stretch);
  return static_cast<int>(count);
}

double Sampler::take_turn(Runner& runner, bool is_last, bool alone) {
  if (!alone) runner.timing(true);
  take_pace(runner);
  // A long run is both the last sample and the checked one; a short one can afford to be both
  // apart.
  const bool sample_is_checked =
      is_last && runner.runs_per_sample == 1 && runner.estimate >= long_run;
  if (sample_is_checked) runner.reset();
  hand_over_to(runner);
  // A warm sample follows runs of the same code, which fill the caches and wake its threads.
  const bool follows_itself = std::exchange(latest_, &runner) == &runner && !runner.own_threads;
  if (!follows_itself && !settings_.cold && runner.estimate < long_run) {
    time_sample(runner, runner.runs_per_sample);
  }
  const double seconds = time_sample(runner, runner.runs_per_sample);
  if (!is_last) return seconds;
  if (!sample_is_checked) {
    runner.reset();
    time_sample(runner, 1);
  }
  take_pace(runner);
  runner.timing(false);
  runner.check();
  return seconds;
}

void Sampler::take_round(const std::vector<Runner*>& due, int number, bool is_last, bool alone) {
  std::vector<std::function<double()>> turns;
  turns.reserve(due.size());
  for (Runner* runner : due)
    turns.emplace_back([&, runner] { return take_turn(*runner, is_last, alone); });
  const std::vector<double> seconds = run_round(turns);
  for (std::size_t index = 0; index < due.size(); ++index)
    due[index]->turns.push_back({number, seconds[index]});
}

void Sampler::take_turns(const std::vector<Runner*>& runners) {
  const bool alone = runners.size() == 1;
  std::vector<int> counts;
  int rounds = 0;
  for (Runner* runner : runners) {
    warm_up(*runner, warm_up_seconds / static_cast<double>(runners.size()));
  }
  for (Runner* runner : runners)
    rounds = std::max(rounds, counts.emplace_back(plan_samples(*runner, runners)));
  int number = 0;
  for (int round = 1; round < rounds; ++round) {
    std::vector<Runner*> due;
    for (std::size_t index = 0; index < runners.size(); ++index) {
      // A slow runner's few turns are spread evenly, and all end in the last round.
      if (round * counts[index] / rounds > (round - 1) * counts[index] / rounds)
        due.push_back(runners[index]);
    }
    take_round(due, ++number, false, alone);
  }

  // Beside other work, the leaders go on for a while, in the hope of quiet moments.
  std::vector<Runner*> leaders;
  std::copy_if(runners.begin(), runners.end(), std::back_inserter(leaders),
               [&](const Runner* runner) {
                 return is_leader(*runner, runners) && runner->estimate < long_run / 2;
               });
  if (leaders.size() > 1 && std::any_of(leaders.begin(), leaders.end(), [](const Runner* one) {
        return were_disturbed(one->turns);
      })) {
    const double until = clock_() + std::min(10 * settings_.min_time, settings_.time_limit / 4);
    while (clock_() < until && number < 3 * most_samples)
      take_round(leaders, ++number, false, alone);
  }
  take_round(runners, ++number, true, alone);
  latest_ = nullptr;
}

}  // namespace ridgeline
