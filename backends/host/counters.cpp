#include "ridgeline/backends/host/counters.hpp"

#include <unistd.h>
#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#endif

#include <array>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <list>

#include "ridgeline/backends/host/facts.hpp"

namespace ridgeline {

std::optional<double> scale_for_multiplexing(std::uint64_t count, std::uint64_t enabled,
                                             std::uint64_t running) {
  if (enabled == 0) return 0;  // the thread slept throughout
  if (running == 0) return std::nullopt;
  return static_cast<double>(count) * static_cast<double>(enabled) / static_cast<double>(running);
}

CacheFigures cache_figures(const PerfCounts& counts, int line_bytes, std::int64_t runs) {
  const auto each = [&](std::size_t event, double factor) -> std::optional<double> {
    if (!counts.totals.at(event)) return std::nullopt;
    return *counts.totals[event] * factor / static_cast<double>(runs);
  };
  // Some hypervisors let the events open, and then count nothing.
  if (!(each(0, 1) > 0.0) || !each(1, 1)) {
    return unavailable_figures(
        counts.fault == EACCES || counts.fault == EPERM
            ? "CPU counters are denied; allow them with `sysctl kernel.perf_event_paranoid=2`, or "
              "in a container with CAP_PERFMON"
        : counts.fault == EMFILE
            ? "too few file descriptors for the CPU counters; raise `ulimit -n`"
            : "this CPU shows no cache counters, as in many virtual machines");
  }
  CacheFigures figures;
  figures.source = CacheSource::measured;
  figures.l1_accesses = each(0, 1);
  figures.l1_hit_rate = hit_rate(each(1, 1), each(0, 1));
  figures.l2_bytes = each(1, line_bytes);
  figures.ll_hit_rate = hit_rate(each(3, 1), each(2, 1));
  figures.ll_bytes = each(2, line_bytes);
  figures.dram_bytes = each(3, line_bytes);
  if (!(each(2, 1) > 0.0) || !each(3, 1)) {
    figures.ll_hit_rate = figures.ll_bytes = figures.dram_bytes = std::nullopt;
    figures.reason = "this CPU counts no loads at its last cache level, as with AMD's Zen";
  }
  return figures;
}

#ifdef __linux__
namespace {

class Counter {
 public:
  Counter(const PerfEvent& event, int thread) {
    perf_event_attr settings{};
    settings.size = sizeof settings;
    settings.type = event.type;
    settings.config = event.config;
    settings.disabled = 1;
    settings.exclude_kernel = 1;  // which is all that an ordinary user may count
    settings.exclude_hv = 1;
    settings.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    file_ = static_cast<int>(
        syscall(SYS_perf_event_open, &settings, thread, -1, -1, PERF_FLAG_FD_CLOEXEC));
  }
  ~Counter() {
    if (is_open()) close(file_);
  }
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;

  bool is_open() const { return file_ >= 0; }
  void enable(bool on) const {
    ioctl(file_, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
  }
  std::optional<double> total() const {
    std::array<std::uint64_t, 3> values{};
    if (read(file_, values.data(), sizeof values) != sizeof values) return std::nullopt;
    return scale_for_multiplexing(values[0], values[1], values[2]);
  }

 private:
  int file_;
};

PerfEvent loads(std::uint64_t cache, std::uint64_t result) {
  return {PERF_TYPE_HW_CACHE, cache | PERF_COUNT_HW_CACHE_OP_READ << 8U | result << 16U};
}

}  // namespace

PerfCounts count_events(const std::vector<PerfEvent>& events, const std::function<void()>& prepare,
                        const std::function<void()>& run) {
  PerfCounts counts{std::vector<std::optional<double>>(events.size())};
  std::vector<std::list<Counter>> counters(events.size());
  bool any = false;
  for (std::size_t event = 0; event < events.size(); ++event) {
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
      if (counters[event]
              .emplace_back(events[event], std::stoi(thread.path().filename()))
              .is_open())
        continue;
      counts.fault = errno;
      counters[event].clear();  // a sum that lacks a thread would mislead
      break;
    }
    any = any || !counters[event].empty();
  }
  if (!any) return counts;

  const auto enable_all = [&](bool on) {
    for (const auto& threads : counters) {
      for (const Counter& counter : threads) counter.enable(on);
    }
  };
  prepare();
  enable_all(true);
  run();
  enable_all(false);
  for (std::size_t event = 0; event < events.size(); ++event) {
    std::optional<double>& sum = counts.totals[event];
    if (!counters[event].empty()) sum = 0;
    for (const Counter& counter : counters[event]) {
      const std::optional<double> part = counter.total();
      sum = sum && part ? std::optional(*sum + *part) : std::nullopt;
    }
  }
  return counts;
}

CacheFigures count_cpu_caches(const std::function<void()>& prepare,
                              const std::function<void()>& run, double seconds, int line_bytes) {
  std::string efficient_cores;
  std::ifstream("/sys/bus/event_source/devices/cpu_atom/cpus") >> efficient_cores;
  if (!efficient_cores.empty() && may_run_on(efficient_cores)) {
    return unavailable_figures(
        "this CPU has two kinds of core, and counts on only one; keep off CPUs " + efficient_cores +
        " with taskset");
  }
  const std::vector<PerfEvent> events{
      loads(PERF_COUNT_HW_CACHE_L1D, PERF_COUNT_HW_CACHE_RESULT_ACCESS),
      loads(PERF_COUNT_HW_CACHE_L1D, PERF_COUNT_HW_CACHE_RESULT_MISS),
      loads(PERF_COUNT_HW_CACHE_LL, PERF_COUNT_HW_CACHE_RESULT_ACCESS),
      loads(PERF_COUNT_HW_CACHE_LL, PERF_COUNT_HW_CACHE_RESULT_MISS)};
  std::int64_t runs = 0;
  const PerfCounts counts = count_events(events, prepare, [&] {
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    for (; runs == 0 || std::chrono::steady_clock::now() < end; ++runs) run();
  });
  return cache_figures(counts, line_bytes, runs);
}
#else
CacheFigures count_cpu_caches(const std::function<void()>& /*prepare*/,
                              const std::function<void()>& /*run*/, double /*seconds*/,
                              int /*line_bytes*/) {
  return unavailable_figures("CPU counters are read on Linux only");
}
#endif

}  // namespace ridgeline
