// Seeded inputs: signed, with every bit of the mantissa in use, and the same on every back end.
#pragma once

#include <cstdint>

namespace ridgeline {

/// Element `index` of sequence `stream`, uniform in (-1, 1).
double random_value(std::uint64_t stream, std::uint64_t index);

/// Fills in parallel, so that the pages are spread over the threads' memories.
void fill_random(float* values, std::int64_t count, std::uint64_t stream);
void fill_random(double* values, std::int64_t count, std::uint64_t stream);

}  // namespace ridgeline
