// The diffusion benchmark but for its operands: what one process and many ranks have in common.
#pragma once

#include <array>

#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/core/diffusion_parameters.hpp"

namespace ridgeline {

struct DiffusionFacts {
  static constexpr const char* name = "diffusion";
  static constexpr const char* summary = "7-point forward Euler with zero-flux walls";
  static constexpr std::array<const char*, 3> axes{"nx", "ny", "nz"};
  static constexpr std::size_t outermost_axis = 2;

  /// An update is five additions and two fused multiply-adds. The input is kept for the next run,
  /// so there are three grids.
  static Cost cost(const Problem& problem, int word_bytes) {
    const Count cells = Count(problem["nx"]) * problem["ny"] * problem["nz"];
    const Count updates = cells * problem.steps();
    return {13 * updates, updates * 2 * word_bytes, cells * 3 * word_bytes, updates, 9 * updates};
  }

  static std::vector<Size> default_sizes(const Target& target) {
    std::int64_t side = target.is_gpu() ? 512 : target.threads > 4 ? 384 : 256;
    while (side > 32 && 4 * side * side * side * target.word_bytes > target.processor.free_bytes)
      side /= 2;
    return {{side}};
  }

  static std::int64_t default_steps(const Size& /*size*/, const Target& /*target*/) { return 12; }

  static constexpr double rate = 0.1;
  static constexpr DiffusionParameters parameters{1, rate, {1, 1, 1}};
};

}  // namespace ridgeline
