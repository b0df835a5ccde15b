#include "ridgeline/benchmarks/harness/simulation.hpp"

#include <algorithm>
#include <stdexcept>

#ifdef RIDGELINE_CALLGRIND
#include <valgrind/callgrind.h>
#endif

namespace ridgeline {

Problem shrink_for_simulation(const Kernel& kernel, Problem problem, int word_bytes) {
  const auto too_large = [&] {
    const Cost cost = kernel.cost(problem, word_bytes);
    return cost.flops.value() > 40'000'000 || cost.bytes.value() / word_bytes > 8'000'000;
  };
  const auto halve_down_to = [&](std::int64_t& extent, std::int64_t least) {
    while (extent > least && too_large()) extent = std::max(least, extent / 2);
  };
  auto& extents = problem.extents;
  const auto sides = extents.begin() + static_cast<std::ptrdiff_t>(kernel.axes.size());
  if (sides != extents.end()) halve_down_to(sides->second, 6);
  halve_down_to(extents.at(kernel.outermost_axis).second, 16);
  const auto shorter = [](const auto& a, const auto& b) { return a.second < b.second; };
  while (too_large()) {
    std::int64_t& longest = std::max_element(extents.begin(), sides, shorter)->second;
    if (longest == 1) break;
    longest /= 2;
  }
  return problem;
}

void simulate([[maybe_unused]] const std::function<void()>& run) {
#ifdef RIDGELINE_CALLGRIND
  CALLGRIND_START_INSTRUMENTATION;
  run();
  CALLGRIND_DUMP_STATS;
  CALLGRIND_STOP_INSTRUMENTATION;
#else
  throw std::runtime_error(
      "Valgrind's headers were missing at build time; install them and configure again");
#endif
}

}  // namespace ridgeline
