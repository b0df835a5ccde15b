// The kernel of a scheme's pass, for teams of many threads.
#pragma once

#include "ridgeline/kernels/stencil/scheme/gpu/march.hpp"
#include "ridgeline/kernels/stencil/scheme/reductions.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// With a probe, which reads no neighbours, each team leaves a partial of the new fields.
template <class Backend, class Shape, class Form, bool Fuses, class ProbeType>
struct TeamSchemePass {
  using T = typename Shape::Scalar;

  typename Form::Scheme scheme;
  SchemePass<T> pass;
  SchemePlan plan;
  Mirrors<Shape, Form> mirrors;
  bool is_aligned;
  ProbeType probe;
  void* partials;

  template <class Team>
  RIDGELINE_INLINE void operator()(const Team& team) const {
    const SchemeReads<Form> reads(scheme);
    const SchemeBudget<Shape, Form> budget(reads);
    if (budget.depth() < (Fuses ? 2 : 1)) return;  // and so is never launched
    const FlushSubnormals flush;
    T* const scratch = Backend::template scratch<T>(team, budget.scratch());
    T* const shared = scratch + Shape::Sides::staging_size;
    const typename Shape::Sides sides(scratch, team.team_rank());
    const TeamTile<Backend, Shape, Form, Team> tile(
        pass, plan, is_aligned, team, shared,
        scratch + budget.scratch() - WallLines<Shape, Form>::size);
    const PatchMirrors<Shape, Form> own_mirrors(mirrors, pass, tile);
    const auto march = [&](const auto& visit) RIDGELINE_INLINE_LAMBDA {
      using March =
          TeamSchemeMarch<Backend, Shape, Form, Fuses, Team, std::decay_t<decltype(visit)>>;
      typename March::Windows windows;
      March(scheme, pass, reads, budget, tile, own_mirrors, sides, team, visit, windows)
          .run(plan.halo.of[2][low_side]);
    };
    if constexpr (std::is_same_v<ProbeType, NoProbe>) {
      march([](const auto& /*read*/, const auto& /*cell*/, bool /*is_kept*/) {});
    } else {
      using One = typename Shape::Pack::Single;
      PackPartial<ProbeType::kind, One> accumulator;
      march([&](const auto& read, const auto& cell, bool is_kept) RIDGELINE_INLINE_LAMBDA {
        const auto next = probe.template value<One, Form::x_first>(read, cell);
        accumulator.add_if(is_kept, next);
      });
      join_in_team(team, accumulator.partial(), shared);
    }
  }

 private:
  /// A tile has room for a partial from each thread.
  template <class Team, Fold Kind>
  RIDGELINE_INLINE void join_in_team(const Team& team, Partial<Kind> own, T* shared) const {
    const int thread = team.team_rank();
    char* const bytes = reinterpret_cast<char*>(shared);
    for (int span = Shape::threads / 2; span > 0; span /= 2) {
      Backend::barrier(team);
      if (thread >= span && thread < 2 * span)
        memcpy(bytes + (thread - span) * sizeof own, &own, sizeof own);
      Backend::barrier(team);
      Partial<Kind> other;
      if (thread < span) memcpy(&other, bytes + thread * sizeof own, sizeof own);
      own.join(other);
    }
    if (thread == 0) static_cast<Partial<Kind>*>(partials)[team.league_rank()] = own;
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
