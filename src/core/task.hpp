// A computation on the user's own data, as the command hands it to a worker.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/diffusion_parameters.hpp"
#include "ridgeline/core/precision.hpp"
#include "ridgeline/core/walls.hpp"

namespace ridgeline {

/// A file's name. Unlike other text in JSON, it need not be UTF-8.
struct Path : std::string {
  Path(std::string name = "")
      : std::string(std::move(name)) {}  // NOLINT(google-explicit-constructor)
};

struct Task {
  std::string kernel, variant;
  Precision precision = Precision::f64;
  std::vector<Path> inputs;         ///< .npy files; none for the teaching problem.
  std::vector<std::int64_t> shape;  ///< Of the result.
  /// Where the worker leaves its files, for the command to move into place; empty for no output.
  Path staging;
  bool as_vti = false;
  /// Of a field's files, which may be less than is computed in.
  Precision output_precision = Precision::f64;

  DiffusionParameters parameters{};
  std::int64_t steps = 0;
  std::optional<double> until{};  ///< How long the steps take, if the last is cut to arrive there.
  std::int64_t snapshot_every = 0;
  std::int64_t first_step = 0;  ///< The number of the input's step.
  double start_time = 0;        ///< The input's time.
  Walls walls{};                ///< In the order z, y, x.
  double source = 0;
  /// .npy files that take the constants' places; parameters.kappa is then the largest.
  Path kappas{}, sources{};

  double time_after(std::int64_t taken) const {
    return start_time +
           (until && taken == steps ? *until : static_cast<double>(taken) * parameters.dt);
  }
  /// The length of the last step: exactly dt, unless it is shorter by more than rounding.
  double last_dt() const {
    const double dt = parameters.dt;
    const double rest = until ? *until - static_cast<double>(steps - 1) * dt : dt;
    return steps > 0 && rest < dt * (1 - 1e-9) ? rest : dt;
  }
  bool has_snapshot_after(std::int64_t taken) const {
    if (snapshot_every == 0 || taken < 0 || taken > steps) return false;
    return taken == 0 || taken == steps || (first_step + taken) % snapshot_every == 0;
  }
  int output_word_bytes() const { return word_bytes(output_precision); }
  /// How many of kappa and the source are fields.
  int medium_fields() const { return (kappas.empty() ? 0 : 1) + (sources.empty() ? 0 : 1); }
  /// Whether it has one kappa, insulated walls, and no source.
  bool is_plain() const { return walls.are_all_insulated() && source == 0 && medium_fields() == 0; }
};

struct Progress {
  std::int64_t steps = 0;
  double time = 0;                ///< Of the field, after those steps.
  double seconds = 0;             ///< In the kernel, so far.
  std::optional<Path> file{};     ///< The result after `steps`, complete in the staging directory.
  std::optional<double> error{};  ///< Against the teaching problem's solution.
  bool done = false;
  std::vector<std::string> warnings{};
};

}  // namespace ridgeline
