// One pass over memory, which takes one step or several. A team owns a tile in x and y, and marches
// it along z through a pipeline with a level for each step. A level holds the planes that its
// update reads, and at each turn takes one from the level before and hands one to the next:
//
//   memory -> [ step 1: planes 5 6 7 ] -> [ step 2: planes 4 5 6 ] -> plane 5 -> memory
//
// Inputs and earlier levels travel along. gpu/ keeps the planes in registers, and cpu/ in scratch.
// This file plans the passes of one step and of several, and launches them.
#pragma once

#include <string>

#include "ridgeline/core/steps.hpp"
#include "ridgeline/kernels/stencil/checks.hpp"
#include "ridgeline/kernels/stencil/cpu/march.hpp"
#include "ridgeline/kernels/stencil/gpu/march.hpp"
#include "ridgeline/kernels/stencil/naive.hpp"

namespace ridgeline {

/// `generic` is the algorithm of `tuned` on the generic back end: Kokkos's API alone.
enum class StencilVariant { naive, single_step, tuned, generic };

struct StencilOptions {
  StencilVariant variant = StencilVariant::tuned;
  std::string shape{};     ///< One of stencil_shapes(), or "fused" for any; empty picks.
  bool use_tuning = true;  ///< Whether a shape that `ridgeline tune` saved is picked first.
};

namespace detail {
inline namespace RIDGELINE_ISA {

// In place of a shape's name. The second asks for fusing in any shape, even where that is slower.
inline constexpr const char* unfused = "unfused";
inline constexpr const char* always_fused = "fused";

inline bool is_fusing(StencilVariant variant) {
  return variant == StencilVariant::tuned || variant == StencilVariant::generic;
}

template <class Backend, class T, class Functor>
using FusedShapes = std::conditional_t<Functor::axes == 3,
                                       typename Backend::template PlaneShapes<T, FormOf<Functor>>,
                                       typename Backend::template LineShapes<T, FormOf<Functor>>>;

/// `ridgeline tune` saves a stencil's shapes under the name of its benchmark.
template <class Functor, class = void>
inline constexpr const char* tuning_name = "";
template <class Functor>
inline constexpr const char*
    tuning_name<Functor, std::enable_if_t<std::is_pointer_v<decltype(&Functor::name)>,
                                          std::void_t<std::bool_constant<Functor::name[0] == 0>>>> =
        Functor::name;

/// Whether the shapes take every grid whose axes are as long as the radius.
template <class Shapes, class = void>
inline constexpr bool always_plans = false;
template <class Shapes>
inline constexpr bool always_plans<Shapes, std::enable_if_t<!Shapes::Front::fixed_patch>> = true;

template <int Threads>
struct TeamOf {
  static constexpr int threads = Threads;
};

template <class Space, class T, class Functor>
class Pipeline {
  using StepType = Step<T, Functor>;

 public:
  /// Plans for `steps` steps over the window. There, cells come out right if they lie as many radii
  /// as a pass has steps from every edge that is no wall. If it `insists`, or the options name a
  /// shape, it fuses even where that is slower. Throws if the stencil reads beyond its form.
  template <class Backend, class Needs, bool XFirst>
  RIDGELINE_COLD static Pipeline planned(const Space& space, const StepType& step,
                                         const Window& window, Index steps,
                                         const StencilOptions& options, bool insists) {
    using RuleType = Rule<Functor, XFirst>;
    using Shapes = FusedShapes<Backend, T, Functor>;
    using Single = typename Backend::template SingleStepShapes<T, FormOf<Functor>>;
    OperationCounts work;
    const Footprints<RuleType> footprints(RuleType{step.functor}, &work);
    check_footprints(footprints);
    insists = Shapes::position(options.shape) >= 0 || insists;
    const Reach reach = footprints.reach();
    const Demand demand{{step.x.extent, step.x.periodic, reach.x},
                        {step.y.extent, step.y.periodic, reach.y},
                        {step.z.extent, step.z.periodic, RuleType::radius_z},
                        window,
                        Functor::axes,
                        RuleType::arguments,
                        RuleType::fields,
                        RuleType::evolving,
                        work};

    Pipeline made;
    made.single_ = plain_loop<Backend, Needs, RuleType>(space, demand);
    if (options.variant == StencilVariant::naive || demand.cells() == 0) return made;
    made.is_tuned_ = is_fusing(options.variant);
    Single::for_each([&](auto shape, int /*position*/) {
      const Pass pass = pass_in<Backend, decltype(shape)>(space, demand, footprints, 1);
      if (pass.plan.cost < (always_plans<Single> ? prohibitive_cost : made.single_.plan.cost))
        made.single_ = pass;
    });
    if (!made.is_tuned_ || steps < 2) return made;

    const auto cost_of = [&](const PassPlan& plan) {
      return static_cast<double>(ceil_div<Index>(steps, plan.depth)) * plan.cost;
    };
    double least = insists ? prohibitive_cost : cost_of(made.single_.plan);
    const int preferred = preferred_position<Shapes>(space, step.extents(), options);
    Shapes::for_each([&](auto shape, int position) {
      using Shape = decltype(shape);
      if (preferred >= 0 && position != preferred) return;
      double last = prohibitive_cost;
      for (auto depth = static_cast<int>(lesser<Index>(steps, Shape::levels)); depth > 1; --depth) {
        const Pass pass = pass_in<Backend, Shape>(space, demand, footprints, depth);
        if (!pass.plan.exists()) continue;
        if (cost_of(pass.plan) > last) break;
        last = cost_of(pass.plan), depth = pass.plan.depth;
        if (last < least) least = last, made.fused_ = pass;
        if (Shape::fixed_patch || insists) break;
      }
    });
    return made;
  }

  /// The most steps that a pass takes.
  int depth() const { return fused_.plan.depth; }
  /// Whether a pass of fewer steps is as efficient, apart from its share of the traffic.
  bool takes_any_depth() const { return !fused_.has_fixed_patch; }

  /// Whether single steps go through the plain loop.
  bool takes_plain_steps() const { return single_.mapping == nullptr; }

  Mapping mapping() const {
    return depth() > 1 ? fused_.mapping(depth()) : Mapping{is_tuned_ ? unfused : "", ""};
  }

  void pass(const Space& space, const StepType& step, int steps) const {
    const Pass& chosen = steps == 1 ? single_ : fused_;
    chosen.launch(space, step, chosen.plan, steps);
  }

 private:
  static constexpr double own_cache_bytes = 1 << 20;

  struct Pass {
    PassPlan plan;
    void (*launch)(const Space&, const StepType&, const PassPlan&, int) = nullptr;
    Mapping (*mapping)(int) = nullptr;
    bool has_fixed_patch = false;
  };

  template <class Shapes>
  static int preferred_position(const Space& space, const GridExtents& n,
                                const StencilOptions& options) {
    const ShapeRequest request{options.variant == StencilVariant::generic ? "generic" : "tuned",
                               options.shape, options.use_tuning};
    const auto among = [&](std::initializer_list<Index> sides) {
      return preferred_shape<Shapes, T>(space, request, tuning_name<Functor>, sides);
    };
    return Functor::axes == 3   ? among({n.x, n.y, n.z})
           : Functor::axes == 2 ? among({n.x, n.z})
                                : among({n.x});
  }

  /// It takes what no shape can. On a GPU it also wins on grids that would leave tiles empty.
  template <class Backend, class Needs, class RuleType>
  static Pass plain_loop(const Space& space, const Demand& demand) {
    using Single = typename Backend::template SingleStepShapes<T, FormOf<Functor>>;
    Pass pass;
    pass.plan.window = demand.window;
    // It takes about 2.6 times as long as a copy, and longer if it has many reads.
    pass.plan.cost = 2.6 * demand.copies(1) * greater(1.0, demand.work.reads / 14.0) *
                         demand.cells() / Backend::processors(space) +
                     0.8 * Backend::launch_cell_copies;
    if constexpr (Needs::naive || Functor::radius > 1 || !always_plans<Single>) {
      pass.launch = [](const Space& on, const StepType& step, const PassPlan& plan, int /*steps*/) {
        naive_step<RuleType, Needs::naive>(on, step, plan.window);
      };
    }
    return pass;
  }

  template <class Backend, class Shape, class RuleType>
  RIDGELINE_COLD static Pass pass_in(const Space& space, const Demand& demand,
                                     const Footprints<RuleType>& footprints, int steps) {
    // Else a neighbour may lie beyond several walls.
    for (const Tiling& axis : {demand.x, demand.y, demand.z}) {
      if (axis.extent < axis.halo && (axis.extent > 1 || Shape::fixed_patch)) return {};
    }
    using Budget = std::conditional_t<Shape::fixed_patch, TeamBudget<Shape, RuleType>,
                                      CacheBudget<Shape, RuleType>>;
    const Offer offer = Budget(footprints).offer(demand, steps);
    if (offer.depth < lesser(2, steps)) return {};
    const Occupancy occupancy = occupancy_of<Backend, Shape>(space, offer.scratch);
    PassPlan plan = plan_pass<Backend, TeamOf<Shape::threads>>(demand, offer, occupancy);
    const double bytes = 1.0 * demand.x.extent * demand.y.extent * demand.z.extent * sizeof(T);
    plan.streams = demand.window.sharers * demand.evolving * bytes > Backend::streaming_bytes;
    plan.prefetches = 2 * demand.copies(1) * bytes > occupancy.processors * own_cache_bytes;
    const auto mapping = [](int depth) {
      return Mapping{Shape::name(), Shape::primitives(), 1, depth};
    };
    return {plan, launch<Backend, Shape, RuleType>, mapping, Shape::fixed_patch};
  }

  template <class Backend, class Shape, class RuleType>
  static void launch(const Space& space, const StepType& step, const PassPlan& plan, int steps) {
    const auto start = [&](const auto& kernel) {
      Backend::template launch_teams<Shape>(
          steps == 1 ? Functor::labels.single_step : Functor::labels.fused, space,
          league_size(plan.teams()), plan.scratch * sizeof(T), kernel);
    };
    if constexpr (Shape::fixed_patch) {
      if (step.template has_packs<typename Shape::Pack>(Shape::columns))
        return start(TeamPass<Backend, Shape, RuleType, true>{step, plan, steps});
      start(TeamPass<Backend, Shape, RuleType, false>{step, plan, steps});
    } else {
      start(CpuPass<Backend, typename Shape::Layout, RuleType>{step, plan, steps});
    }
  }

  Pass single_, fused_;
  bool is_tuned_ = false;
};

}  // namespace RIDGELINE_ISA
}  // namespace detail
}  // namespace ridgeline
