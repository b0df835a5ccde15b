// Stands in for a stepper that has had its one compile error, so that its uses add no more.
#pragma once

#include "ridgeline/core/mapping.hpp"
#include "ridgeline/kernels/stencil/scheme/boundaries.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

struct MistakenStepper {
  struct Nothing {
    template <class... Arguments>
    Nothing(const Arguments&... /*arguments*/) {}  // NOLINT(google-explicit-constructor)
  };

  template <class... Arguments>
  explicit MistakenStepper(const Arguments&... /*arguments*/) {}
  void start_from(Nothing /*views*/) {}
  double advance(Index /*steps*/, double /*dt*/ = 0, Nothing /*reduction*/ = {}) { return 0; }
  void finish(Index /*steps*/ = 0) {}
  void inject(int /*slot*/, const std::vector<Place>& /*cells*/, Nothing /*values*/) {}
  void record(int /*slot*/, const std::vector<Place>& /*cells*/, Nothing /*traces*/) {}
  void set_dt(double /*dt*/) {}
  Index step() const { return 0; }
  double time() const { return 0; }
  Mapping mapping() const { return {}; }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
