// Watches a run for values that are not finite. It looks only now and then, and finds the step that
// made one by taking the steps since then again, one at a time.
#pragma once

#include "ridgeline/kernels/stencil/copy.hpp"
#include "ridgeline/kernels/stencil/engine.hpp"
#include "ridgeline/kernels/stencil/scheme/reductions.hpp"

namespace ridgeline {

class NotFinite : public std::runtime_error {
 public:
  explicit NotFinite(Index step)
      : std::runtime_error("stencil: a field is NaN or infinite after " + std::to_string(step) +
                           " steps; the time step may be too long"),
        step_(step) {}

  /// The stepper's, after the step that made it so.
  Index step() const { return step_; }

 private:
  Index step_;
};

struct Convergence {
  bool converged = false;
  Index steps = 0;  ///< Those that this call took.
  double residual = 0;
};

namespace detail {
inline namespace RIDGELINE_ISA {

/// Finite if and only if all of the `Watched` fields are.
template <int Axes, Slots Watched>
struct Magnitude : Stencil {
  static constexpr int axes = Axes;

  template <class F, class... Others>
  RIDGELINE_INLINE auto operator()(F first, Others... others) const {
    decltype(first()) sum = 0;
    for (const F& field : {first, others...}) {
      if (has_slot(Watched, field.argument)) sum += abs(field()) * (0.5 / most_arguments);
    }
    return sum;
  }
};

/// A copy of some fields, and of the clock.
template <class Space, class T>
class Checkpoint {
 public:
  Checkpoint(const Space& space, Engine<T>& engine, Clock& clock, Slots fields,
             const GridExtents& n)
      : space_(space), engine_(engine), clock_(clock), fields_(fields), n_(n) {
    data_ = memory_.template borrow<T>(space, count_of(fields) * n.cells());
  }
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;
  ~Checkpoint() { memory_.release(space_); }

  void save() { copy(true), saved_ = clock_; }
  void restore() { copy(false), clock_ = saved_; }

 private:
  void copy(bool saves) const {
    for (int slot = 0; slot < most_arguments && n_.cells() > 0; ++slot) {
      if (!has_slot(fields_, slot)) continue;
      const PitchedGrid<T> own =
          dense_grid(data_ + count_of(fields_ & first_slots(slot)) * n_.cells(), n_);
      const PitchedGrid<T> field = engine_.current(slot);
      copy_grid(space_, CopyGrid<T>{(saves ? field : own).read_only(), saves ? own : field, n_});
    }
  }

  Space space_;
  Engine<T>& engine_;
  Clock &clock_, saved_;
  Slots fields_;
  GridExtents n_;
  Workspace<Space> memory_;
  T* data_;
};

/// `take(steps)` takes some, and says whether the run is done.
template <class CheckpointType, class Take, class IsFinite>
void take_watched(CheckpointType& checkpoint, const Clock& clock, Index limit, Index interval,
                  const Take& take, const IsFinite& is_finite) {
  const Index end = clock.step + limit;
  for (bool is_done = false; !is_done && clock.step < end;) {
    const Index steps = lesser(interval, end - clock.step);
    checkpoint.save();
    is_done = take(steps);
    if (is_finite()) continue;
    checkpoint.restore();
    for (Index step = 0; step < steps; ++step) {
      is_done = take(1);
      if (!is_finite()) throw NotFinite(clock.step);
    }
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace detail
}  // namespace ridgeline
