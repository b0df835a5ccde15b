#include "ridgeline/tests/support/stencils.hpp"

#include "../../examples/gray_scott/gray_scott.hpp"
#include "../../examples/wave/wave.hpp"
#include "ridgeline/tests/support/small_teams.hpp"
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

template <class Functor, class T, class Layout>
struct Runner {
  static constexpr int axes = Functor::axes, count = detail::argument_count<Functor>;
  static constexpr bool is_left = std::is_same_v<Layout, Kokkos::LayoutLeft>;
  // A call with options compiles every engine twice, which is worth it for one stencil.
  static constexpr bool has_generic = std::is_same_v<Functor, Upwind>;
  using View =
      Kokkos::View<std::conditional_t<axes == 1, T*, std::conditional_t<axes == 2, T**, T***>>,
                   Layout, Space>;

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
    const StencilOptions options{
        diffusion_variants.at(choice.variant == "small-teams" ? "tuned" : choice.variant),
        choice.shape};
    Workspace<Space> workspace;
    if (choice.variant != "small-teams") {
      if constexpr (has_generic) {
        last_stencil_mapping =
            advance(Space(), Functor{}, std::tie(views[Argument]...), walls, call.steps, options);
      } else {
        detail::advance_on<Traits<Space>>(Space(), Functor{}, walls, call.steps, options, workspace,
                                          views[Argument]...);
      }
    }
    if constexpr (has_small_teams<Space> && sizeof(T) == 4) {
      if (choice.variant == "small-teams")
        detail::advance_on<SmallTeams<Space>>(Space(), Functor{}, walls, call.steps, options,
                                              workspace, views[Argument]...);
    }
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
    PlainStencil<Functor, WiderValue<T>> loop(n, call.walls, [&](int grid, Long z, Long y, Long x) {
      return static_cast<T>(call.grids[grid][box.offset({z, y, x})]);
    });
    loop.advance(Functor{}, call.steps);
    Grids grids = call.grids;
    for (int grid = 0; grid < count; ++grid) {
      for (Long at = 0; at < box.cells(); ++at)
        grids[grid][at] = loop.at(grid, {at / n[2] / n[1], at / n[2] % n[1], at % n[2]});
    }
    return grids;
  }

  static TestedStencil described(const char* name) {
    TestedStencil made{name, axes, Functor::fields, count, unit_roundoff<T>, {}, run, plain};
    const auto add = [&](const char* variant, std::vector<std::string> shapes) {
      shapes.emplace_back();
      for (const std::string& shape : shapes)
        made.choices.push_back({Traits<Space>::name, variant, shape});
    };
    if (std::getenv("RIDGELINE_TEST_TEAMS") == nullptr) {
      add("naive", {}), add("single-step", {}), add("tuned", stencil_shapes<Space, T, Functor>());
      if (has_generic) add("generic", stencil_shapes<Space, T, Functor>(StencilVariant::generic));
    } else if constexpr (has_small_teams<Space> && sizeof(T) == 4) {
      add("small-teams", detail::FusedShapes<SmallTeams<Space>, T, detail::Rule<Functor>>::names());
    }
    return made;
  }
};

const std::vector<TestedStencil>& tested_stencils() {
  using Kokkos::LayoutLeft, Kokkos::LayoutRight;
  static const std::vector<TestedStencil> all{
      Runner<Upwind, float, LayoutLeft>::described("upwind"),
      Runner<Coupled, double, LayoutRight>::described("coupled"),
      Runner<GrayScott, float, LayoutRight>::described("gray-scott"),
      Runner<Wave, float, LayoutRight>::described("wave f32"),
      Runner<Wave, double, LayoutRight>::described("wave"),
      Runner<Diagonal, float, LayoutRight>::described("diagonal"),
      Runner<Mean, float, LayoutLeft>::described("mean left"),
      Runner<Mean, float, LayoutRight>::described("mean right"),
      Runner<Staggered, float, LayoutRight>::described("staggered"),
      Runner<Line, float, LayoutRight>::described("line")};
  return all;
}

