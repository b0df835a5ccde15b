// What the memory system did during one run of a row. docs/metrics.md has the formulas.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "ridgeline/core/problem.hpp"

namespace ridgeline {

enum class CacheSource { measured, simulated, unavailable };

inline constexpr std::array cache_source_names{"measured", "simulated", "unavailable"};

const char* to_text(CacheSource source);

/// A run's longest kernel on a GPU.
struct LaunchFigures {
  std::int64_t grid = 0, block = 0;
  int registers = 0;
  std::int64_t shared_bytes = 0, local_bytes = 0;
};

struct CacheFigures {
  CacheSource source = CacheSource::unavailable;
  std::optional<std::string> reason;  ///< Why figures are missing or not measured, and the remedy.

  std::optional<double> l1_hit_rate, l2_hit_rate, ll_hit_rate;
  std::optional<double> l1_accesses, instructions;
  /// The bytes asked of each level.
  std::optional<double> l1_bytes, l2_bytes, ll_bytes, dram_bytes;
  std::optional<double> dram_gbytes_per_s;

  // The problem that was counted, which a simulation makes smaller than the row's.
  std::optional<Problem> size;
  std::optional<std::int64_t> least_bytes, executed_flops, footprint;
  std::optional<int> threads;
  std::optional<std::string> isa;

  // GPUs only.
  std::optional<double> kernel_seconds, occupancy, sectors_per_request;
  std::optional<double> local_bytes;  ///< Traffic of the threads' local memory.
  std::optional<std::int64_t> launches;
  std::optional<LaunchFigures> launch;

  /// The others are measured, but `l2_hit_rate`, `ll_hit_rate` and `dram_bytes` come from a
  /// simulation.
  bool last_level_simulated = false;

  std::optional<double> instructions_an_operation() const {
    if (!instructions || !(executed_flops > 0)) return std::nullopt;
    return *instructions / static_cast<double>(*executed_flops);
  }
};

inline CacheFigures unavailable_figures(std::string reason) {
  CacheFigures figures;
  figures.reason = std::move(reason);
  return figures;
}

/// 1 - misses / accesses, where both are known and there were accesses.
inline std::optional<double> hit_rate(std::optional<double> misses,
                                      std::optional<double> accesses) {
  if (!misses || !(accesses > 0.0)) return std::nullopt;
  // Counters that take turns can overshoot each other a little.
  return *misses < *accesses ? 1 - *misses / *accesses : 0;
}

}  // namespace ridgeline
