// The pipeline for a team of many threads. Each keeps its patch of every level's planes in
// registers. Few such threads fit on a processor, so the levels follow each other without a
// branch, even while some have nothing to do.
//
// A star reads beside the patch only in a level's middle plane, which has been there since the turn
// before, so all levels swap halos between one pair of barriers. A box reads beside it in the
// newest plane too, so each level swaps in its turn.
#pragma once

#include "ridgeline/kernels/stencil/gpu/budget.hpp"
#include "ridgeline/kernels/stencil/gpu/halo.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Backend, class Shape, class Rule, bool IsAligned, class Team>
class TeamMarch {
  using T = typename Shape::Scalar;
  using StepType = Step<T, typename Rule::Functor>;
  using HaloType = Halo<Shape, Rule, IsAligned>;
  using Cells = PatchCells<Shape>;
  using Rimmed = typename HaloType::Rimmed;
  using Plane = std::conditional_t<Rule::is_box, Rimmed, Cells>;
  static constexpr int fields = Rule::fields, arguments = Rule::arguments, levels = Shape::levels;
  /// A level's planes, from the oldest. Each level is `lag` planes behind the one before.
  static constexpr int lag = Rule::radius_z, middle = lag, newest = 2 * lag;
  static constexpr bool swaps_in_turn = Rule::is_box || lag == 0;
  /// Within so many turns, planes change places by name, and need not be moved.
  static constexpr int turns_at_once = levels > 1 || lag > 1 || Rule::is_box ? 2 : 1;
  static constexpr int stored = levels > 1 ? Rule::evolving : fields;

 public:
  RIDGELINE_INLINE TeamMarch(const StepType& step, const Footprints<Rule>& footprints,
                             const TeamBudget<Shape, Rule>& budget, const HaloType& halo,
                             const Team& team, const Span& planes, int steps)
      : step_(step),
        footprints_(footprints),
        budget_(budget),
        halo_(halo),
        team_(team),
        planes_(planes),
        steps_(steps),
        end_(planes.last + steps * lag) {}

  RIDGELINE_INLINE void run() {
    int z = planes_.first - steps_ * lag;
    if (!step_.z.has(z)) z = 0;
    load<false>(z);
    if constexpr (lag == 0) {
      turn<false>(z);
    } else {
      const Span inner{budget_.depth() * lag + 1,
                       steps_ == budget_.depth() ? lesser(end_, step_.z.extent - 1) : 0};
      while (z < end_) {
        turn<false>(z++);
        for (; z >= inner.first && z + turns_at_once <= inner.last; z += turns_at_once) {
          RIDGELINE_UNROLL
          for (int more = 0; more < turns_at_once; ++more) turn<true>(z + more);
        }
      }
    }
  }

 private:
  template <class Visit>
  RIDGELINE_INLINE void for_levels(const Visit& visit) const {
    RIDGELINE_UNROLL
    for (int level = 0; level < levels; ++level) {
      if (level < budget_.depth()) visit(level);
    }
  }

  /// Plane z enters, and every level makes one. `IsInner`: the pass takes all of its steps, and no
  /// plane is at an end of z.
  template <bool IsInner>
  RIDGELINE_INLINE void turn(int z) {
    Rule::for_arguments([&](int argument) { enter(0, argument, loaded_[argument]); });
    // Loads start before the barrier, or the compiler would put them off.
    if constexpr (lag > 0) load<IsInner>(z + 1);
    if (!IsInner && lag > 0 && z <= levels * lag && !step_.z.has(-1)) {
      for_levels([&](int level) {
        if (z == (level + 1) * lag) make_low_ghosts(level);
      });
    }
    if (budget_.shares()) Backend::barrier(team_);
    if constexpr (!swaps_in_turn) show(0, levels, middle);

    Cells made[Rule::evolving], result[stored];
    for_levels([&](int level) {
      if constexpr (swaps_in_turn) show(level, level + 1, newest);
      if constexpr (Rule::is_box) {
        Rule::for_arguments(
            [&](int argument) { gather(window_[level][argument][newest], level, argument); });
      }
      if constexpr (!IsInner) make_high_ghost(level, z - level * lag);
      update(level, made);
      if (IsInner || level == 0 || level < steps_) {
        RIDGELINE_UNROLL
        for (int argument = 0; argument < stored; ++argument) result[argument] = made[argument];
      }
      if (level + 1 < levels) hand_on(level, made);
    });
    store<IsInner>(result, z - steps_ * lag);
    for_levels([&](int level) { shift(level); });
  }

