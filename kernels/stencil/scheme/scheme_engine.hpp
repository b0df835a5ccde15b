// Steps any scheme. It keeps each slot's two grids and the clock of each pass, and knows the scheme
// only by its outline and its launches, so it is compiled once for all.
#pragma once

#include "ridgeline/kernels/stencil/copy.hpp"
#include "ridgeline/kernels/stencil/engine.hpp"
#include "ridgeline/kernels/stencil/pipeline.hpp"
#include "ridgeline/kernels/stencil/scheme/plain.hpp"
#include "ridgeline/kernels/stencil/scheme/tiles.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Space, class T>
struct ErasedScheme {
  using Launch = std::function<void(const TiledPass&, const SchemePass<T>&)>;

  Outline outline;
  bool needs_dt, needs_same_pitches;
  std::function<Index(double dt)> substeps;
  StageTiming (*timing)(int stage, Index substep, Index substeps);
  std::function<std::vector<TiledPass>(const SchemeDemand&, int steps)> plan;
  Launch launch;
  std::function<void(const Outline&, const SchemePass<T>&, int stage)> launch_plain;

  template <class Backend, class Form>
  static ErasedScheme of(const Space& space, const typename Form::Scheme& scheme) {
    using Tiles = SchemeTiles<Backend, T, Form>;
    return {Outline::of<Form>(space, scheme),
            Form::Scheme::needs_dt,
            Tiles::Shape::fixed_patch,
            [=](double dt) { return scheme.substeps(dt); },
            Form::Scheme::timing,
            [=](const SchemeDemand& demand, int steps) {
              return Tiles::plan(space, scheme, demand, steps);
            },
            [=](const TiledPass& tiled, const SchemePass<T>& pass) {
              Tiles::launch(space, scheme, tiled, pass);
            },
            [=](const Outline& own, const SchemePass<T>& pass, int stage) {
              plain_stage<Form>(space, scheme, own, pass, stage);
            }};
  }
};

template <class Space, class T>
class SchemeEngine final : public Engine<T> {
  using Erased = ErasedScheme<Space, T>;

 public:
  /// It takes `workspace` only in reserve(), so it may be made while another engine still uses
  /// that.
  RIDGELINE_COLD SchemeEngine(const Space& space, Erased scheme, const Geometry& geometry,
                              const Grids<T>& home, const Boundaries& boundaries,
                              const StencilOptions& options, Workspace<Space>& workspace)
      : space_(space),
        scheme_(checked(std::move(scheme), geometry)),
        n_(geometry.grid()),
        edges_(space, geometry, scheme_.outline, boundaries),
        grids_{home, {}},
        workspace_(workspace) {
    if (!options.shape.empty()) position_among({always_fused}, options.shape);
    if (options.variant == StencilVariant::generic)
      reject_stencil("the variant generic takes no stages, Boundaries, cell, sources or receivers");
    if (options.variant != StencilVariant::naive && n_.cells() > 0) plan(options);
  }

  EdgeTables<Space, T>& edges() { return edges_; }

  RIDGELINE_COLD void reserve() {
    const Outline& outline = scheme_.outline;
    // Without tiles, temporaries go through memory too.
    const Slots written = passes_.empty()
                              ? outline.stored | (first_slots(outline.slots) & ~outline.loaded)
                              : outline.stored;
    const Slots wanted[] = {written & ~outline.views, written};
    const auto room = round_up<Index>(n_.cells(), 16);
    T* memory =
        workspace_.template borrow<T>(space_, room * (count_of(wanted[0]) + count_of(wanted[1])));
    for (int set = 0; set < 2; ++set) {
      for (int slot = 0; slot < outline.slots; ++slot) {
        if (has_slot(wanted[set], slot))
          grids_[set][slot] = dense_grid(std::exchange(memory, memory + room), n_);
      }
    }
    is_reserved_ = true;
  }

  /// Of each step at the clock's dt. Throws if it can take none.
  Index substeps(const Clock& clock) const {
    if (scheme_.needs_dt && !clock.has_dt())
      reject_stencil("an integrator needs a dt; call advance(steps, dt) or set_dt(dt) first");
    return scheme_.substeps(clock.dt());
  }

  void take(Index steps, Clock& clock, bool /*should_end_at_home*/) override {
    take_with(steps, clock, nullptr);
  }

  /// The pass that would end so many steps, if that is one of a single step in tiles.
  const TiledPass* last_single_pass(Index steps, const Clock& clock) const {
    if (passes_.empty() || steps == 0) return nullptr;
    const Index each = substeps(clock), deepest = passes_.back().plan.depth;
    auto left = static_cast<int>(steps % deepest * (each % deepest) % deepest);
    if (left == 0) left = static_cast<int>(deepest);
    while (left > pass_within(left).plan.depth) left -= pass_within(left).plan.depth;
    return left == 1 ? &passes_.front() : nullptr;
  }

  /// `last`, if given, launches the last pass.
  RIDGELINE_SHARED void take_with(Index steps, Clock& clock, const typename Erased::Launch* last) {
    if (steps == 0) return;
    const Index each = substeps(clock);
    if (steps > most_steps / each) reject_stencil("these steps have more than 2^62 stages");
    if (!is_reserved_) reserve();
    Index substep = 0;
    for (Index left = steps * each; left > 0;) {
      const TiledPass* const tiled = passes_.empty() ? nullptr : &pass_within(left);
      const int depth = tiled != nullptr ? tiled->plan.depth : 1;
      SchemePass<T> pass = timed_pass(clock, substep, each, depth);
      left -= depth;
      if (tiled != nullptr) {
        launch(pass, scheme_.outline.stored,
               [&] { (left == 0 && last != nullptr ? *last : scheme_.launch)(*tiled, pass); });
      }
      for (int stage = 0; tiled == nullptr && stage < scheme_.outline.stage_count(); ++stage) {
        launch(pass, scheme_.outline.stages[stage].writes,
               [&] { scheme_.launch_plain(scheme_.outline, pass, stage); });
      }
      clock.step += (substep + depth) / each, substep = (substep + depth) % each;
    }
  }

