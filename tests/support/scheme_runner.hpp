// How a tested scheme is given to a Stepper on a back end, and to the oracle.
#pragma once

#include "ridgeline/tests/support/scheme_list.hpp"
#include "ridgeline/tests/support/scheme_memory.hpp"

namespace ridgeline::test {

/// What a functor gets from the oracle for an argument.
struct PlainArgument {
  const PlainCell& cell;
  std::size_t argument;

  KOKKOS_FUNCTION double operator()(int i = 0, int j = 0, int k = 0) const {
    return cell.arguments[argument][i * cell.strides[0] + j * cell.strides[1] + k];
  }
};

/// And for its cell.
struct PlainPosition {
  const PlainCell& cell;

  KOKKOS_FUNCTION double index(int axis) const { return static_cast<double>(cell.indices[axis]); }
  template <class Table>
  KOKKOS_FUNCTION double along(int axis, const Table& /*table*/) const {
    return cell.entries[axis];
  }
  KOKKOS_FUNCTION Long step() const { return cell.step; }
  KOKKOS_FUNCTION double time() const { return cell.time; }
  KOKKOS_FUNCTION double dt() const { return cell.dt; }
};

template <class Functor, std::size_t... Argument>
auto plain_call(const Functor& functor, const PlainCell& cell,
                std::index_sequence<Argument...> /*all*/) {
  if constexpr (Functor::takes_cell) {
    return functor(PlainArgument{cell, Argument}..., PlainPosition{cell});
  } else {
    return functor(PlainArgument{cell, Argument}...);
  }
}

template <class Functor, int... Slot>
PlainStage plain_stage(const Placed<Functor, Slot...>& part) {
  const auto update = [functor = part.functor](const PlainCell& cell, double* values) {
    const auto next = plain_call(functor, cell, std::make_index_sequence<sizeof...(Slot)>{});
    if constexpr (Functor::fields == 1) {
      values[0] = next;
    } else {
      std::copy_n(next.of, Functor::fields, values);
    }
  };
  return {{Slot...}, Functor::fields, Functor::has_earlier, update};
}

template <class Functor, int... Slot>
auto library_stage(const Placed<Functor, Slot...>& part) {
  return on<Slot...>(part.functor);
}

/// A scheme, and views for it that hold a setup's grids.
template <class Scheme>
struct SchemeOperands {
  using T = typename Scheme::Scalar;
  using Space = Kokkos::DefaultExecutionSpace;
  using Data = detail::DataOf<T, Scheme::axes>;
  using View = Kokkos::View<Data, typename Scheme::Layout, Space>;
  static constexpr int count =
      static_cast<int>(Scheme::roles.size()) - (Scheme::roles.back() == Role::temporary ? 1 : 0);

  PoisonedMemory<T> memory;
  std::array<View, count> grids;

  explicit SchemeOperands(const SchemeSetup& setup) {
    for (int slot = 0; slot < count; ++slot) {
      grids[slot] =
          memory.template grid<Scheme::axes, typename Scheme::Layout>(setup.extents, setup.padding);
      Cells<T>(grids[slot]).write(setup.grids.at(slot));
    }
  }

  Grids read() const {
    Grids values;
    for (const View& grid : grids) values.push_back(Cells<T>(grid).read());
    return values;
  }

  /// Those of inputs are const.
  auto views() const { return views(std::make_index_sequence<count>{}); }
  template <std::size_t... Slot>
  auto views(std::index_sequence<Slot...> /*all*/) const {
    return std::tuple<
        std::conditional_t<Scheme::roles[Slot] == Role::input, typename View::const_type, View>...>(
        grids[Slot]...);
  }

  static auto stages_of(const SchemeSetup& setup) {
    const auto parts = Scheme::parts(setup.coefficients, setup.extents);
    if constexpr (Scheme::is_bare) {
      return std::get<0>(parts).functor;
    } else {
      return std::apply([](const auto&... part) { return stages(library_stage(part)...); }, parts);
    }
  }

