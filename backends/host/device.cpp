// The CPU as a device. Serial is the same device in a process with one thread.
#include "ridgeline/backends/common/device.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>

#include "ridgeline/backends/common/runtime.hpp"
#include "ridgeline/backends/host/counters.hpp"
#include "ridgeline/backends/host/facts.hpp"

namespace ridgeline {
namespace {

/// The calling thread's CPUs, such as "0-3,8".
std::string own_cpus() {
  std::string text;
#ifdef __linux__
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return "?";
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &cpus)) continue;
    const int first = cpu;
    while (cpu + 1 < CPU_SETSIZE && CPU_ISSET(cpu + 1, &cpus)) ++cpu;
    text += (text.empty() ? "" : ",") + std::to_string(first);
    if (cpu > first) text += "-" + std::to_string(cpu);
  }
#endif
  return text;
}

/// Independent integer additions, and then multiply-adds that fill the floating-point units: a busy
/// sibling thread slows them as it slows a kernel. The empty assembly keeps them from being folded.
__attribute__((noinline, aligned(64))) void pace_loop() {
  std::uint64_t a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0;
#pragma GCC unroll 4
  for (std::uint64_t turn = 0; turn < 25'000; ++turn) {
    a += turn, b += turn, c += turn, d += turn, e += turn, f += turn, g += turn, h += turn;
    asm volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f), "+r"(g), "+r"(h));
  }
  using Pair = double __attribute__((vector_size(16)));
  Pair chains[12] = {};
  asm volatile("" : "+m"(chains));
  for (int turn = 0; turn < 25'000; ++turn) {
#pragma GCC unroll 12
    for (Pair& chain : chains) chain = chain * 0.75 + 1;
  }
  asm volatile("" : : "m"(chains));
}

/// How many threads of this process want a core, the caller among them.
int runnable_threads() {
  int count = 0;
  std::error_code absent;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", absent)) {
    std::string line;
    std::getline(std::ifstream(thread.path() / "stat"), line);
    const std::size_t name_end = line.rfind(") ");
    count += name_end != std::string::npos && line[name_end + 2] == 'R' ? 1 : 0;
  }
  return count;
}

class HostDevice final : public Device {
 public:
  explicit HostDevice(const Backend& backend)
      : name_(backend.name), cpu_(backend.processor.value()), runtime_(0) {}

  // Every host launch has finished by the time it returns.
  void fence() override {}

  void evict_caches() override {
    std::int64_t cached = 0;
    for (const CacheLevel& cache : cpu_.caches)
      cached += reachable_bytes(cache, omp_get_max_threads());
    const auto words = static_cast<std::size_t>(std::max<std::int64_t>(3 * cached, 64 << 20)) / 8;
    if (junk_.empty()) junk_.assign(words, 1);
    // Reading leaves clean lines, so the next run does not pay to write ours back.
    std::int64_t sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (std::size_t word = 0; word < words; word += 8) sum += junk_[word];
    sink_ = sum;
  }

  std::optional<std::string> affinity() const override {
    std::vector<std::string> places(static_cast<std::size_t>(omp_get_max_threads()));
#pragma omp parallel
    places[static_cast<std::size_t>(omp_get_thread_num())] = own_cpus();
    if (places.front().empty()) return std::nullopt;
    std::string text;
    for (const std::string& place : places) text += (text.empty() ? "" : " ") + place;
    return text;
  }

  bool run_pace_loop() override {
#pragma omp parallel
    pace_loop();
    return true;
  }

  bool await_idle_threads() override {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    while (threads_rest_ && runnable_threads() > 1) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      threads_rest_ = std::chrono::steady_clock::now() < deadline;
    }
    return threads_rest_;
  }

  void launch_nothing() override {
    Runtime::launch_nothing(name_);
  }

  std::optional<std::string> counter_fault() override {
    const CacheFigures trial = count([] {}, pace_loop, 0.01);
    return trial.source == CacheSource::unavailable ? trial.reason : std::nullopt;
  }

  CacheFigures count(const std::function<void()>& prepare, const std::function<void()>& run,
                     double seconds) override {
    return count_cpu_caches(prepare, run, seconds,
                            cpu_.caches.empty() ? 64 : cpu_.caches.front().line_bytes.value_or(64));
  }

 private:
  std::string name_;
  Processor cpu_;
  Runtime runtime_;
  bool threads_rest_ = true;
  std::vector<std::int64_t> junk_;
  volatile std::int64_t sink_ = 0;
};

}  // namespace

std::vector<Backend> describe_backends(int /*device*/) {
  std::vector<Backend> backends;
  const Processor cpu = describe_cpu();
  for (const auto& [name, kind] :
       {std::pair("serial", BackendKind::serial), std::pair("openmp", BackendKind::threaded)}) {
    Backend& backend = backends.emplace_back();
    backend.name = name;
    backend.kind = kind;
    backend.processor = cpu;
    if (!Runtime::has_backend(name)) backend.absence = "this Kokkos was built without it";
  }
  return backends;
}

int device_count() {
  return 1;
}

std::string device_identity(int /*device*/) {
  return "CPU";
}

std::unique_ptr<Device> open_device(const Backend& backend, int /*device*/) {
  return std::make_unique<HostDevice>(backend);
}

}  // namespace ridgeline
