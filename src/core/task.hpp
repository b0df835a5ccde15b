// A computation on the user's own data, as the command hands it to a worker.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/diffusion_parameters.hpp"

namespace ridgeline {

struct Task {
  std::string kernel, variant, precision;
  std::vector<std::string> inputs;  ///< .npy files; none for the teaching problem.
  std::vector<std::int64_t> shape;  ///< Of the result.
  /// Where the worker leaves its files, for the command to move into place; empty for no output.
  std::string staging;
  bool as_vti = false;

  DiffusionParameters parameters{};
  std::int64_t steps = 0;
  std::int64_t snapshot_every = 0;
};

struct Progress {
  std::int64_t steps = 0;
  double seconds = 0;  ///< In the kernel, so far.
  std::optional<std::string>
      file{};                     ///< The result after `steps`, complete in the staging directory.
  std::optional<double> error{};  ///< Against the teaching problem's solution.
  bool done = false;
};

}  // namespace ridgeline
