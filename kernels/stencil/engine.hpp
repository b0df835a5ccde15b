// What a Stepper asks of whatever takes its steps.
#pragma once

#include <array>

#include "ridgeline/kernels/stencil/step.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// The time is worked out from the last change of dt, so that roundings do not add up.
class Clock {
 public:
  Index step = 0;

  double dt() const { return dt_; }
  bool has_dt() const { return has_dt_; }
  double time_at(Index at) const { return origin_ + static_cast<double>(at - origin_step_) * dt_; }
  double time() const { return time_at(step); }

  void set(Index to_step, double to_time) { step = origin_step_ = to_step, origin_ = to_time; }
  void set_dt(double dt) {
    if (dt != dt_) set(step, time());
    dt_ = dt, has_dt_ = true;
  }

 private:
  Index origin_step_ = 0;
  double origin_ = 0, dt_ = 1;
  bool has_dt_ = false;
};

template <class T>
using Grids = std::array<PitchedGrid<T>, most_arguments>;

/// It starts with the fields in the caller's grids, their home.
template <class T>
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Queues the steps, and counts each on the clock. `should_end_at_home` is only a hint.
  virtual void take(Index steps, Clock& clock, bool should_end_at_home) = 0;
  virtual void bring_home() = 0;
  /// The next step reads the evolving fields from these, in their order, and none writes them.
  virtual void start_from(const Grids<T>& start) = 0;
  virtual bool is_at_start() const = 0;
  virtual PitchedGrid<T> current(int slot) const = 0;
  /// How it takes many steps.
  virtual Mapping mapping() const = 0;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
