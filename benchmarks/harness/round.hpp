// The only user of Google Benchmark, which draws the order of the turns in each round.
#pragma once

#include <functional>
#include <vector>

namespace ridgeline {

/// Calls each turn once, in a random order, and returns the seconds that each gave. The order keeps
/// a row from always following the same neighbour, and from falling in step with a periodic load.
std::vector<double> run_round(const std::vector<std::function<double()>>& turns);

}  // namespace ridgeline
