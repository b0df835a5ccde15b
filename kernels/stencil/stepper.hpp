// A stencil or a scheme on its views, checked, planned and given memory once, and then stepped at
// will.
#pragma once

#include <cstdio>
#include <exception>
#include <memory>

#include "ridgeline/kernels/stencil/mistaken.hpp"
#include "ridgeline/kernels/stencil/operands.hpp"
#include "ridgeline/kernels/stencil/scheme/integrators.hpp"
#include "ridgeline/kernels/stencil/scheme/scheme_engine.hpp"
#include "ridgeline/kernels/stencil/scheme/series.hpp"
#include "ridgeline/kernels/stencil/scheme/watch.hpp"
#include "ridgeline/kernels/stencil/stencil_engine.hpp"

namespace ridgeline {
namespace detail {
inline namespace RIDGELINE_ISA {

/// Options with what only Ridgeline's own callers say: the back end, and the `Needs` that it
/// compiles.
template <class Backend, class Needs>
struct Compiled {
  StencilOptions options{};
  Workspace<typename Backend::Space>* workspace = nullptr;
  Index steps = -1;  ///< If it takes these and no others. It then allocates only what they need.
};

template <class Space, class Given, class... Views>
class CheckedStepper {
  using Scheme = SchemeOf<Given>;
  static constexpr int axes = Scheme::axes, count = sizeof...(Views);
  static constexpr Slots evolving = written_from<Scheme>(0) & first_slots(count);
  using OperandsType = Operands<axes, evolving, Views...>;
  using T = typename OperandsType::T;

 public:
  using Field = typename OperandsType::Field;

  template <class WallsType, class Backend, class Needs>
  RIDGELINE_COLD CheckedStepper(const Space& space, const Given& given,
                                const std::tuple<Views...>& views, const WallsType& walls,
                                const Compiled<Backend, Needs>& compiled)
      : space_(space),
        given_(given),
        operands_(views, Needs::either_order),
        options_(compiled.options),
        workspace_(compiled.workspace != nullptr ? *compiled.workspace : own_workspace_) {
    static_assert(std::is_same_v<WallsType, Walls> || std::is_same_v<WallsType, Boundaries>,
                  "a Stepper's walls are Walls or Boundaries");
    if constexpr (std::is_same_v<WallsType, Walls>) {
      check_stencil_walls(walls, axes, count_of(Scheme::fields & evolving), "stencil");
      walls_ = walls;
    }
    if constexpr (std::is_same_v<WallsType, Walls> && is_plain()) {
      start_stencil<Backend, Needs>(compiled.steps);
    } else {
      start_scheme<Backend>(Boundaries(walls));
    }
  }
  CheckedStepper(const CheckedStepper&) = delete;
  CheckedStepper& operator=(const CheckedStepper&) = delete;

  /// Finishes, and waits before it frees its memory.
  ~CheckedStepper() {
    try {
      // If the first step threw, there is nothing to bring.
      if (std::uncaught_exceptions() == 0 || !engine_->is_at_start()) finish();
      if (scheme_engine_ != nullptr) space_.fence();
      own_workspace_.release(space_);
    } catch (const std::exception& fault) {
      std::fprintf(stderr, "ridgeline: a Stepper could not bring its fields home: %s\n",
                   fault.what());
    }
  }

  /// Queues so many steps.
  void advance(Index steps) { take(steps, false); }
  void advance(Index steps, double dt) {
    check_steps(steps, "stencil"), set_dt(dt), advance(steps);
  }

  /// Takes the steps, and gives a reduction of the new fields, as from max_of().
  template <Fold Kind, class Expression>
  double advance(Index steps, double dt, const Reduction<Kind, Expression>& reduction) {
    set_dt(dt);
    return reduced<Kind, true>(reduction.expression, steps);
  }

  /// Takes steps until the residual's magnitude is at most `tolerance`, and at most `limit`. It
  /// looks after every `interval` steps. Throws NotFinite.
  template <Fold Kind, class Expression>
  Convergence advance_until(const Reduction<Kind, Expression>& residual, double tolerance,
                            Index limit, Index interval = 100) {
    if (is_nan(tolerance) || tolerance < 0)
      reject_stencil("the tolerance must not be negative or NaN");
    const Index first = step();
    Convergence state;
    const auto take_and_look = [&](Index steps) {
      state.residual = reduced<Kind, true>(residual.expression, steps);
      state.steps = step() - first;
      return state.converged = is_finite(state.residual) && std::abs(state.residual) <= tolerance;
    };
    watch(limit, interval, take_and_look);
    if (limit == 0) take_and_look(0);
    return state;
  }

  /// Takes the steps, or throws NotFinite.
  void advance_checked(Index steps, Index interval = 100) {
    watch(steps, interval, [&](Index some) { return advance(some), false; });
  }

  /// Queues so many steps, and leaves the fields in the caller's views. It may go on after that.
  void finish(Index steps = 0) {
    take(steps, true);
    if (!is_empty()) engine_->bring_home();
  }

  /// The length of the steps to come.
  void set_dt(double dt) {
    if (!is_finite(dt)) reject_stencil("dt is " + std::to_string(dt) + "; it must be finite");
    clock_.set_dt(dt);
  }
  /// For a run that goes on from an earlier one.
  void set_clock(Index step, double time) {
    check_steps(step, "stencil");
    if (!is_finite(time)) reject_stencil("the time must be finite");
    clock_.set(step, time);
  }
  Index step() const { return clock_.step; }
  double time() const { return clock_.time(); }

  /// Each step adds `values(step, k)` to a field's cell k.
  template <class Series>
  void inject(int slot, const std::vector<Place>& cells, const Series& values) {
    add_points(slot, cells, values, true);
  }
  /// Each step leaves the value of a field's cell k in `traces(step, k)`.
  template <class Series>
  void record(int slot, const std::vector<Place>& cells, const Series& traces) {
    static_assert(!std::is_const_v<typename Series::value_type>, "traces must be writable");
    add_points(slot, cells, traces, false);
  }

  // Of an expression over all cells. They wait for the steps.
  template <class Expression>
  double sum(const Expression& expression) {
    return reduced<Fold::sum, false>(expression, 0);
  }
  template <class Expression>
  double min(const Expression& expression) {
    return reduced<Fold::min, false>(expression, 0);
  }
  template <class Expression>
  double max(const Expression& expression) {
    return reduced<Fold::max, false>(expression, 0);
  }

  /// The fields and earlier levels are now those of `views`, which the next step reads and none
  /// writes.
  template <class... Starts>
  void start_from(const std::tuple<Starts...>& views) {
    static_assert(sizeof...(Starts) == count_of(evolving),
                  "start_from takes one view for each field, and then one for each earlier level");
    static_assert(
        (std::is_same_v<typename std::decay_t<Starts>::non_const_value_type, T> && ...) &&
            ((static_cast<int>(std::decay_t<Starts>::rank) == axes) && ...) &&
            (Kokkos::SpaceAccessibility<Space,
                                        typename std::decay_t<Starts>::memory_space>::accessible &&
             ...),
        "start_from takes views of the fields' type and rank, in memory that the space can reach");
    const Grids<T> start = operands_.beside(views);
    if (!is_empty()) engine_->start_from(start);
  }

  /// Where a field or an earlier level now is, until the next step. The caller may change its
  /// cells.
  Field field(int slot) {
    check_evolving(slot, evolving);
    if (engine_->is_at_start()) finish();
    return operands_.field(engine_->current(slot).data);
  }

  /// How it takes many steps.
  Mapping mapping() const { return is_empty() ? Mapping{} : engine_->mapping(); }

 private:
  /// Whether the StencilEngine can take it, as long as it has no points.
  static constexpr bool is_plain() {
    if constexpr (std::is_base_of_v<Stencil, Given>) {
      return !Given::takes_cell;
    } else {
      return false;
    }
  }

  const Geometry& geometry() const { return operands_.geometry(); }
  bool is_empty() const { return geometry().grid().cells() == 0; }

  /// Calls `act` with whether x is the first index, as a constant. It compiles only the orders that
  /// the views' types allow.
  template <bool EitherOrder = true, class Act>
  auto in_order(const Act& act) const {
    constexpr bool may_be_first = EitherOrder && OperandsType::may_be_first;
    constexpr bool may_be_last = !may_be_first || OperandsType::may_be_last;
    return geometry().x_first ? act(std::bool_constant<may_be_first>{})
                              : act(std::bool_constant<!may_be_last>{});
  }

  template <class Backend, class Needs>
  void start_stencil(Index steps) {
    const auto along = [&](int axis) {
      using AxisType = Axis<T, Given::fields>;
      const int index = geometry().index_of(axis);
      return index < 0 ? AxisType()
                       : AxisType(geometry().extent(axis), walls_.low[index], walls_.high[index]);
    };
    auto* const engine = new StencilEngine<Space, T, Given>(
        space_, {given_, along(0), along(1), along(2)}, operands_.home(), workspace_);
    engine_.reset(engine);
    in_order<Needs::either_order>([&](auto x_first) {
      constexpr bool order = decltype(x_first)::value;
      if constexpr (Needs::other_variants) {
        if (options_.variant == StencilVariant::generic)
          return engine->template plan<GenericTraits<Space>, Needs, order>(steps, options_);
      }
      engine->template plan<Backend, Needs, order>(steps, options_);
    });
  }

  template <class Backend>
  void start_scheme(const Boundaries& boundaries) {
    auto erased = in_order([&](auto x_first) {
      using Form = SchemeForm<Scheme, count, decltype(x_first)::value>;
      return ErasedScheme<Space, T>::template of<Backend, Form>(space_, as_scheme(given_));
    });
    auto engine = std::make_unique<SchemeEngine<Space, T>>(
        space_, std::move(erased), geometry(), operands_.home(), boundaries, options_, workspace_);
    if (engine_) finish();
    scheme_engine_ = engine.get(), engine_ = std::move(engine);
    has_own_tiles_ = std::is_same_v<Backend, Traits<Space>>;
    scheme_engine_->reserve();
  }

  void check_more(Index steps) const {
    check_steps(steps, "stencil");
    if (steps > most_steps - step()) reject_stencil("a Stepper takes fewer than 2^62 steps in all");
    if (steps > 0) series_.check_rows(step() + steps);
  }

  RIDGELINE_SHARED void take(Index steps, bool should_end_at_home) {
    check_more(steps);
    if (is_empty()) {
      clock_.step += steps;
    } else {
      engine_->take(steps, clock_, should_end_at_home);
    }
  }

  template <class Series>
  void add_points(int slot, const std::vector<Place>& cells, const Series& series,
                  bool are_sources) {
    if constexpr (is_series<Space, T, Series>()) {
      check_evolving(slot, evolving);
      const StridedMatrix<T> table = table_of<T>(series, cells.size(), are_sources);
      if (cells.empty()) return;
      if constexpr (is_plain()) {
        if (!options_.shape.empty()) options_.shape = always_fused;
        if (scheme_engine_ == nullptr) start_scheme<Traits<Space>>(Boundaries(walls_));
      }
      scheme_engine_->edges().add_points(slot, cells, are_sources, table);
      series_.keep(series);
    }
  }

  EdgeTables<Space, T>& edges() {
    if (scheme_engine_ != nullptr) return scheme_engine_->edges();
    if (!plain_edges_) {
      Outline outline = Outline::of<SchemeForm<Scheme, count, false>>(space_, as_scheme(given_));
      outline.radius = 0;  // a reduction checks its own
      plain_edges_ =
          std::make_shared<EdgeTables<Space, T>>(space_, geometry(), outline, Boundaries(walls_));
    }
    return *plain_edges_;
  }

  /// After so many steps. If it `MayFuse`, their last pass can take it.
  template <Fold Kind, bool MayFuse, class Expression>
  double reduced(const Expression& expression, Index steps) {
    using Stage = decltype(as_stage<count>(expression));
    if constexpr (is_expression<axes, count, Stage>()) {
      const Probe<Kind, Stage> probe{as_stage<count>(expression)};
      return in_order([&](auto x_first) {
        return this->template reduced_in_order<decltype(x_first)::value, MayFuse>(probe, steps);
      });
    } else {
      return 0;
    }
  }

  template <bool XFirst, bool MayFuse, class ProbeType>
  double reduced_in_order(const ProbeType& probe, Index steps) {
    using Form = SchemeForm<ProbeType, ProbeType::slots, XFirst>;
    const Outline outline = Outline::of<Form>(space_, probe);
    check_more(steps);
    const bool is_pointwise = check_expression(outline, geometry(), edges().on_host());
    if constexpr (MayFuse && !is_plain()) {
      const TiledPass* const last = scheme_engine_->last_single_pass(steps, clock_);
      if (is_pointwise && has_own_tiles_ && last != nullptr) {
        const Index teams = last->plan.teams();
        auto* const partials = partials_.template borrow<Partial<ProbeType::kind>>(space_, teams);
        const typename ErasedScheme<Space, T>::Launch launch = [&](const TiledPass& tiled,
                                                                   const SchemePass<T>& pass) {
          SchemeTiles<Traits<Space>, T, SchemeForm<Scheme, count, XFirst>>::launch(
              space_, as_scheme(given_), tiled, pass, probe, partials);
        };
        scheme_engine_->take_with(steps, clock_, &launch);
        return joined(space_, partials, teams);
      }
    }
    take(steps, false);
    if (is_empty()) return Partial<ProbeType::kind>{}.value;
    SchemePass<T> pass = edges().blank_pass();
    for (int slot = 0; slot < count; ++slot)
      pass.in[slot] =
          (has_slot(evolving, slot) ? engine_->current(slot) : operands_.home()[slot]).read_only();
    pass.moments[0] = {step(), time(), static_cast<T>(clock_.dt())};
    edges().set_times(1, [&](int /*version*/, int /*slot*/) { return std::optional(time()); });
    return plain_reduction<Form>(space_, probe, outline, pass, partials_);
  }

  template <class Take>
  void watch(Index limit, Index interval, const Take& take_some) {
    check_more(limit);
    if (interval < 1)
      reject_stencil("the interval is " + std::to_string(interval) + "; it must be at least 1");
    if (engine_->is_at_start()) finish();
    Checkpoint<Space, T> checkpoint(space_, *engine_, clock_, evolving, geometry().grid());
    take_watched(checkpoint, clock_, limit, interval, take_some,
                 [&] { return is_empty() || is_finite(max(Magnitude<axes, evolving>{})); });
  }

  Space space_;
  Given given_;
  OperandsType operands_;
  Walls walls_;
  StencilOptions options_;
  Clock clock_;
  Workspace<Space> own_workspace_, partials_;
  Workspace<Space>& workspace_;
  std::unique_ptr<Engine<T>> engine_;
  SchemeEngine<Space, T>* scheme_engine_ = nullptr;    // if that is the engine
  bool has_own_tiles_ = false;                         // of the space's own back end
  std::shared_ptr<EdgeTables<Space, T>> plain_edges_;  // else for reductions, once there is one
  KeptSeries series_;
};

template <class Space, class Given, class... Views>
using StepperBase = std::conditional_t<can_step<Space, Given, Views...>(),
                                       CheckedStepper<Space, Given, Views...>, MistakenStepper>;

}  // namespace RIDGELINE_ISA
}  // namespace detail

inline namespace RIDGELINE_ISA {

/// `Scheme` is a Stencil, or what stages() or an integrator gives. `views` are its slots in their
/// order, as from std::tie, and `walls` are Walls or Boundaries. Between steps, field() tells where
/// the fields are; finish() or the stepper's end brings them back to those views. Throws
/// std::invalid_argument for views or walls that do not match, or a read beyond a stencil's radius.
template <class Space, class Scheme, class... Views>
class Stepper : public detail::StepperBase<Space, Scheme, Views...> {
  using Base = detail::StepperBase<Space, Scheme, Views...>;
  using Tuple = std::tuple<Views...>;

 public:
  /// Without options, it compiles only `tuned`.
  template <class WallsType = Walls>
  Stepper(const Space& space, const Scheme& scheme, const Tuple& views, const WallsType& walls = {})
      : Base(space, scheme, views, walls, detail::Compiled<Traits<Space>, detail::OnlyTuned>{}) {}

  template <class WallsType = Walls>
  Stepper(const Space& space, const Scheme& scheme, const Tuple& views, const WallsType& walls,
          const StencilOptions& options)
      : Base(space, scheme, views, walls,
             detail::Compiled<Traits<Space>, detail::Everything>{options}) {}

  template <class Backend, class Needs, class WallsType = Walls>
  Stepper(const Space& space, const Scheme& scheme, const Tuple& views, const WallsType& walls,
          const detail::Compiled<Backend, Needs>& compiled)
      : Base(space, scheme, views, walls, compiled) {}
};

template <class Space, class Scheme, class... Views, class WallsType = Walls>
Stepper(const Space&, const Scheme&, const std::tuple<Views...>&, const WallsType& = {},
        const StencilOptions& = {}) -> Stepper<Space, Scheme, std::decay_t<Views>...>;
template <class Space, class Scheme, class... Views, class Backend, class Needs,
          class WallsType = Walls>
Stepper(const Space&, const Scheme&, const std::tuple<Views...>&, const WallsType&,
        const detail::Compiled<Backend, Needs>&) -> Stepper<Space, Scheme, std::decay_t<Views>...>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
