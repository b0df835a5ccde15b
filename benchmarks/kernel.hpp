// All that a kernel's header needs; docs/your-kernel.md walks through one.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "ridgeline/benchmarks/harness/buffer.hpp"
#include "ridgeline/benchmarks/harness/definition.hpp"
#include "ridgeline/benchmarks/oracles/precision.hpp"
#include "ridgeline/benchmarks/oracles/random.hpp"

namespace ridgeline {

/// An extent for a kernel that indexes `per_item` times as many elements with an int. Throws if
/// that would overflow.
inline int int_extent(std::int64_t extent, int per_item = 1) {
  const int most = (std::numeric_limits<int>::max() - 1) / per_item;
  if (extent <= most) return static_cast<int>(extent);
  throw std::length_error("size " + std::to_string(extent) +
                          " overflows this kernel's indices; use at most " + std::to_string(most));
}

/// The largest difference between an output and its reference, over the reference's largest
/// magnitude. One NaN in the output makes it NaN, which no tolerance passes.
template <class T, class Reference>
double relative_error(const T* output, const std::vector<Reference>& reference) {
  Reference worst = 0;
  Reference largest = std::numeric_limits<double>::min();
  for (std::size_t index = 0; index < reference.size(); ++index) {
    const Reference difference = std::abs(output[index] - reference[index]);
    if (std::isnan(difference)) return static_cast<double>(difference);
    worst = std::max(worst, difference);
    largest = std::max(largest, std::abs(reference[index]));
  }
  return static_cast<double>(worst / largest);
}

}  // namespace ridgeline
