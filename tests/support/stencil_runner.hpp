// The tested stencils, and how each is run on a back end and by the plain loop.
#pragma once

#include "../../examples/gallery/gray_scott/gray_scott.hpp"
#include "../../examples/gallery/wave/wave.hpp"
#include "ridgeline/tests/support/stencils.hpp"
#include "ridgeline/tests/support/variants.hpp"

namespace ridgeline::test {

using Space = Kokkos::DefaultExecutionSpace;

/// Not symmetric: it carries the field one cell a step along x, and less along y and z.
struct Upwind : Stencil {
  static constexpr const char* name = "upwind";
  template <class F>
  KOKKOS_FUNCTION auto operator()(F f) const {
    return 0.5 * f(0, 0, -1) + 0.0625 * (f(0, 0, 1) + f(0, -1, 0) + f(1, 0, 0)) +
           0.1875 * f(0, 1, 0) + 0.125 * f(-1, 0, 0);
  }
};

struct Coupled : Stencil {
  static constexpr int fields = 2;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F a, F b) const {
    return results((a(0, 0, 1) + b(0, -1, 0) + a(1, 0, 0)) / 3,
                   max(b(0, 0, -1), a(0, 1, 0)) * 0.5 - 0.25 * abs(b(-1, 0, 0)));
  }
};

struct Diagonal : Stencil {
  static constexpr bool is_box = true;
  static constexpr int inputs = 1;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F f, F w) const {
    return 0.25 * (f(-1, 1, -1) + f(1, 0, 1) + f(0, -1, 0)) + 0.125 * w(1, 1, 0) * f(1, -1, -1) +
           0.125 * w(0, 0, -1);
  }
};

struct Mean : Stencil {
  static constexpr int axes = 2;
  static constexpr bool is_box = true;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F f) const {
    const auto row = [&](int i) { return f(i, -1) + f(i, 0) + f(i, 1); };
    return (row(-1) + row(0) + row(1)) / 9;
  }
};

struct Line : Stencil {
  static constexpr int axes = 1, radius = 3;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F f) const {
    return 0.25 * (f(-3) - f(2) + where(f(1) >= f(), f(1), f())) + 0.1 * sqrt(1 + f(-1) * f(-1));
  }
};

struct Staggered : Stencil {
  static constexpr int axes = 2, radius = 2, fields = 2, inputs = 1;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F a, F b, F w) const {
    return results(0.5 * (a(-2, 0) + b(0, 2)) - w(0, -1) * b(1, 0),
                   0.25 * (a(0, -2) - b(2, 0)) + w(2, 0) * a(0, 1));
  }
};

/// A wide box, with an earlier level and an input that is read at the cell alone.
struct Ripple : Stencil {
  static constexpr int axes = 2, radius = 2, inputs = 1;
  static constexpr bool is_box = true, has_earlier = true;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F u, F earlier, F w) const {
    return 0.25 * (u(-2, 1) + u(1, -2) + u(2, 2)) - 0.25 * earlier() + w() * u(-1, -1);
  }
};

struct Knight : Stencil {
  static constexpr int radius = 2;
  static constexpr bool is_box = true;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F f) const {
    return 0.25 * (f(-2, 1, -2) + f(1, -2, 1) + f(2, 2, 0) + f(0, -1, 2));
  }
};

/// Its offsets are not known when it is compiled.
struct Leapfrog : Stencil {
  static constexpr int inputs = 1;
  static constexpr bool has_earlier = true;
  int down = 1, across = -1;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F u, F earlier, F w) const {
    return 0.25 * (u(down, 0, 0) + u(0, across, 0) + u(0, 0, down) - earlier()) + w() * u(-1, 0, 0);
  }
};

template <class Functor, class T, class Layout, class Backend = Traits<Space>>
struct Runner {
  static constexpr int axes = Functor::axes, count = detail::argument_count<Functor>;
  static constexpr bool is_left = std::is_same_v<Layout, Kokkos::LayoutLeft>;
  // A call with options compiles every engine twice, which is worth it for one stencil.
  static constexpr bool is_own = std::is_same_v<Backend, Traits<Space>>,
                        has_generic = is_own && std::is_same_v<Functor, Upwind>;
  using View = Kokkos::View<detail::DataOf<T, axes>, Layout, Space>;

  using Needs =
      std::conditional_t<has_generic, detail::Everything, detail::OneBackend<detail::Everything>>;

  template <class Views>
  static void take_steps(const Views& views, const Walls& walls, const StencilCall& call,
                         const StencilOptions& options) {
    if (call.calls.empty()) {
      last_stencil_mapping = detail::advance_on<Backend, Needs>(Space(), Functor{}, views, walls,
                                                                call.steps, options, nullptr);
      return;
    }
    Stepper stepper(Space(), Functor{}, views, walls, detail::Compiled<Backend, Needs>{options});
    for (const Long steps : call.calls) {
      steps < 0 ? stepper.finish(-steps) : stepper.advance(steps);
      const View field = stepper.field(count - Functor::inputs - 1);
      Kokkos::deep_copy(Space(), Kokkos::View<T*, Space>(field.data(), 1), T{0.5});
    }
  }

