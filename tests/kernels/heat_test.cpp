// Diffusion with walls, a field of kappa and sources, against the sum of each cell's fluxes.
#include <gmock/gmock.h>

#include "ridgeline/benchmarks/oracles/precision.hpp"
#include "ridgeline/tests/support/arrays.hpp"

namespace ridgeline::test {
namespace {

using Cell = std::array<Long, 3>;

template <class T>
std::vector<long double> by_fluxes(const DiffusionCall& call, const std::vector<T>& memory) {
  const Cell n = call.in.extents;
  const Window<3> dense{0, n, {n[1] * n[2], n[2], 1}};
  const auto kappa = [&](const Cell& cell) -> long double {
    return call.kappas ? memory[call.kappas->at(cell)] : call.kappa;
  };
  std::vector<long double> now;
  for_each_index(call.in, [&](const Cell& cell) { now.push_back(memory[call.in.at(cell)]); });
  for (Long step = 0; step < call.steps; ++step) {
    std::vector<long double> next = now;
    for_each_index(dense, [&](const Cell& cell) {
      const long double own = now[dense.at(cell)];
      long double change = call.sources ? memory[call.sources->at(cell)] : call.source;
      for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const Wall& wall = (face % 2 == 0 ? call.walls.low : call.walls.high)[axis];
        Cell other = cell;
        other[axis] += face % 2 * 2 - 1;
        const bool is_wall =
            (other[axis] < 0 || other[axis] == n[axis]) && wall.kind != Wall::Kind::periodic;
        if (n[axis] == 1 || (is_wall && wall.kind == Wall::Kind::insulated)) continue;
        other[axis] = is_wall ? cell[axis] : (other[axis] + n[axis]) % n[axis];
        const long double mean = 2 / (1 / kappa(cell) + 1 / kappa(other));
        change += mean * ((is_wall ? 2 * wall.value(0) - own : now[dense.at(other)]) - own) /
                  std::pow(call.spacing[axis], 2);
      }
      next[dense.at(cell)] += call.dt * change;
    });
    now = next;
  }
  return now;
}

template <class T>
class Heat : public testing::Test {
 protected:
  /// The bits of `terms` choose a constant source, a field of kappa and one of sources.
  void expect_right(const Cell& extents, const Walls& walls, Long steps, int terms,
                    Layout layout = Layout::right) {
    Arena<T> arena;
    DiffusionCall call{arena.template add<3>(extents, layout, true),
                       arena.template add<3>(extents, layout, false),
                       0.5,
                       0.125,
                       {1, steps % 2 == 0 ? 1 : 1.25, 1},
                       steps,
                       walls,
                       terms % 2 * 0.25};
    if ((terms & 2) != 0) {
      call.kappas = arena.template add<3>(extents, Layout::right, true);
      for_each_index(*call.kappas, [&](const Cell& cell) {
        T& value = arena.memory[call.kappas->at(cell)];
        value = value < -0.75 ? 0 : std::abs(value);
      });
    }
    if ((terms & 4) != 0) call.sources = arena.template add<3>(extents, layout, true);
    const std::vector<long double> expected = by_fluxes(call, arena.memory);
    for (const Choice& choice : choices<T>("diffusion")) {
      std::vector<T> memory = arena.memory;
      run(choice, call, memory);
      EXPECT_LE(worst_error(memory, call.out, expected), 12 * unit_roundoff<T>)
          << text(choice) << testing::PrintToString(extents) << " steps " << steps << " terms "
          << terms;
      EXPECT_TRUE(arena.untouched_outside(call.out, memory)) << text(choice);
    }
  }

  std::mt19937 engine_{4};
};
TYPED_TEST_SUITE(Heat, Precisions, PrecisionNames);

TYPED_TEST(Heat, EveryShapeAtEveryKindOfWall) {
  for (const Walls& walls :
       {Walls::all(Wall::periodic()), Walls::all(Wall::fixed(0.5)), random_walls(this->engine_)}) {
    this->expect_right({6, 68, 72}, walls, 8, 0);
    this->expect_right({5, 67, 21}, walls, 5, 1);
    this->expect_right({5, 6, 12}, walls, 3, 6);
  }
}

TYPED_TEST(Heat, SeededProblems) {
  const std::vector<Long> sides{1, 1, 2, 3, 5, 8, 19}, widths{1, 2, 4, 7, 16, 33, 132, 261};
  for (int trial = 0; trial < 64; ++trial) {
    const auto pick = [&](const auto& list) { return list[this->engine_() % list.size()]; };
    const Cell extents{pick(sides), pick(sides), pick(widths)};
    this->expect_right(extents, random_walls(this->engine_), 1 + trial % 7,
                       trial % 2 * (trial / 2 % 8), static_cast<Layout>(trial / 16));
  }
  for (const Long width : {1100, 1101}) {
    this->expect_right({1, 150, width}, {}, 11, 0);
    this->expect_right({150, 1, width}, random_walls(this->engine_), 11, 1);
  }
}

TYPED_TEST(Heat, ShortRowsAreTransposedWithTheirWallsAndFields) {
  for (const Cell& extents : {Cell{1, 301, 2}, Cell{70, 5, 3}, Cell{17, 260, 4}}) {
    for (const Layout layout : {Layout::right, Layout::padded}) {
      this->expect_right(extents, random_walls(this->engine_), 9, 1, layout);
      this->expect_right(extents, random_walls(this->engine_), 3, 6, layout);
    }
  }
}

TYPED_TEST(Heat, RefusesANegativeKappaAnotherShapeAndAnUnstableStep) {
  Arena<TypeParam> arena;
  const Window<3> field = arena.template add<3>({2, 3, 4}, Layout::right, true);
  DiffusionCall call{field, field, 0.01, 0.1, {1, 1, 1}, 1};
  const auto fault = [&] {
    return rejection([&] { run(choices<TypeParam>("diffusion").front(), call, arena.memory); });
  };
  call.steps = INT64_MAX;
  EXPECT_THAT(fault(), testing::HasSubstr("below 2^62"));
  call.steps = 1;
  call.kappas = arena.template add<3>({2, 3, 4}, Layout::right, true);
  EXPECT_THAT(fault(), testing::HasSubstr("negative"));
  for_each_index(*call.kappas, [&](const Cell& cell) { arena.memory[call.kappas->at(cell)] = 2; });
  EXPECT_THAT(fault(), testing::HasSubstr("use at most 0.0833"));
  call.kappas->extents = {2, 4, 3};
  EXPECT_THAT(fault(), testing::HasSubstr("kappa is 2x4x3; it must be 2x3x4"));
}

}  // namespace
}  // namespace ridgeline::test
