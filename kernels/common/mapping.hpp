// How a tuned kernel picks one of its compiled shapes, and how it reports the choice.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <string>
#include <type_traits>

#include "ridgeline/backends/traits.hpp"
#include "ridgeline/core/mapping.hpp"
#include "ridgeline/core/precision.hpp"
#include "ridgeline/kernels/tuning/tuning.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// What a call compiles.
struct Everything {
  static constexpr bool naive = true;           ///< The plain loop.
  static constexpr bool other_variants = true;  ///< All but that and `tuned`.
  static constexpr bool medium = true;          ///< Fields of kappa and sources.
  static constexpr bool either_order = true;    ///< Strided views whose first index is contiguous.
};
/// For a call without options.
struct OnlyTuned : Everything {
  static constexpr bool naive = false, other_variants = false;
};
/// For a caller that picks the back end itself.
template <class Needs>
struct OneBackend : Needs {
  static constexpr bool other_variants = false;
};
/// For diffusion without a Medium.
template <class Needs>
struct NoMedium : Needs {
  static constexpr bool medium = false;
};

/// The cost of a plan that is taken only if there is no other. Infinity would do, but for
/// -ffast-math.
inline constexpr double prohibitive_cost = std::numeric_limits<double>::max();

/// What a caller says of the tile shape.
struct ShapeRequest {
  const char* variant;
  std::string named;
  bool use_tuning;
};

/// The position of the shape that the caller named or `ridgeline tune` saved, or -1 for neither.
template <class Shapes, class T, class Space>
RIDGELINE_SHARED int preferred_shape(const Space& space, const ShapeRequest& request,
                                     const char* kernel, std::initializer_list<Index> extents) {
  if (!request.named.empty() || !request.use_tuning || !has_saved_shapes()) {
    return Shapes::position(request.named);
  }
  const TuningKey key{Traits<Space>::device_key(space), kernel, request.variant,
                      to_text(precision_of<T>), size_class(extents)};
  return Shapes::position(saved_shape(key, Shapes::names()));
}

/// The cheapest of `plan_for(Shape{})` over the shapes, or the plan of the `preferred` one. A plan
/// has a `cost`, and its `shape` is set to the shape's position. A cost of zero ends the search.
template <class Shapes, class Plan, class PlanFor>
Plan cheapest_plan(int preferred, const PlanFor& plan_for) {
  Plan best{};
  best.shape = -1;
  best.cost = prohibitive_cost;
  Shapes::for_each([&](auto shape, int position) {
    if (preferred >= 0 ? position != preferred : best.cost == 0) return;
    const Plan plan = plan_for(shape);
    if (best.shape < 0 || plan.cost < best.cost) {
      best = plan;
      best.shape = position;
    }
  });
  return best;
}

/// How many teams of one shape run at once on a device.
struct Occupancy {
  int processors;
  int teams;  ///< On each processor.
};

template <class Backend, class Shape>
Occupancy occupancy_of(const typename Backend::Space& space, std::size_t scratch_values) {
  const int fitting = Backend::resident_teams(space, Shape::threads,
                                              scratch_values * sizeof(typename Shape::Scalar));
  return {Backend::processors(space), std::clamp(fitting, 1, int{Shape::teams_per_processor})};
}

/// The time of a launch, in units of one team's work at a processor's full rate. The busiest
/// processor sets it, and one that holds too few threads to hide its latencies runs slower.
template <class Backend, class Shape>
double launch_length(Index teams, const Occupancy& occupancy) {
  const Index load = ceil_div<Index>(teams, occupancy.processors);
  const auto batch = [](Index resident) {
    const double filled =
        lesser(1.0, static_cast<double>(resident * Shape::threads) / Backend::saturating_threads);
    return static_cast<double>(resident) / (0.4 + 0.6 * filled);
  };
  const Index full_batches = load / occupancy.teams;
  return static_cast<double>(full_batches) * batch(occupancy.teams) + batch(load % occupancy.teams);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
