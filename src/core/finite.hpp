// Tests of a number that hold under -ffast-math too, where a compiler takes every number for
// finite.
#pragma once

#include <cstdint>
#include <cstring>

namespace ridgeline {

inline bool is_finite(const double& value) {
  const volatile double unknown = value;  // to the compiler
  const double copy = unknown;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &copy, sizeof bits);
  return (bits >> 52U & 0x7ffU) != 0x7ffU;
}

}  // namespace ridgeline