  static auto scheme_of(const SchemeSetup& setup) {
    if constexpr (Scheme::integrator == Integrator::euler) {
      return euler(stages_of(setup));
    } else if constexpr (Scheme::integrator == Integrator::ssp_rk3) {
      return ssp_rk3(stages_of(setup));
    } else if constexpr (Scheme::integrator == Integrator::rk4) {
      return rk4(stages_of(setup));
    } else if constexpr (Scheme::integrator == Integrator::rkl2) {
      return rkl2(stages_of(setup), setup.coefficients.euler_dt);
    } else {
      return stages_of(setup);
    }
  }
};

/// Views that have only strides are contiguous along their last index here.
template <class Layout>
struct SchemeNeeds : detail::OneBackend<detail::Everything> {
  static constexpr bool either_order = !std::is_same_v<Layout, Kokkos::LayoutStride>;
};

template <class Backend>
inline constexpr bool is_own_backend =
    std::is_same_v<Backend, Traits<Kokkos::DefaultExecutionSpace>>;

template <class Backend, class Scheme>
auto stepper_for(const SchemeOperands<Scheme>& operands, const Choice& choice,
                 const SchemeSetup& setup) {
  const StencilVariant variant = choice.variant == "naive"   ? StencilVariant::naive
                                 : choice.variant == "tuned" ? StencilVariant::tuned
                                                             : StencilVariant::single_step;
  const detail::Compiled<Backend, SchemeNeeds<typename Scheme::Layout>> compiled{
      {variant, choice.shape}};
  const auto with = [&](const auto& walls) {
    return Stepper(Kokkos::DefaultExecutionSpace(), SchemeOperands<Scheme>::scheme_of(setup),
                   operands.views(), walls, compiled);
  };
  // A plain stencil between Walls has tests of its own on other back ends.
  if constexpr (is_own_backend<Backend>) {
    if (setup.walls) return with(*setup.walls);
  }
  return with(boundaries_of(setup));
}

template <class Scheme, class Backend>
class SchemeRunner final : public Simulation {
  using Operands = SchemeOperands<Scheme>;
  using T = typename Scheme::Scalar;
  static constexpr int last_view = Operands::count - 1;
  // Reductions always run on the space's own back end.
  static constexpr bool is_own = is_own_backend<Backend>,
                        has_expressions = is_own && Scheme::has_expressions;

 public:
  SchemeRunner(const Choice& choice, const SchemeSetup& setup)
      : operands_(setup), stepper_(stepper_for<Backend>(operands_, choice, setup)) {}

  void advance(Long steps) override { stepper_.advance(steps); }
  void advance(Long steps, double dt) override { stepper_.advance(steps, dt); }
  void finish(Long steps) override { stepper_.finish(steps); }
  void set_dt(double dt) override { stepper_.set_dt(dt); }
  void set_clock(Long step, double time) override { stepper_.set_clock(step, time); }
  Long step() override { return stepper_.step(); }
  double time() override { return stepper_.time(); }
  Mapping mapping() override { return stepper_.mapping(); }

  std::vector<double> field(int slot) override { return Cells<T>(stepper_.field(slot)).read(); }
  void set_cell(int slot, const Triple& cell, double value) override {
    Cells<T>(stepper_.field(slot)).write(cell, value);
  }
  Grids views() override { return operands_.read(); }
  bool is_padding_untouched() override { return operands_.memory.is_padding_untouched(); }

  void inject(const Points& sources) override {
    const auto values = operands_.memory.series(sources);
    Cells<T>(values).write(sources.values);
    stepper_.inject(sources.slot, sources.cells, values);
  }
  void record(const Points& receivers) override {
    const auto values = operands_.memory.series(receivers);
    stepper_.record(receivers.slot, receivers.cells, values);
    traces_.emplace_back(values);
  }
  Grids traces() override {
    Grids values;
    for (const Cells<T>& trace : traces_) values.push_back(trace.read());
    return values;
  }