  void bring_home() override {
    for (int slot = 0; slot < scheme_.outline.slots; ++slot) {
      if (!has_slot(away_ & scheme_.outline.views, slot)) continue;
      copy_grid(space_, CopyGrid<T>{current(slot).read_only(), grids_[0][slot], n_});
      away_ &= ~only(slot);
    }
  }

  void start_from(const Grids<T>& start) override {
    const Slots evolving = scheme_.outline.stored & scheme_.outline.views;
    for (int slot = 0, next = 0; slot < scheme_.outline.slots; ++slot) {
      if (has_slot(evolving, slot))
        copy_grid(space_, CopyGrid<T>{start[next++].read_only(), current(slot), n_});
    }
  }
  bool is_at_start() const override { return false; }
  PitchedGrid<T> current(int slot) const override { return grids_[has_slot(away_, slot)][slot]; }

  Mapping mapping() const override {
    if (passes_.size() > 1) return passes_.back().mapping;
    return {is_tuned_ ? unfused : "", ""};
  }

 private:
  static Erased checked(Erased scheme, const Geometry& geometry) {
    check_reads(scheme.outline);
    check_cell_use(scheme.outline.use, geometry.axes, geometry.extents);
    return scheme;
  }

  void plan(const StencilOptions& options) {
    is_tuned_ = is_fusing(options.variant);
    if (scheme_.needs_same_pitches && !have_same_pitches()) return;
    const SchemeDemand demand(scheme_.outline, edges_.on_host());
    passes_ = scheme_.plan(demand, is_tuned_ ? most_levels : 1);
    const auto step_cost = [](const TiledPass& pass) { return pass.plan.cost / pass.plan.depth; };
    if (passes_.empty() || !options.shape.empty()) return;
    const auto cheapest = std::min_element(
        passes_.begin(), passes_.end(),
        [&](const TiledPass& a, const TiledPass& b) { return step_cost(a) < step_cost(b); });
    passes_.erase(cheapest + 1, passes_.end());
  }

  /// As patches in registers need of the views that are written.
  bool have_same_pitches() const {
    const PitchedGrid<T>* first = nullptr;
    for (int slot = 0; slot < scheme_.outline.slots; ++slot) {
      if (!has_slot(scheme_.outline.stored & scheme_.outline.views, slot)) continue;
      const PitchedGrid<T>& grid = grids_[0][slot];
      if (first == nullptr) first = &grid;
      if (grid.row_pitch != first->row_pitch || grid.plane_pitch != first->plane_pitch)
        return false;
    }
    return true;
  }

  /// The deepest of at most so many steps.
  const TiledPass& pass_within(Index steps) const {
    return *std::find_if(passes_.rbegin(), passes_.rend(),
                         [&](const TiledPass& pass) { return pass.plan.depth <= steps; });
  }

  /// With the moments and wall values of `depth` substeps, from the given one of the clock's step.
  SchemePass<T> timed_pass(const Clock& clock, Index first, Index each, int depth) {
    const Outline& outline = scheme_.outline;
    const int stages = outline.stage_count(), levels = depth * stages;
    SchemePass<T> pass = edges_.blank_pass();
    std::array<double, most_levels + 1> ends{};
    for (int level = 0; level <= levels; ++level) {
      const Index count = first + level / stages, step = clock.step + count / each,
                  substep = count % each;
      const StageTiming timing = scheme_.timing(level % stages, substep, each);
      const auto at = [&](double fraction) {
        return fraction == 1 ? clock.time_at(step + 1)
                             : clock.time_at(step) + fraction * clock.dt();
      };
      Moment<T>& moment = pass.moments[level];
      moment = {step, at(timing.from), static_cast<T>(clock.dt()),
                {},   substep == 0,    substep + 1 == each};
      std::copy(timing.weights.begin(), timing.weights.end(), moment.weights);
      ends[level] = at(timing.to);
    }
    edges_.set_times(levels + 1, [&](int version, int slot) -> std::optional<double> {
      if (version == 0) return pass.moments[0].time;
      if (!has_slot(outline.at_level(version - 1).writes, slot)) return {};
      return has_slot(outline.loaded, slot) ? ends[version - 1] : pass.moments[version - 1].time;
    });
    return pass;
  }

  /// Only what was launched counts.
  template <class Start>
  void launch(SchemePass<T>& pass, Slots written, const Start& start) {
    for (int slot = 0; slot < scheme_.outline.slots; ++slot) {
      pass.in[slot] = current(slot).read_only();
      pass.out[slot] = grids_[!has_slot(away_, slot)][slot];
    }
    start();
    away_ ^= written;
  }

  Space space_;
  Erased scheme_;
  GridExtents n_;
  EdgeTables<Space, T> edges_;
  std::vector<TiledPass> passes_;  // by depth; none if it launches each stage by itself
  bool is_tuned_ = false, is_reserved_ = false;
  std::array<Grids<T>, 2> grids_;  // at home, and away
  Slots away_ = 0;
  Workspace<Space>& workspace_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
