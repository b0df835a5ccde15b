#include "ridgeline/benchmarks/harness/simulation.hpp"

#include <algorithm>
#include <stdexcept>

#ifdef RIDGELINE_CALLGRIND
#include <valgrind/callgrind.h>
#endif

namespace ridgeline {

namespace {

/// In units of what the simulator gets through in about a second.
double effort(std::int64_t flops, std::int64_t bytes, int word_bytes) {
  return std::max(static_cast<double>(flops) / 40e6, static_cast<double>(bytes) / word_bytes / 8e6);
}
constexpr double most_effort = 10;

}  // namespace

Problem shrink_for_simulation(const Kernel& kernel, Problem problem, int word_bytes) {
  const auto halve = [&](std::int64_t& extent, std::int64_t least, double enough) {
    for (; extent > least; extent = std::max(least, extent / 2)) {
      const Cost cost = kernel.cost(problem, word_bytes);
      if (effort(cost.flops.value(), cost.bytes.value(), word_bytes) <= enough) return;
    }
  };
  auto& extents = problem.extents;
  const bool has_steps = extents.size() > kernel.axes.size();
  if (has_steps) halve(extents.back().second, 6, 1);
  if (kernel.outermost_axis) {
    halve(extents.at(*kernel.outermost_axis).second, 16, 1);
    halve(extents.at(*kernel.outermost_axis).second, 8, most_effort);
  }
  if (has_steps) halve(extents.back().second, 1, most_effort);
  return problem;
}

std::optional<std::string> why_not_simulated(const Kernel& kernel, const Record& row) {
  if (effort(row.flops, row.bytes, word_bytes(row.precision)) <= most_effort) return std::nullopt;
  return std::string("it is too large to simulate with its strides kept; use a smaller --size") +
         (kernel.outermost_axis ? "" : ", or give the kernel an outermost_axis");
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
