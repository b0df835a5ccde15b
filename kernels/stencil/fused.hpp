// Several steps in one pass over memory. A team owns a tile in x and y and marches it along z.
//
// Its planes wait in a queue. Time level l has plane z - l in slot 2l and the two before it in
// slots 2l + 1 and 2l + 2. One update makes plane z - l - 1 of level l + 1 from those three and
// writes it over the oldest, which is just where level l + 1 looks for its newest. So a plane
// enters slot 0 from memory, every level updates once, the last slot goes back to memory, and the
// queue shifts. Where the planes live, and how neighbours meet, is the back end's affair.
//
// A periodic wall is a halo like any other. The cells beyond the other walls are made anew at every
// level, from the cells before them, so the update need not be symmetric.
#pragma once

#include "ridgeline/kernels/stencil/lone_march.hpp"
#include "ridgeline/kernels/stencil/team_march.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Backend, class Shape, class Step, Edges Kind>
struct FusedSteps {
  Step step;
  FusedPlan plan;
  int steps;
  bool streaming;

  RIDGELINE_INLINE int scratch_size() const {
    return Step::Rule::fields * Shape::scratch_size(plan.x.size, plan.y.size);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    auto* const scratch = Backend::template scratch<typename Step::Scalar>(team, scratch_size());
    if constexpr (Shape::fixed_patch) {
      const FlushSubnormals flush;
      TeamMarch<Shape, Step, Kind>(step, plan, steps, team.league_rank(), team.team_rank(), scratch)
          .run([&] { Backend::barrier(team); });
    } else {
      LoneMarch<typename Shape::Layout, Step>::march(step, plan, steps, team.league_rank(), scratch,
                                                     Shape::scratch_size(plan.x.size, plan.y.size),
                                                     streaming);
    }
  }
};

template <class Backend, class Shape, Edges Kind, class Step>
void launch_fused(const typename Backend::Space& space, const Step& step, const FusedPlan& plan,
                  int steps) {
  const FusedSteps<Backend, Shape, Step, Kind> kernel{
      step, plan, steps, step.template should_stream<Backend>(plan.window.sharers)};
  Backend::template launch_teams<Shape>(Step::Rule::labels.fused, space, league_size(plan.teams()),
                                        kernel.scratch_size() * sizeof(typename Step::Scalar),
                                        kernel);
}

/// One pass of `steps` steps, at most plan.levels, by the leanest march that can take it.
template <class Backend, class Needs, class Shape, class Step>
void fused_pass(const typename Backend::Space& space, const Step& step, const FusedPlan& plan,
                int steps) {
  require_plane_shape<Shape, Step::Rule::fields>();
  if constexpr (Shape::fixed_patch) {
    if (plan.has_whole_patches(Shape::row_granule)) {
      const bool is_held = step.x.has_fixed() || step.y.has_fixed();
      const bool has_packs = step.template has_packs<typename Shape::Pack>();
      if (!is_held) {
        return has_packs ? launch_fused<Backend, Shape, Edges::plain>(space, step, plan, steps)
                         : launch_fused<Backend, Shape, Edges::unaligned>(space, step, plan, steps);
      }
      if constexpr (Needs::medium) {
        if (has_packs) return launch_fused<Backend, Shape, Edges::fixed>(space, step, plan, steps);
      }
    }
  }
  launch_fused<Backend, Shape, Edges::any>(space, step, plan, steps);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