  /// An argument that is read at the cell alone comes in as the middle plane, just when it is used.
  RIDGELINE_INLINE void enter(int level, int argument, const Cells& cells) {
    if (footprints_.is_pointwise(argument)) {
      window_[level][argument][middle].take(cells);
    } else {
      window_[level][argument][newest].take(cells);
    }
  }

  RIDGELINE_INLINE void hand_on(int level, const Cells* made) {
    const auto& own = window_[level];
    Rule::for_arguments([&](int argument) {
      Cells cells;
      if (argument < fields) {
        cells = made[argument];
      } else if (footprints_.is_pointwise(argument)) {
        // The field's oldest plane is the earlier level of the next step.
        cells.take(own[Rule::is_earlier(argument) ? argument - fields : argument][0]);
      } else {
        cells.take(own[argument][middle]);
      }
      enter(lesser(level + 1, levels - 1), argument, cells);
    });
  }

  RIDGELINE_INLINE void shift(int level) {
    Rule::for_arguments([&](int argument) {
      RIDGELINE_UNROLL
      for (int slot = 0; slot < newest; ++slot)
        window_[level][argument][slot] = window_[level][argument][slot + 1];
    });
  }

  /// Shows the team one plane of some levels.
  RIDGELINE_INLINE void show(int first_level, int last_level, int slot) {
    const auto for_planes = [&](const auto& visit) RIDGELINE_INLINE_LAMBDA {
      for_levels([&](int level) {
        Rule::for_arguments([&](int argument) {
          if (level >= first_level && level < last_level && budget_.shares(argument))
            visit(window_[level][argument][slot], budget_.area(level, argument), argument);
        });
      });
    };
    for_planes([&](const Plane& plane, int area, int /*argument*/) { halo_.show(plane, area); });
    if (Rule::radius_y > 0 && halo_.holds_images()) {
      for_planes([&](const Plane& plane, int area, int argument) {
        halo_.show_ghosts(plane, area, argument);
      });
    }
    if (budget_.shares()) Backend::barrier(team_);
  }

  RIDGELINE_INLINE void gather(Rimmed& cells, int level, int argument) const {
    halo_.gather(cells, budget_.area(level, argument), argument, footprints_.of[argument]);
  }

  /// The level's middle plane is the first of the grid.
  RIDGELINE_INLINE void make_low_ghosts(int level) {
    Rule::for_arguments([&](int argument) {
      if (footprints_.is_pointwise(argument)) return;
      Plane* const planes = window_[level][argument];
      RIDGELINE_UNROLL
      for (int gap = 0; gap < lag; ++gap)
        halo_.reflect(planes[middle - 1 - gap], planes[middle + gap], low_side, argument);
    });
  }

  /// `z` is the level's newest plane.
  RIDGELINE_INLINE void make_high_ghost(int level, int z) {
    RIDGELINE_UNROLL
    for (int gap = 0; gap < lag; ++gap) {
      if (z != step_.z.extent + gap || step_.z.has(z)) continue;
      Rule::for_arguments([&](int argument) {
        Plane* const planes = window_[level][argument];
        if (!footprints_.is_pointwise(argument))
          halo_.reflect(planes[newest], planes[newest - 1 - 2 * gap], high_side, argument);
      });
    }
  }

  RIDGELINE_INLINE void update(int level, Cells* made) const {
    using One = typename Shape::Pack::Single;
    const auto& planes = window_[level];
    Rimmed centres[Rule::is_box ? 1 : arguments];
    if constexpr (!Rule::is_box) {
      Rule::for_arguments([&](int argument) {
        centres[argument].take(planes[argument][middle]);
        gather(centres[argument], level, argument);
      });
    }
    const Rule rule{step_.functor};
    RIDGELINE_UNROLL
    for (int y = 0; y < Shape::rows; ++y) {
      RIDGELINE_UNROLL
      for (int x = 0; x < Shape::columns; ++x) {
        const auto next = rule.template apply<One>(
            [&](int argument, int dx, int dy, int dz) RIDGELINE_INLINE_LAMBDA {
              if constexpr (!Rule::is_box) {
                if (dz == 0) return One{{centres[argument].row(y + dy)[x + dx]}};
                dx = dy = 0;
              }
              return One{{planes[argument][middle + dz].row(y + dy)[x + dx]}};
            });
        RIDGELINE_UNROLL
        for (int field = 0; field < fields; ++field)
          made[field].row(y)[x] = next.of[field].pack()[0];
      }
    }
    RIDGELINE_UNROLL
    for (int earlier = fields; earlier < Rule::evolving; ++earlier)
      made[earlier].take(planes[earlier - fields][middle]);
  }

