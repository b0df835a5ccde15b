// Whole simulations by plain loops in double. It shares only the functors with the library.
#pragma once

#include "ridgeline/tests/support/schemes.hpp"

namespace ridgeline::test {

/// The walls of each slot.
class PlainWalls {
 public:
  PlainWalls(const TestedScheme& scheme, const SchemeSetup& setup);

  /// The value at an index inside or outside the grid.
  double value_at(const std::vector<double>& grid, int slot, Triple index, double time) const;
  /// The value to which a rim holds a cell that was `old`, if one does.
  std::optional<double> held(int slot, const Triple& cell, double old, double time) const;

 private:
  const FaceRule& rule(int slot, int axis, int side) const { return rules_[slot][axis][side]; }

  Box box_;
  std::vector<std::array<std::array<FaceRule, 2>, 3>> rules_;
};

/// Its members are those of a Simulation.
class SchemeOracle {
 public:
  SchemeOracle(const TestedScheme& scheme, const SchemeSetup& setup);

  void advance(Long steps);
  void advance(Long steps, double dt) { set_dt(dt), advance(steps); }
  void finish(Long steps) { advance(steps); }
  void set_dt(double dt) { dt_ = dt; }
  void set_clock(Long step, double time) { step_ = step, time_ = time; }
  Long step() const { return step_; }
  double time() const { return time_; }

  const std::vector<double>& field(int slot) const { return grids_[slot]; }
  void set_cell(int slot, const Triple& cell, double value) {
    grids_[slot][box_.offset(cell)] = value;
  }
  void set_field(int slot, const std::vector<double>& values) { grids_[slot] = values; }
  void inject(const Points& sources) { sources_.push_back(sources); }
  void record(const Points& receivers);
  const Grids& traces() const { return traces_; }
  double reduce(Reducer reducer, Expression expression) const;

  /// How far rounding may have taken a cell of the library's from the oracle's.
  double tolerance() const { return 8 * scheme_.roundoff * largest_ * (stages_taken_ + 2); }

 private:
  using Times = std::vector<double>;  // of each slot's values
  using Terms = std::initializer_list<std::pair<double, const Grids*>>;

  Grids evaluate(const PlainStage& stage, const Grids& grids, const Times& times,
                 double time) const;
  void hold(int slot, std::vector<double>& grid, double time) const;
  void add_sources(int slot);
  void step_by_stages();

  Grids derivatives(Grids grids, double time);
  Grids combined(Terms terms, double time) const;
  Grids integrated();
  Grids integrated_by_rkl2();

  const TestedScheme& scheme_;
  PlainScheme plain_;
  PlainWalls walls_;
  Box box_;
  double euler_dt_;
  Grids grids_, traces_;
  std::vector<Points> sources_, receivers_;
  Long step_ = 0;
  double time_ = 0, dt_ = 1, largest_ = 1;
  int stages_taken_ = 0;
};

}  // namespace ridgeline::test