  double reduce(Reducer reducer, Expression expression) override {
    return with_expression(expression, [&](const auto& of) {
      return reducer == Reducer::sum   ? stepper_.sum(of)
             : reducer == Reducer::min ? stepper_.min(of)
                                       : stepper_.max(of);
    });
  }
  double advance(Long steps, double dt, Reducer reducer, Expression expression) override {
    return with_expression(expression, [&](const auto& of) {
      return reducer == Reducer::sum   ? stepper_.advance(steps, dt, sum_of(of))
             : reducer == Reducer::min ? stepper_.advance(steps, dt, min_of(of))
                                       : stepper_.advance(steps, dt, max_of(of));
    });
  }
  RunOutcome advance_until([[maybe_unused]] double tolerance, [[maybe_unused]] Long most_steps,
                           [[maybe_unused]] Long interval) override {
    RunOutcome outcome;
    if constexpr (has_expressions) {
      try {
        const Convergence found =
            stepper_.advance_until(max_of(local()), tolerance, most_steps, interval);
        outcome = {found.converged, found.steps, found.residual};
      } catch (const NotFinite& fault) {
        outcome.not_finite_at = fault.step();
      }
    }
    return outcome;
  }
  RunOutcome advance_checked([[maybe_unused]] Long steps, [[maybe_unused]] Long interval) override {
    RunOutcome outcome;
    if constexpr (has_expressions) {
      try {
        stepper_.advance_checked(steps, interval);
      } catch (const NotFinite& fault) {
        outcome.not_finite_at = fault.step();
      }
    }
    return outcome;
  }

  static TestedScheme described() {
    const std::string backend = is_own ? Traits<typename Operands::Space>::name : "small teams";
    std::vector<Choice> choices;
    if (is_own)
      choices = {{backend, "naive", ""}, {backend, "single-step", ""}, {backend, "tuned", ""}};
    choices.push_back({backend, "tuned", "fused"});
    return {Scheme::name,
            Scheme::axes,
            Scheme::radius,
            std::is_same_v<typename Scheme::Layout, Kokkos::LayoutLeft>,
            std::numeric_limits<T>::epsilon() / 2,
            Scheme::integrator,
            {Scheme::roles.begin(), Scheme::roles.end()},
            !is_own || !is_host_space<typename Operands::Space>,
            choices,
            start,
            plain};
  }

 private:
  static std::unique_ptr<Simulation> start(const Choice& choice, const SchemeSetup& setup) {
    return std::make_unique<SchemeRunner>(choice, setup);
  }

  static PlainScheme plain(const SchemeSetup& setup) {
    return {std::apply([](const auto&... part) { return std::vector{plain_stage(part)...}; },
                       Scheme::parts(setup.coefficients, setup.extents)),
            {plain_stage(placed<0, last_view>(Local{})), plain_stage(placed<0>(Slope{}))}};
  }

  /// Bare where it takes every view.
  static auto local() {
    if constexpr (Operands::count == 2) {
      return Local{};
    } else {
      return on<0, last_view>(Local{});
    }
  }

  template <class Reduce>
  static double with_expression([[maybe_unused]] Expression expression,
                                [[maybe_unused]] const Reduce& reduce) {
    if constexpr (has_expressions) {
      return expression == Expression::local ? reduce(local()) : reduce(on<0>(Slope{}));
    } else {
      throw std::logic_error("this scheme has no expressions");
    }
  }

  Operands operands_;
  decltype(stepper_for<Backend>(std::declval<Operands>(), {}, {})) stepper_;
  std::vector<Cells<T>> traces_;
};

template <class Backend, class... Schemes>
std::vector<TestedScheme> described_schemes() {
  return {SchemeRunner<Schemes, Backend>::described()...};
}

template <class Backend>
std::vector<TestedScheme> schemes_on() {
  return described_schemes<Backend, YeeScheme, SeparationScheme, ShotScheme, RoamingScheme,
                           DriftScheme, EulerScheme, SspRk3Scheme, Rk4Scheme, Rkl2Scheme>();
}

}  // namespace ridgeline::test
