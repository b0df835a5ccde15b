#include "ridgeline/tests/support/stencils.hpp"

#include "ridgeline/tests/support/small_teams.hpp"
#include "ridgeline/tests/support/stencil_runner.hpp"

namespace ridgeline::test {

const std::vector<TestedStencil>& tested_stencils() {
  static const std::vector<TestedStencil> all = [] {
    if constexpr (has_small_teams<Space>) {
      if (std::getenv("RIDGELINE_TEST_TEAMS") != nullptr) return stencils_on_small_teams();
    }
    return stencils_on<Traits<Space>>();
  }();
  return all;
}

/// Every field starts with the same values, and gets another expression of them.
struct Expressions : Stencil {
  static constexpr int axes = 1, fields = 16;
  bool yes = true;
  template <class F, class... Others>
  KOKKOS_FUNCTION auto operator()(F field, Others... /*same*/) const {
    using std::min;
    const auto x = yes ? field() : 0.0;
    const auto logic = where(x == 4, 1, 0) + where(x != 0, 2, 0) + where(!(x < 1), 4, 0) +
                       where(x > 0 && yes && x < 2, 8, 0) + where(!yes || x < 0 || 1 == x, 16, 0);
    return results(3, where(x <= 0, 7, x), where(x >= 0, x, 7), 1 / abs(x), reciprocal(x),
                   abs(-0.5) * min(x, -x), ridgeline::max(x, ridgeline::sqrt(0.25)), logic,
                   pow(x, 3) + ridgeline::pow(2, 0.0), pow(x, -2), pow(x, 1.5) + pow(2, x), sqrt(x),
                   exp(x), log(x), sin(x) + 2 * cos(x), tanh(x));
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
    attempt([&] { advance(Space(), stencil, std::tuple(a, View("c", 4, 5)), {}, 1); });
  attempt([&] { advance(Space(), GrayScott{}, std::tie(a, b), {}, 1); });
  attempt([&] { advance(Space(), GrayScott{}, std::tie(a, a), {}, 1); });
  attempt([&] { advance(Space(), GrayScott{}, std::tuple(a, View("c", 4, 5)), lopsided, 1); });
  Walls third = Walls::all(Wall::periodic());
  third.low[2] = Wall::fixed(1);
  attempt([&] { advance(Space(), GrayScott{}, std::tuple(a, View("c", 4, 5)), third, 1); });
  attempt([&] { advance(Space(), GrayScott{}, std::tuple(a, View("c", 4, 5)), {}, INT64_MAX); });
  Stepper stepper(Space(), GrayScott{}, std::tuple(a, View("c", 4, 5)));
  attempt([&] { stepper.field(2); });
  attempt([&] { stepper.advance(-1); });
  attempt([&] { stepper.start_from(std::tuple(View("d", 4, 5), a)); });
  return texts;
}

}  // namespace ridgeline::test
