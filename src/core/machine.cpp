#include "ridgeline/core/machine.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ridgeline {

int Processor::usable_cores() const {
  const double allowed = std::min<double>(cpu_quota.value_or(cores), thread_limit.value_or(cores));
  return std::max(1, std::min(cores, static_cast<int>(allowed)));
}

std::optional<std::string> crowding(const Processor& processor, int threads) {
  if (processor.cpu_quota && threads > *processor.cpu_quota &&
      *processor.cpu_quota < processor.cores) {
    return fmt::format("oversubscribed: {} thread{} on a CPU quota of {:g} cores", threads,
                       threads == 1 ? "" : "s", *processor.cpu_quota);
  }
  if (threads <= processor.cores) return std::nullopt;
  return fmt::format("oversubscribed: more threads than cores, {} on {}", threads, processor.cores);
}

std::int64_t reachable_bytes(const CacheLevel& cache, std::optional<int> threads) {
  if (!threads && cache.level == 1) return cache.bytes * cache.instances / 4;
  return cache.bytes * std::min(cache.instances, threads.value_or(cache.instances));
}

std::string home_level(const Processor& processor, std::optional<int> threads,
                       std::int64_t footprint) {
  for (const CacheLevel& cache : processor.caches) {
    if (footprint <= reachable_bytes(cache, threads)) return "L" + std::to_string(cache.level);
  }
  return "memory";
}

}  // namespace ridgeline
