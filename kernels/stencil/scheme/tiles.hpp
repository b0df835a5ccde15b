// Plans a scheme's passes in a back end's tiles, and launches them.
#pragma once

#include "ridgeline/kernels/stencil/scheme/cpu/march.hpp"
#include "ridgeline/kernels/stencil/scheme/gpu/pass.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

struct TiledPass {
  SchemePlan plan;
  SchemeRings rings;  ///< On a CPU.
  Mapping mapping;
};

template <class Backend, class T, class Form>
struct SchemeTiles {
  using Space = typename Backend::Space;
  using Scheme = typename Form::Scheme;
  using Shape = typename Backend::template SchemeShape<T, Form>;

  /// The passes that there are, of at most so many steps, from the shortest. None if one step fits
  /// in no tile.
  RIDGELINE_COLD static std::vector<TiledPass> plan(const Space& space, const Scheme& scheme,
                                                    const SchemeDemand& demand, int steps) {
    std::vector<TiledPass> passes;
    for (int depth = 1; depth <= lesser(steps, most_levels / Form::stages); ++depth) {
      TiledPass pass;
      if constexpr (Shape::fixed_patch) {
        const SchemeBudget<Shape, Form> budget(SchemeReads<Form>{scheme});
        if (depth > budget.depth() || (depth > 1 && depth < budget.depth())) continue;
        pass.plan = plan_for_teams<Backend, Shape>(space, demand, depth, budget.step_lag(),
                                                   budget.scratch());
      } else {
        pass.rings = SchemeRings(demand, depth);
        pass.plan = plan_for_cpu<Backend, Shape>(space, demand, depth, pass.rings.planes);
      }
      if (pass.plan.depth == 0) break;
      pass.mapping = {std::to_string(pass.plan.width) + "x" + std::to_string(pass.plan.height) +
                          "x" + std::to_string(depth),
                      Shape::primitives(), 1, depth};
      passes.push_back(std::move(pass));
    }
    return passes;
  }

  /// A probe comes only with a single step, and has a partial for each team.
  template <class ProbeType = NoProbe>
  static void launch(const Space& space, const Scheme& scheme, const TiledPass& tiled,
                     const SchemePass<T>& pass, const ProbeType& probe = {},
                     void* partials = nullptr) {
    const SchemePlan& plan = tiled.plan;
    const auto start = [&](const auto& kernel) {
      Backend::template launch_teams<Shape>(
          plan.depth == 1 ? "ridgeline::scheme::single_step" : "ridgeline::scheme::tuned", space,
          league_size(plan.teams()), plan.scratch * sizeof(T), kernel);
    };
    if constexpr (Shape::fixed_patch) {
      const bool is_aligned = has_packs(pass);
      const Mirrors<Shape, Form> mirrors(*pass.edges_on_host);
      if constexpr (std::is_same_v<ProbeType, NoProbe> &&
                    SchemeBudget<Shape, Form>::most_steps > 1) {
        if (plan.depth > 1) {
          return start(TeamSchemePass<Backend, Shape, Form, true, NoProbe>{
              scheme, pass, plan, mirrors, is_aligned, {}, nullptr});
        }
      }
      start(TeamSchemePass<Backend, Shape, Form, false, ProbeType>{scheme, pass, plan, mirrors,
                                                                   is_aligned, probe, partials});
    } else {
      const double bytes = 1.0 * pass.x.extent * pass.y.extent * pass.z.extent * sizeof(T);
      const bool streams = count_of(Form::stored) * bytes > Backend::streaming_bytes;
      start(CpuSchemePass<Backend, typename Shape::Pack, Form, ProbeType>{
          scheme, pass, plan, tiled.rings, streams, probe, partials});
    }
  }

 private:
  static bool has_packs(const SchemePass<T>& pass) {
    using Pack = typename Shape::Pack;
    bool aligned = pass.x.extent % Shape::columns == 0;
    for (int slot = 0; slot < Form::arguments; ++slot) {
      aligned = aligned && pass.in[slot].template rows_start_packs<Pack>() &&
                pass.out[slot].template rows_start_packs<Pack>();
    }
    return aligned;
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
