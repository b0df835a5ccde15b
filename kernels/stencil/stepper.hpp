// A stencil on its views, checked, planned and given memory once, and then stepped at will.
#pragma once

#include <cstdio>
#include <exception>
#include <tuple>

#include "ridgeline/kernels/stencil/buffers.hpp"
#include "ridgeline/kernels/stencil/pipeline.hpp"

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

template <class T, int Axes>
using DataOf = std::conditional_t<Axes == 1, T*, std::conditional_t<Axes == 2, T**, T***>>;

/// A layout names the contiguous index. For views that have only strides, those decide.
template <int Axes, class... Views>
bool is_x_first(const Views&... views) {
  if (Axes == 1 || any_has_layout<Kokkos::LayoutRight, Views...>) return false;
  // An axis of one cell counts as contiguous, but makes rows of one cell.
  const auto merit = [&](int axis) {
    return (0 + ... + (views.extent(axis) == 1 ? 1 : views.stride(axis) == 1 ? 2 : -32));
  };
  return any_has_layout<Kokkos::LayoutLeft, Views...> || merit(0) > merit(Axes - 1);
}

template <class Space, class Functor, class... Views>
constexpr bool can_step() {
  if constexpr (is_stencil<Functor>()) {
    return are_operands<Space, Functor, Views...>();
  } else {
    return false;
  }
}

/// Stands in for a stepper that has had its one compile error.
struct MistakenStepper {
  template <class... Arguments>
  explicit MistakenStepper(const Arguments&... /*arguments*/) {}
  template <class Views>
  void start_from(const Views& /*views*/) {}
  void advance(Index /*steps*/) {}
  void finish(Index /*steps*/ = 0) {}
  Mapping mapping() const { return {}; }
};

template <class Space, class Functor, class First, class... Others>
class CheckedStepper {
  using T = typename First::value_type;
  using Layout = std::conditional_t<
      (std::is_same_v<typename First::array_layout, typename Others::array_layout> && ...),
      typename First::array_layout, Kokkos::LayoutStride>;
  using PipelineType = Pipeline<Space, T, Functor>;
  static constexpr int axes = Functor::axes, arguments = argument_count<Functor>;
  static constexpr int evolving = Rule<Functor>::evolving;

 public:
  /// Of the views' layout, if they all have the same.
  using Field = Kokkos::View<DataOf<T, axes>, Layout, typename First::device_type>;

  template <class Backend, class Needs>
  RIDGELINE_COLD CheckedStepper(const Space& space, const Functor& stencil,
                                const std::tuple<First, Others...>& views, const Walls& walls,
                                const Compiled<Backend, Needs>& compiled)
      : space_(space),
        views_(views),
        x_first_(Needs::either_order &&
                 std::apply([](const auto&... each) { return is_x_first<axes>(each...); }, views)),
        step_(checked_step(stencil, walls)),
        workspace_(compiled.workspace != nullptr ? *compiled.workspace : own_workspace_) {
    const auto grids = grids_of(views);
    for (int argument = 0; argument < arguments; ++argument)
      step_.in[argument] = grids[argument].read_only();
    buffers_ = {grids, step_.extents(), Functor::fields, evolving};
    const Index steps = compiled.steps < 0 ? Index{1} << 20 : compiled.steps;
    if constexpr (Needs::other_variants) {
      if (compiled.options.variant == StencilVariant::generic)
        plan<GenericTraits<Space>, Needs>(steps, compiled.options);
    }
    if (!Needs::other_variants || compiled.options.variant != StencilVariant::generic)
      plan<Backend, Needs>(steps, compiled.options);
    if (compiled.steps < 0 && (!Functor::has_earlier || pipeline_.depth() > 1))
      buffers_.reserve_spare(space_, workspace_);
  }
  CheckedStepper(const CheckedStepper&) = delete;
  CheckedStepper& operator=(const CheckedStepper&) = delete;

  /// Finishes, and waits before it frees its memory.
  ~CheckedStepper() {
    try {
      // If the first step threw, there is nothing to bring.
      if (std::uncaught_exceptions() == 0 || !buffers_.is_at_start()) finish();
      own_workspace_.release(space_);
    } catch (const std::exception& fault) {
      std::fprintf(stderr, "ridgeline: a Stepper could not bring its fields home: %s\n",
                   fault.what());
    }
  }