/// Every field starts with the same values, and gets another expression of them.
struct Expressions : Stencil {
  static constexpr int axes = 1, fields = 6;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F a, F b, F c, F d, F e, F f) const {
    using std::min;
    return results(where(a() <= 0, 7, a()), where(b() >= 0, b(), 7), 1 / abs(c()), reciprocal(d()),
                   abs(-0.5) * min(e(), -e()), ridgeline::max(f(), ridgeline::sqrt(0.25)));
  }
};

template <class T>
Grids expressions_of(const std::vector<double>& values) {
  const StencilCall call{
      {1, 1, static_cast<Long>(values.size())}, {}, 1, Grids(Expressions::fields, values)};
  return Runner<Expressions, T, Kokkos::LayoutRight>::run({"", "tuned", ""}, call);
}
template Grids expressions_of<float>(const std::vector<double>&);
template Grids expressions_of<double>(const std::vector<double>&);

Grids mean_of_slice(const StencilCall& call, bool is_left) {
  const Long rows = call.extents[0], columns = call.extents[2];
  const auto on = [&](auto layout) {
    const Kokkos::View<float***, decltype(layout), Space> whole("whole", rows + 2, 3, columns + 2);
    const auto slice = [&](const auto& view) {
      return Kokkos::subview(view, std::pair<Long, Long>(1, rows + 1), 1,
                             std::pair<Long, Long>(1, columns + 1));
    };
    const auto host = Kokkos::create_mirror_view(whole);
    Grids grids = call.grids;
    for (Long at = 0; at < rows * columns; ++at)
      slice(host)(at / columns, at % columns) = static_cast<float>(grids[0][at]);
    Kokkos::deep_copy(whole, host);
    Walls walls;
    walls.low[0] = call.walls.low[0], walls.high[1] = call.walls.high[2];
    const Kokkos::View<float**, Kokkos::LayoutStride, Space> strided = slice(whole);
    advance(Space(), Mean{}, std::tie(strided), walls, call.steps);
    Kokkos::deep_copy(host, whole);
    for (Long at = 0; at < rows * columns; ++at)
      grids[0][at] = slice(host)(at / columns, at % columns);
    return grids;
  };
  return is_left ? on(Kokkos::LayoutLeft()) : on(Kokkos::LayoutRight());
}

std::string default_device_key() {
  return Traits<Space>::device_key(Space());
}

struct Reaching : Stencil {
  static constexpr int axes = 2;
  static constexpr bool has_earlier = true;
  int down, across, back;
  template <class F>
  KOKKOS_FUNCTION auto operator()(F f, F earlier) const {
    return f(down, across) + earlier(back, 0);
  }
};

std::vector<std::string> stencil_rejections() {
  using View = Kokkos::View<float**, Kokkos::LayoutRight, Space>;
  const View a("a", 4, 5), b("b", 5, 4);
  Walls lopsided;
  lopsided.low[1] = Wall::periodic();
  std::vector<std::string> texts;
  const auto attempt = [&](const auto& call) {
    try {
      call();
    } catch (const std::invalid_argument& fault) {
      texts.emplace_back(fault.what());
    }
  };
  for (const Reaching& stencil :
       {Reaching{{}, 2, 0, 0}, Reaching{{}, 1, -1, 0}, Reaching{{}, 0, 0, 1}})
    attempt([&] { detail::inspect(stencil); });
  attempt([&] { advance(Space(), GrayScott{}, std::tie(a, b), {}, 1); });
  attempt([&] { advance(Space(), GrayScott{}, std::tie(a, a), {}, 1); });
  attempt([&] { advance(Space(), GrayScott{}, std::tuple(a, View("c", 4, 5)), lopsided, 1); });
  Walls third = Walls::all(Wall::periodic());
  third.low[2] = Wall::fixed(1);
  attempt([&] { advance(Space(), GrayScott{}, std::tuple(a, View("c", 4, 5)), third, 1); });
  attempt([&] { advance(Space(), GrayScott{}, std::tuple(a, View("c", 4, 5)), {}, INT64_MAX); });
  return texts;
}

}  // namespace ridgeline::test
