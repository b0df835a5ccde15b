// The floating-point types that the kernels work in.
#pragma once

#include <array>
#include <cstddef>

namespace ridgeline {

enum class Precision { f32, f64 };

inline constexpr std::array precision_names{"f32", "f64"};

template <class T>
inline constexpr Precision precision_of = sizeof(T) == 4 ? Precision::f32 : Precision::f64;

constexpr const char* to_text(Precision precision) {
  return precision_names.at(static_cast<std::size_t>(precision));
}

constexpr int word_bytes(Precision precision) {
  return precision == Precision::f32 ? 4 : 8;
}

}  // namespace ridgeline