  /// Queues so many steps.
  void advance(Index steps) { take(steps, false); }

  /// Queues so many steps, and leaves the fields in the caller's views. It may go on after that.
  void finish(Index steps = 0) {
    take(steps, true);
    if (!is_empty()) buffers_.bring_home(space_);
  }

  /// The fields and earlier levels are now those of `views`, which the next step reads and none
  /// writes.
  template <class... Views>
  void start_from(const std::tuple<Views...>& views) {
    static_assert(sizeof...(Views) == evolving,
                  "start_from takes one view for each field, and then one for each earlier level");
    static_assert(
        (std::is_same_v<typename std::decay_t<Views>::non_const_value_type, T> && ...) &&
            ((static_cast<int>(std::decay_t<Views>::rank) == axes) && ...) &&
            (Kokkos::SpaceAccessibility<Space,
                                        typename std::decay_t<Views>::memory_space>::accessible &&
             ...),
        "start_from takes views of the fields' type and rank, in memory that the space can reach");
    const auto both = lattices_of(std::tuple_cat(views_, views));
    check_grids(both.data(), arguments + evolving, evolving, axes, x_index());
    if (!is_empty()) buffers_.start_from(space_, grids_of(views));
  }

  /// Where a field or an earlier level now is, until the next step. The caller may change its
  /// cells.
  Field field(int argument) {
    if (argument < 0 || argument >= evolving) {
      reject_stencil("there is no field " + std::to_string(argument) +
                     "; fields and earlier levels are 0 to " + std::to_string(evolving - 1));
    }
    if (buffers_.is_at_start()) finish();
    const int home = buffers_.home_at(argument);
    return home < 0 ? spare_field(buffers_.current(argument).data) : home_field(home);
  }

  /// How it takes many steps.
  Mapping mapping() const { return is_empty() ? Mapping{} : pipeline_.mapping(); }

 private:
  int x_index() const { return x_first_ ? 0 : axes - 1; }
  bool is_empty() const { return step_.extents().cells() == 0; }

  template <class Views>
  static auto lattices_of(const Views& views) {
    return std::apply([](const auto&... each) { return std::array{lattice_of(each)...}; }, views);
  }

  template <class Views>
  typename Buffers<Space, T>::Grids grids_of(const Views& views) const {
    const auto grid = [&](const auto& view) {
      return PitchedGrid<T>{const_cast<T*>(view.data()),
                            axes == 3 ? static_cast<Index>(view.stride(1)) : 0,
                            axes > 1 ? static_cast<Index>(view.stride(axes - 1 - x_index())) : 0};
    };
    return std::apply(
        [&](const auto&... each) { return typename Buffers<Space, T>::Grids{grid(each)...}; },
        views);
  }

  Step<T, Functor> checked_step(const Functor& stencil, const Walls& walls) const {
    const auto grids = lattices_of(views_);
    check_grids(grids.data(), arguments, evolving, axes, x_index());
    check_stencil_walls(walls, axes, Functor::fields, "stencil");
    using AxisType = Axis<T, Functor::fields>;
    const auto along = [&](int index) {
      return AxisType(static_cast<int>(grids[0].extents[index]), walls.low[index],
                      walls.high[index]);
    };
    return {stencil, along(x_index()), axes == 3 ? along(1) : AxisType(),
            axes > 1 ? along(axes - 1 - x_index()) : AxisType()};
  }

  /// It compiles only the orders of indices that the views' types allow.
  template <class Backend, class Needs>
  void plan(Index steps, const StencilOptions& options) {
    constexpr bool may_be_first =
        axes > 1 && Needs::either_order && !any_has_layout<Kokkos::LayoutRight, First, Others...>;
    constexpr bool may_be_last =
        !may_be_first || !any_has_layout<Kokkos::LayoutLeft, First, Others...>;
    pipeline_ =
        (x_first_ ? PipelineType::template planned<Backend, Needs, may_be_first>
                  : PipelineType::template planned<Backend, Needs, !may_be_last>)(space_, step_,
                                                                                  step_.whole(),
                                                                                  steps, options,
                                                                                  false);
  }

