// Tests of a number that hold under -ffast-math too, where a compiler takes every number for
// finite.
#pragma once

#include <cstdint>
#include <cstring>

namespace ridgeline {

inline constexpr std::uint64_t infinity_bits = std::uint64_t{0x7ff} << 52U;

inline std::uint64_t magnitude_bits(const double& value) {
  const volatile double unknown = value;  // to the compiler
  const double copy = unknown;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &copy, sizeof bits);
  return bits << 1U >> 1U;
}

inline bool is_finite(const double& value) {
  return magnitude_bits(value) < infinity_bits;
}
inline bool is_nan(const double& value) {
  return magnitude_bits(value) > infinity_bits;
}

}  // namespace ridgeline
