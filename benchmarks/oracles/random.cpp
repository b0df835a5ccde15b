#include "ridgeline/benchmarks/oracles/random.hpp"

#include "ridgeline/core/protocol.hpp"

namespace ridgeline {
namespace {

// SplitMix64's output function (Steele, Lea and Flood), which any thread can evaluate anywhere.
std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

double value_at(std::uint64_t origin, std::uint64_t index) {
  return static_cast<double>(static_cast<std::int64_t>(mix(origin + index * 0x9e3779b97f4a7c15U))) *
         0x1p-63;
}

template <class T>
void fill(T* values, std::int64_t count, std::uint64_t stream) {
  const std::uint64_t origin = mix(input_seed + stream);
#pragma omp parallel for schedule(static)
  for (std::int64_t index = 0; index < count; ++index) {
    values[index] = static_cast<T>(value_at(origin, static_cast<std::uint64_t>(index)));
  }
}

}  // namespace

double random_value(std::uint64_t stream, std::uint64_t index) {
  return value_at(mix(input_seed + stream), index);
}

void fill_random(float* values, std::int64_t count, std::uint64_t stream) {
  fill(values, count, stream);
}

void fill_random(double* values, std::int64_t count, std::uint64_t stream) {
  fill(values, count, stream);
}

}  // namespace ridgeline
