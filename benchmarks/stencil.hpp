// Makes a stencil a benchmark; docs/stencil-reference.md has more. The stencil needs a `name`, and
// may have
//
//   static Walls walls()                                 by default insulated
//   static double start(int argument, double noise)      by default the noise, which is in (-1, 1)
#pragma once

#include <deque>

#include "ridgeline/benchmarks/baselines/arguments.hpp"
#include "ridgeline/benchmarks/kernel.hpp"
#include "ridgeline/benchmarks/oracles/stencil_oracle.hpp"
#include "ridgeline/kernels/stencil/stencil.hpp"

namespace ridgeline {
namespace detail {

template <class T>
using WallsOf = decltype(accepts<Walls>(T::walls()));
template <class T>
using StartOf = decltype(accepts<double>(T::start(0, 0.0)));

/// Fills a row of a grid from one period of its start.
template <class T>
struct RepeatStart {
  const T* period;
  T* grid;
  Index ny, nx, pz, py, px, spread;  // `spread` threads share a row

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index row = thread / spread;
    const T* const source = period + (row / ny % pz * py + row % ny % py) * px;
    for (Index x = thread % spread; x < nx; x += spread)
      grid[row * nx + x] = source[static_cast<unsigned>(x) % static_cast<unsigned>(px)];
  }
};

template <class Functor, class Space, class T>
class StencilCase {
  static constexpr int axes = Functor::axes, count = argument_count<Functor>,
                       written = count - Functor::inputs;
  static constexpr Index period = stencil_periods[0] * stencil_periods[1] * stencil_periods[2];

 public:
  static constexpr bool reset_before_each_run = true;

  StencilCase(const Space& space, const Problem& problem)
      : space_(space),
        extents_{axes > 1 ? problem.sides().back() : 1, axes == 3 ? problem["ny"] : 1,
                 problem["nx"]},
        steps_(problem.steps()),
        oracle_(Functor{}, extents_, walls_as_triple(walls(), axes), steps_, start) {
    for (const Index extent : extents_) int_extent(extent, 2);
    for (Index at = 0; at < count * period; ++at) {
      const Index cell = at % period, row = cell / stencil_periods[2];
      periods_.host()[at] =
          start(static_cast<int>(at / period), row / stencil_periods[1], row, cell);
    }
    periods_.upload();
    for (int argument = 0; argument < count; ++argument) {
      Buffer<Space, T>& grid =
          grids_.emplace_back("ridgeline::stencil::grid", Box{{}, extents_}.cells());
      fill(Kokkos::DefaultHostExecutionSpace(), periods_.host(), argument, grid.host());
      grid.upload();
    }
  }

  void reset() {
    for (int argument = 0; argument < written; ++argument)
      fill(space_, periods_.data(), argument, grids_[argument].data());
  }
  Check check() {
    return oracle_.check([&](int argument) { return grids_[argument].download(); });
  }

  StencilArguments<T> arguments() {
    StencilArguments<T> all{{},
                            static_cast<int>(extents_[2]),
                            static_cast<int>(extents_[axes == 2 ? 0 : 1]),
                            static_cast<int>(extents_[axes == 2 ? 1 : 0]),
                            steps_};
    for (int argument = 0; argument < count; ++argument)
      all.grids[argument] = grids_[argument].data();
    return all;
  }

  RIDGELINE_COLD static std::vector<Variant> variants() {
    const auto of = [](const char* label, StencilVariant kind, std::vector<std::string> shapes) {
      const auto run = [kind](StencilCase& self, const std::string& shape) {
        return self.run({kind, shape}, std::make_integer_sequence<int, count>{});
      };
      Variant made = variant<StencilCase>(label, run, std::move(shapes));
      made.reads_tuning = true;
      return made;
    };
    return {of("naive", StencilVariant::naive, {}),
            of("single-step", StencilVariant::single_step, {}),
            of("tuned", StencilVariant::tuned, stencil_shapes<Space, T, Functor>())};
  }

 private:
  static Walls walls() {
    if constexpr (has<WallsOf, Functor>) {
      Walls given = Functor::walls();
      check_stencil_walls(given, axes, Functor::fields, Functor::name);
      return given;
    } else {
      return {};
    }
  }

  static T start(int argument, Index z, Index y, Index x) {
    const auto [pz, py, px] = stencil_periods;
    const double noise = random_value(1 + argument, (z % pz * py + y % py) * px + x % px);
    if constexpr (has<StartOf, Functor>) {
      return static_cast<T>(Functor::start(argument, noise));
    } else {
      return static_cast<T>(noise);
    }
  }

