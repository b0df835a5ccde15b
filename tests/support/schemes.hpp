// Whole simulations on the default space, behind plain types.
#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <optional>

#include "ridgeline/tests/support/stencils.hpp"

namespace ridgeline::test {

/// One assignment to a face of a Boundaries.
struct FaceRule {
  enum Kind { even, odd, fixed, gradient, convective, outflow, frozen, periodic };
  enum Placement { face, node, outer_node };
  static constexpr int every_field = -1;

  int axis, side, slot;
  Kind kind = even;
  Placement placement = face;
  double value = 0, biot = 0;
  int width = 1;
  bool varies_in_time = false, varies_in_place = false;

  double value_at(double time, const Triple& place) const {
    const auto phase = static_cast<double>(5 * place[0] + 3 * place[1] + 2 * place[2]);
    return value + (varies_in_time ? 0.25 * std::sin(3 * time + value) : 0) +
           (varies_in_place ? 0.25 * std::cos(phase) : 0);
  }
};

/// What a scheme's functors are made from.
struct Coefficients {
  double weights[8]{};  ///< Between -1 and 1.
  int offsets[6][2]{};  ///< Of the scheme "roaming".
  bool reads_unwritten = false;
  double euler_dt = 1;
  Long missing_entries = 0;  ///< Of the last table.
};

inline double table_entry(int axis, Long index) {
  return static_cast<double>((7 * index + 3 * axis) % 17) / 16;
}

/// Extents and places are in the order of the views' indices, and end in 1s and 0s. Grids are dense
/// with the last index fastest, whatever the views' layout.
struct SchemeSetup {
  Triple extents{1, 1, 1};
  Coefficients coefficients{};
  Grids grids{};  ///< One for each view.
  std::vector<FaceRule> faces{};
  std::optional<Walls> walls{};  ///< In place of `faces`.
  int padding = 0;               ///< Cells of NaN round each view.
};

/// Sources or receivers.
struct Points {
  int slot;
  std::vector<Triple> cells;
  Long rows, columns;
  std::vector<double> values{};  ///< Of sources, row by row.
  bool is_column_major = false;  ///< The view that the stepper gets.
};

enum class Reducer { sum, min, max };
/// Only `slope` reads neighbours.
enum class Expression { local, slope };

struct RunOutcome {
  bool converged = false;
  Long steps = 0;
  double residual = 0;
  std::optional<Long> not_finite_at{};
};

/// A Stepper with its views.
class Simulation {
 public:
  virtual ~Simulation() = default;

  virtual void advance(Long steps) = 0;
  virtual void advance(Long steps, double dt) = 0;
  virtual void finish(Long steps) = 0;
  virtual void set_dt(double dt) = 0;
  virtual void set_clock(Long step, double time) = 0;
  virtual Long step() = 0;
  virtual double time() = 0;
  virtual Mapping mapping() = 0;

  virtual std::vector<double> field(int slot) = 0;
  /// Through field().
  virtual void set_cell(int slot, const Triple& cell, double value) = 0;
  /// What the caller's views hold.
  virtual Grids views() = 0;
  virtual bool is_padding_untouched() = 0;

  virtual void inject(const Points& sources) = 0;
  virtual void record(const Points& receivers) = 0;
  /// For each call of record(), row by row. They start as NaN.
  virtual Grids traces() = 0;

  // Only for schemes that have expressions.
  virtual double reduce(Reducer reducer, Expression expression) = 0;
  virtual double advance(Long steps, double dt, Reducer reducer, Expression expression) = 0;
  /// By the maximum of the local expression.
  virtual RunOutcome advance_until(double tolerance, Long most_steps, Long interval) = 0;
  virtual RunOutcome advance_checked(Long steps, Long interval) = 0;
};

/// A cell as the oracle shows it to a functor.
struct PlainCell {
  const double* arguments[16];  ///< Each within a grid that has ghost cells.
  Long strides[3], indices[3], step;
  double entries[3];  ///< Of each axis's table.
  double time, dt;
};

struct PlainStage {
  std::vector<int> slots;
  int fields;
  bool has_earlier;
  std::function<void(const PlainCell&, double* results)> update;
};

struct PlainScheme {
  std::vector<PlainStage> stages;
  std::vector<PlainStage> expressions;  ///< In the order of Expression, or none.
};

enum class Integrator { none, euler, ssp_rk3, rk4, rkl2 };
enum class Role { field, earlier, input, temporary };

struct TestedScheme {
  std::string name;
  int axes, radius;
  bool is_left;  ///< Whether the first index is the contiguous one.
  double roundoff;
  Integrator integrator;
  std::vector<Role> roles;  ///< Of each slot.
  bool has_gpu_strategy;
  std::vector<Choice> choices;  ///< The last fuses wherever it can.
  std::unique_ptr<Simulation> (*start)(const Choice&, const SchemeSetup&);
  PlainScheme (*plain)(const SchemeSetup&);

  int slots() const { return static_cast<int>(roles.size()); }
  int views() const {
    return slots() - static_cast<int>(std::count(roles.begin(), roles.end(), Role::temporary));
  }
};

/// With RIDGELINE_TEST_TEAMS set, on the GPU's strategy.
const std::vector<TestedScheme>& tested_schemes();
std::vector<TestedScheme> schemes_on_small_teams();

/// The views of the scheme "separation" after the short form, advance().
Grids separation_after(const SchemeSetup& setup, Long steps);

}  // namespace ridgeline::test