  RIDGELINE_SHARED void take(Index steps, bool should_end_at_home) {
    check_steps(steps, "stencil");
    if (is_empty()) return;
    const int depth = pipeline_.depth();
    const bool shares_evenly = pipeline_.takes_any_depth();
    auto passes = ceil_div<Index>(steps, depth);
    // One more pass is cheaper than a copy.
    if (should_end_at_home && shares_evenly && passes < steps && !buffers_.end_at_home(passes))
      ++passes;
    for (; passes > 0; --passes) {
      const auto count =
          static_cast<int>(shares_evenly ? ceil_div(steps, passes) : lesser<Index>(steps, depth));
      // Only a pass that was launched counts.
      const auto next = buffers_.next_pass(space_, workspace_, count, passes, step_.in, step_.out);
      pipeline_.pass(space_, step_, count);
      buffers_.move_to(next);
      steps -= count;
    }
  }

  template <std::size_t Argument = 0>
  Field home_field(int argument) const {
    if constexpr (Argument + 1 < evolving) {
      if (argument != int{Argument}) return home_field<Argument + 1>(argument);
    }
    return std::get<Argument>(views_);
  }

  Field spare_field(T* data) const {
    Layout layout;
    std::size_t stride = 1;
    for (int axis = 0; axis < axes; ++axis) {
      const int index = x_first_ ? axis : axes - 1 - axis;
      layout.dimension[index] = std::get<0>(views_).extent(index);
      if constexpr (std::is_same_v<Layout, Kokkos::LayoutStride>) layout.stride[index] = stride;
      stride *= layout.dimension[index];
    }
    return Field(data, layout);
  }

  Space space_;
  std::tuple<First, Others...> views_;  // which so outlive it
  bool x_first_;                        // whether their first index is the contiguous one
  Step<T, Functor> step_;
  PipelineType pipeline_;
  Buffers<Space, T> buffers_;
  Workspace<Space> own_workspace_;
  Workspace<Space>& workspace_;
};

template <class Space, class Functor, class... Views>
using StepperBase = std::conditional_t<can_step<Space, Functor, Views...>(),
                                       CheckedStepper<Space, Functor, Views...>, MistakenStepper>;

}  // namespace RIDGELINE_ISA
}  // namespace detail

inline namespace RIDGELINE_ISA {

/// `views` are the stencil's arguments in their order, as from std::tie. Between steps, field()
/// tells where the fields are; finish() or the stepper's end brings them back to those views.
/// Throws std::invalid_argument for views that do not match, or a read beyond the stencil's radius.
template <class Space, class Functor, class... Views>
class Stepper : public detail::StepperBase<Space, Functor, Views...> {
  using Base = detail::StepperBase<Space, Functor, Views...>;
  using Tuple = std::tuple<Views...>;

 public:
  /// Without options, it compiles only `tuned`.
  Stepper(const Space& space, const Functor& stencil, const Tuple& views, const Walls& walls = {})
      : Base(space, stencil, views, walls, detail::Compiled<Traits<Space>, detail::OnlyTuned>{}) {}

  Stepper(const Space& space, const Functor& stencil, const Tuple& views, const Walls& walls,
          const StencilOptions& options)
      : Base(space, stencil, views, walls,
             detail::Compiled<Traits<Space>, detail::Everything>{options}) {}

  template <class Backend, class Needs>
  Stepper(const Space& space, const Functor& stencil, const Tuple& views, const Walls& walls,
          const detail::Compiled<Backend, Needs>& compiled)
      : Base(space, stencil, views, walls, compiled) {}
};

template <class Space, class Functor, class... Views>
Stepper(const Space&, const Functor&, const std::tuple<Views...>&, const Walls& = {},
        const StencilOptions& = {}) -> Stepper<Space, Functor, std::decay_t<Views>...>;
template <class Space, class Functor, class... Views, class Backend, class Needs>
Stepper(const Space&, const Functor&, const std::tuple<Views...>&, const Walls&,
        const detail::Compiled<Backend, Needs>&) -> Stepper<Space, Functor, std::decay_t<Views>...>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
