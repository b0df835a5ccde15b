#pragma once

#include <cstdint>

#include "ridgeline/benchmarks/harness/registry.hpp"

namespace ridgeline {

/// The largest distance of `out` from first + factor * second. With a factor of 0 it must be exact.
template <class T>
Check check_stream(const T* out, const T* first, T factor, const T* second, std::int64_t count);

}  // namespace ridgeline
