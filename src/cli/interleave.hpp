// Runs two builds in turn, so that both meet the same machine.
#pragma once

#include <array>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

struct Interleaving {
  std::array<std::string, 2> builds;  ///< Old and new: ridgeline programs, or workers for this one.
  int rounds = 0;
  std::vector<std::string> run_arguments, save;
};

struct Interleaved {
  std::array<Results, 2> sides;
  std::vector<std::string> faults;  ///< Rounds that died or hung. It stops at the first.
};

Interleaved interleave(const Interleaving& plan);

}  // namespace ridgeline
