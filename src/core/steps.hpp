#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace ridgeline {

inline constexpr std::int64_t most_steps = INT64_MAX / 2;  // so that two counts can be added

/// Throws std::invalid_argument, with `caller` in front.
inline void check_steps(std::int64_t steps, const char* caller) {
  if (steps >= 0 && steps <= most_steps) return;
  throw std::invalid_argument(
      caller + (": steps is " + std::to_string(steps)) +
      (steps < 0 ? "; it must not be negative" : "; it must be below 2^62"));
}

}  // namespace ridgeline
