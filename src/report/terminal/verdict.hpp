#pragma once

#include <string>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

inline constexpr std::size_t verdict_lines = 15;

/// How the portable code did, and what a GPU buys, in at most that many lines.
std::string verdict_text(const Results& results);

}  // namespace ridgeline