  template <int... Argument>
  static Grids run_on(const Choice& choice, const StencilCall& call,
                      std::integer_sequence<int, Argument...> /*all*/) {
    const Triple n = call.extents;
    const Layout layout = axes == 1   ? Layout(n[2])
                          : axes == 2 ? Layout(n[0], n[2])
                                      : Layout(n[0], n[1], n[2]);
    Walls walls;
    for (int axis = 0; axis < axes; ++axis) {
      const int from = axis + 1 == axes ? 2 : axis;
      walls.low[axis] = call.walls.low[from], walls.high[axis] = call.walls.high[from];
    }
    const auto place = [&](Long at) {
      return is_left ? at / n[2] / n[1] + n[0] * (at / n[2] % n[1] + n[1] * (at % n[2])) : at;
    };
    Grids grids = call.grids;
    std::array<View, count> views;
    for (int grid = 0; grid < count; ++grid) {
      views[grid] = View("grid", layout);
      const auto host = Kokkos::create_mirror_view(views[grid]);
      for (std::size_t at = 0; at < host.size(); ++at)
        host.data()[place(at)] = static_cast<T>(grids[grid][at]);
      Kokkos::deep_copy(views[grid], host);
    }
    take_steps(std::tie(views[Argument]...), walls, call,
               {diffusion_variants.at(choice.variant), choice.shape});
    for (int grid = 0; grid < count; ++grid) {
      const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), views[grid]);
      for (std::size_t at = 0; at < host.size(); ++at) grids[grid][at] = host.data()[place(at)];
    }
    return grids;
  }

  static Grids run(const Choice& choice, const StencilCall& call) {
    return run_on(choice, call, std::make_integer_sequence<int, count>{});
  }

  static Grids plain(const StencilCall& call) {
    const Triple n = call.extents;
    const Box box{{}, n};
    Grids grids = call.grids;
    for (const Long steps : call.calls.empty() ? std::vector{call.steps} : call.calls) {
      PlainStencil<Functor, WiderValue<T>> loop(
          n, call.walls, [&](int grid, Long z, Long y, Long x) {
            return static_cast<T>(grids[grid][box.offset({z, y, x})]);
          });
      loop.advance(Functor{}, std::abs(steps));
      for (int grid = 0; grid < count; ++grid) {
        for (Long at = 0; at < box.cells(); ++at)
          grids[grid][at] = loop.at(grid, {at / n[2] / n[1], at / n[2] % n[1], at % n[2]});
      }
      if (!call.calls.empty()) grids[count - Functor::inputs - 1][0] = 0.5;
    }
    return grids;
  }

  static TestedStencil described(const char* name) {
    TestedStencil made{name, axes, Functor::fields, count, unit_roundoff<T>, {}, run, plain};
    const auto add = [&](const char* variant, std::vector<std::string> shapes) {
      if (is_own || shapes.empty()) shapes.emplace_back();
      for (const std::string& shape : shapes)
        made.choices.push_back({Traits<Space>::name, variant, shape});
    };
    if (is_own) add("naive", {});
    add("single-step", {}), add("tuned", detail::FusedShapes<Backend, T, Functor>::names());
    if (has_generic) add("generic", stencil_shapes<Space, T, Functor>(StencilVariant::generic));
    return made;
  }
};

template <class Backend>
std::vector<TestedStencil> stencils_on() {
  using Kokkos::LayoutLeft, Kokkos::LayoutRight;
  return {Runner<Upwind, float, LayoutLeft, Backend>::described("upwind"),
          Runner<Coupled, double, LayoutRight, Backend>::described("coupled"),
          Runner<GrayScott, float, LayoutRight, Backend>::described("gray-scott"),
          Runner<Wave, float, LayoutRight, Backend>::described("wave f32"),
          Runner<Wave, double, LayoutRight, Backend>::described("wave"),
          Runner<Diagonal, float, LayoutRight, Backend>::described("diagonal"),
          Runner<Mean, float, LayoutLeft, Backend>::described("mean left"),
          Runner<Mean, float, LayoutRight, Backend>::described("mean right"),
          Runner<Staggered, float, LayoutRight, Backend>::described("staggered"),
          Runner<Ripple, float, LayoutLeft, Backend>::described("ripple"),
          Runner<Knight, float, LayoutRight, Backend>::described("knight"),
          Runner<Leapfrog, float, LayoutRight, Backend>::described("leapfrog"),
          Runner<Line, float, LayoutRight, Backend>::described("line")};
}

}  // namespace ridgeline::test