  /// The planes that enter with plane z.
  template <bool IsInner>
  RIDGELINE_INLINE void load(int z) {
    const auto& patch = halo_.patch;
    Rule::for_arguments([&](int argument) {
      const auto& grid = step_.in[argument];
      const bool is_pointwise = footprints_.is_pointwise(argument);
      const int plane = is_pointwise ? z - lag : z;
      const T*& source = sources_[argument];
      source = IsInner ? source + grid.plane_pitch : patch.source(grid, step_.z.wrapped(plane));
      // A single step spares the traffic of what it does not need. Fused ones spare the tests.
      const bool is_wanted = levels > 1 || !is_pointwise || patch.keeps();
      if (levels > 1 || (is_wanted && z < end_ && (!is_pointwise || plane >= planes_.first)))
        patch.load(loaded_[argument], source, grid.row_pitch);
      constexpr int ahead = Shape::prefetch_planes - 1;
      if (lag > 0 && z + ahead < lesser(end_, step_.z.extent) && (IsInner || plane >= 0))
        patch.prefetch(source + ahead * grid.plane_pitch, grid.row_pitch);
    });
  }

  template <bool IsInner>
  RIDGELINE_INLINE void store(const Cells* made, int z) {
    RIDGELINE_UNROLL
    for (int argument = 0; argument < stored; ++argument) {
      const auto& grid = step_.out[argument];
      T*& target = targets_[argument];
      target = IsInner ? target + grid.plane_pitch : halo_.patch.target(grid, z);
      halo_.patch.store(made[argument], target, grid.row_pitch, z >= planes_.first, halo_.sides);
    }
  }

  const StepType& step_;
  const Footprints<Rule>& footprints_;
  const TeamBudget<Shape, Rule>& budget_;
  const HaloType& halo_;
  const Team& team_;
  Span planes_;  // that it writes
  int steps_, end_;
  const T* sources_[arguments] = {};  // of the last load
  T* targets_[stored] = {};
  Cells loaded_[arguments];
  Plane window_[levels][arguments][newest + 1];
};

template <class Backend, class Shape, class Rule, bool IsAligned>
struct TeamPass {
  using T = typename Shape::Scalar;
  using StepType = Step<T, typename Rule::Functor>;

  StepType step;
  PassPlan plan;
  int steps;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Footprints<Rule> footprints(Rule{step.functor});
    const TeamBudget<Shape, Rule> budget(footprints);
    if (budget.depth() < lesser(2, int{Shape::levels})) return;  // and so is never launched
    const FlushSubnormals flush;
    const typename Shape::Sides sides(Backend::template scratch<T>(team, budget.scratch()),
                                      team.team_rank());
    const auto march = [&](const Patch<Shape, IsAligned>& patch,
                           const Span& planes) RIDGELINE_INLINE_LAMBDA {
      const Halo<Shape, Rule, IsAligned> halo{step, patch, sides};
      TeamMarch<Backend, Shape, Rule, IsAligned, Team>(step, footprints, budget, halo, team, planes,
                                                       Shape::levels == 1 ? 1 : steps)
          .run();
    };
    const int tile = team.league_rank() % plan.tiles,
              first = team.league_rank() / plan.tiles * plan.run;
    if constexpr (Rule::axes > 1) {
      const int z = plan.window.z_first + first;
      march({step, plan, tile % plan.x.count, tile / plan.x.count, team.team_rank()},
            {z, lesser(z + plan.run, plan.window.z_last)});
    } else {
      // Teams take turns along the line, so that together they read it in order.
      for (int across = team.league_rank(); across < plan.x.count; across += plan.runs) {
        const Index coming =
            (across + Index{2} * plan.runs) * plan.x.advance + team.team_rank() * Shape::columns;
        RIDGELINE_UNROLL
        for (const auto& grid : step.in)
          Shape::Pack::prefetch(grid.data + lesser<Index>(coming, step.x.extent - 1));
        march({step, plan, across, 0, team.team_rank()}, {0, 1});
      }
    }
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