  template <class Where>
  void fill(const Where& where, const T* periods, int argument, T* grid) const {
    const Index spread = is_host_space<Where> ? 1 : 128;
    const auto [pz, py, px] = stencil_periods;
    Kokkos::parallel_for("ridgeline::stencil::start",
                         Kokkos::RangePolicy<Where, Kokkos::IndexType<Index>>(
                             where, 0, extents_[0] * extents_[1] * spread),
                         RepeatStart<T>{periods + argument * period, grid, extents_[1], extents_[2],
                                        pz, py, px, spread});
  }

  auto view(int argument) const {
    const Kokkos::LayoutRight layout =
        axes == 1   ? Kokkos::LayoutRight(extents_[2])
        : axes == 2 ? Kokkos::LayoutRight(extents_[0], extents_[2])
                    : Kokkos::LayoutRight(extents_[0], extents_[1], extents_[2]);
    return Kokkos::View<DataOf<T, axes>, Kokkos::LayoutRight, typename Space::memory_space>(
        grids_[argument].data(), layout);
  }

  template <int... Argument>
  Mapping run(const StencilOptions& options, std::integer_sequence<int, Argument...> /*all*/) {
    // What advance() calls, without compiling the variant `generic` as well.
    return advance_on<Traits<Space>, OneBackend<Everything>>(
        space_, Functor{}, std::tuple(view(Argument)...), walls_, steps_, options, &workspace_);
  }

  Space space_;
  Triple extents_;  // z, y, x
  Index steps_;
  Walls walls_ = walls();
  StencilOracle<Functor, T> oracle_;
  Buffer<Space, T> periods_{"ridgeline::stencil::period", count* period};
  std::deque<Buffer<Space, T>> grids_;
  Workspace<Space> workspace_;
};

template <class Functor>
struct StencilDefinition {
  static constexpr const char* name = Functor::name;
  static constexpr auto axes = [] {
    constexpr std::array all{"nx", "ny", "nz"};
    std::array<const char*, Functor::axes> own{};
    for (std::size_t axis = 0; axis < own.size(); ++axis) own[axis] = all[axis];
    return own;
  }();
  static constexpr std::size_t outermost_axis = Functor::axes - 1;
  static constexpr int grids = argument_count<Functor> + Rule<Functor>::evolving;

  static Cost cost(const Problem& problem, int word_bytes) {
    Count cells = 1;
    for (const std::int64_t side : problem.sides()) cells = cells * side;
    const Count updates = cells * problem.steps();
    OperationCounts work;
    check_footprints(Footprints(Rule<Functor>(Functor{}), &work));
    return {updates * work.operations,
            updates * (argument_count<Functor> + Functor::fields) * word_bytes,
            cells * grids * word_bytes, updates};
  }

  static std::vector<Size> default_sizes(const Target& target) {
    int bits = target.is_gpu() || target.threads > 4 ? 27 : 24;  // of the number of cells
    while (bits > 12 &&
           (std::int64_t{2} << bits) * grids * target.word_bytes > target.processor.free_bytes)
      bits -= 3;
    return {{std::int64_t{1} << bits / Functor::axes}};
  }
  static std::int64_t default_steps(const Size& /*size*/, const Target& /*target*/) {
    return Functor::radius > 1 ? 8 : 24;
  }

  template <class Space, class T>
  using Case = StencilCase<Functor, Space, T>;
};

/// A mistaken stencil has had its one compile error, and gets no more.
struct NoStencil : Stencil {
  static constexpr const char* name = "";
  static constexpr int axes = 1;
  template <class F>
  RIDGELINE_INLINE auto operator()(F f) const {
    return f();
  }
};

template <class Functor>
constexpr bool is_named_stencil() {
  if constexpr (is_stencil<Functor>()) {
    static_assert(has<Name, Functor>,
                  "a stencil's benchmark needs: static constexpr const char* name");
    static_assert(!Functor::takes_cell,
                  "StencilBenchmark takes no stencil that knows its cell; examples/gallery shows "
                  "how to benchmark a whole simulation");
    return has<Name, Functor> && !Functor::takes_cell;
  } else {
    return false;
  }
}

}  // namespace detail

/// What ridgeline_add_kernel takes as its DEFINITION.
template <class Functor>
using StencilBenchmark = detail::StencilDefinition<
    std::conditional_t<detail::is_named_stencil<Functor>(), Functor, detail::NoStencil>>;

}  // namespace ridgeline
