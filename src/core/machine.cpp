#include "ridgeline/core/machine.hpp"

#include <algorithm>

namespace ridgeline {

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
