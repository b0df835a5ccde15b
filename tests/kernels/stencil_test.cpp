#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <numeric>

#include "ridgeline/tests/support/arrays.hpp"
#include "ridgeline/tests/support/stencils.hpp"

namespace ridgeline::test {
namespace {

const TestedStencil& stencil_named(std::string_view name) {
  const auto& all = tested_stencils();
  return *std::find_if(all.begin(), all.end(),
                       [&](const TestedStencil& one) { return one.name == name; });
}

void expect_like_the_plain_loop(const TestedStencil& stencil, Triple extents, const Walls& walls,
                                Long steps, std::mt19937& engine,
                                const std::vector<Long>& calls = {}) {
  if (stencil.axes < 3)
    extents = {stencil.axes == 1 ? 1 : extents[0] + extents[1] - 1, 1, extents[2]};
  StencilCall call{extents, walls, steps,
                   Grids(stencil.arguments, std::vector<double>(Box{{}, extents}.cells())), calls};
  std::uniform_real_distribution<float> values(0, 0.125F);
  for (auto& grid : call.grids)
    std::generate(grid.begin(), grid.end(), [&] { return values(engine); });
  const Grids expected = stencil.plain(call);
  for (const Choice& choice : stencil.choices) {
    const Grids found = stencil.run(choice, call);
    Long wrong = 0;
    for (int grid = 0; grid < stencil.arguments; ++grid) {
      for (std::size_t at = 0; at < found[grid].size(); ++at)
        wrong += std::abs(found[grid][at] - expected[grid][at]) <=
                         16 * stencil.roundoff * static_cast<double>(steps + 1)
                     ? 0
                     : 1;
    }
    EXPECT_EQ(wrong, 0) << stencil.name << ", " << text(choice) << ", "
                        << testing::PrintToString(extents) << ", steps " << steps;
  }
}

TEST(Stencils, EveryShapeAgreesWithThePlainLoopAtEveryKindOfWall) {
  std::mt19937 engine(2);
  for (const TestedStencil& stencil : tested_stencils()) {
    for (const Walls& walls : {Walls{}, Walls::all(Wall::periodic()), Walls::all(Wall::fixed(0.25)),
                               random_walls(engine, stencil.fields)}) {
      expect_like_the_plain_loop(stencil, {6, 72, 136}, walls, 8, engine);
      expect_like_the_plain_loop(stencil, {5, 70, 35}, walls, 5, engine);
    }
  }
}

TEST(Stencils, ManyPassesOverLongRaggedRows) {
  std::mt19937 engine(4);
  for (const TestedStencil& stencil : tested_stencils()) {
    for (const Walls& walls : {Walls{}, random_walls(engine, stencil.fields)})
      expect_like_the_plain_loop(stencil, {19, 8, 257}, walls, 25, engine);
  }
}

TEST(Stencils, SeededGridsDownToOnesSmallerThanTheRadius) {
  std::mt19937 engine(3);
  const std::vector<Long> sides{1, 2, 3, 4, 5, 7, 8, 12, 17, 33},
      widths{1, 2, 3, 4, 6, 8, 15, 16, 17, 64, 130, 257, 516, 1031};
  for (const TestedStencil& stencil : tested_stencils()) {
    for (int trial = 0; trial < 40; ++trial) {
      const Triple extents{sides[engine() % sides.size()], sides[engine() % sides.size()],
                           widths[engine() % widths.size()]};
      expect_like_the_plain_loop(stencil, extents, random_walls(engine, stencil.fields), trial % 11,
                                 engine);
    }
  }
}

TEST(Stencils, AStepperTakesSeededCallsAndShowsItsFieldsBetweenThem) {
  std::mt19937 engine(6);
  for (const TestedStencil& stencil : tested_stencils()) {
    for (int trial = 0; trial < 6; ++trial) {
      std::vector<Long> calls(4);
      for (Long& steps : calls) steps = std::array{1, 1, 1, 0, 2, 5, 9, -1, -4}[engine() % 9];
      expect_like_the_plain_loop(stencil, {9, 26, 40 + trial}, random_walls(engine, stencil.fields),
                                 20, engine, calls);
    }
  }
}

TEST(Stencils, SeededGridsOfSeveralTilesAndRuns) {
  std::mt19937 engine(7);
  const auto up_to = [&](int most) { return static_cast<Long>(1 + engine() % most); };
  for (const TestedStencil& stencil : tested_stencils()) {
    for (int trial = 0; trial < 6; ++trial) {
      const Long width = up_to(stencil.axes == 1 ? 20000 : stencil.axes == 2 ? 1200 : 140);
      expect_like_the_plain_loop(stencil, {up_to(30), up_to(70), width},
                                 random_walls(engine, stencil.fields), up_to(9), engine);
    }
  }
}

// A CPU takes many short rows in a turn, and these go round its rings several times.
TEST(Stencils, SeededFlatGridsThatAreTallAndNarrow) {
  std::mt19937 engine(8);
  const auto up_to = [&](int most) { return static_cast<Long>(1 + engine() % most); };
  for (const TestedStencil& stencil : tested_stencils()) {
    for (int trial = 0; stencil.axes == 2 && trial < 9; ++trial) {
      expect_like_the_plain_loop(stencil, {300 + up_to(400), 1, up_to(40)},
                                 random_walls(engine, stencil.fields), 1 + trial, engine);
    }
  }
}

TEST(Stencils, BoxesInputsEarlierLevelsAndLinesAllFuse) {
  for (const char* name : {"mean left", "staggered", "ripple", "line", "coupled"}) {
    const TestedStencil& stencil = stencil_named(name);
    const Triple extents{stencil.axes > 1 ? 20 : 1, stencil.axes > 2 ? 64 : 1, 256};
    const auto is_named = [](const Choice& choice) { return !choice.shape.empty(); };
    const auto named = std::find_if(stencil.choices.begin(), stencil.choices.end(), is_named);
    ASSERT_TRUE(named != stencil.choices.end()) << name;
    stencil.run(
        *named,
        {extents, {}, 8, Grids(stencil.arguments, std::vector<double>(Box{{}, extents}.cells()))});
    EXPECT_GT(last_stencil_mapping.fused_steps, 1) << name;
  }
}

// A GPU's grid has at most 65535 blocks along all but its first axis.
TEST(Stencils, LongAndThin) {
  std::mt19937 engine(5);
  expect_like_the_plain_loop(stencil_named("wave f32"), {131073, 1, 3}, {}, 1, engine);
  expect_like_the_plain_loop(stencil_named("wave f32"), {1, 131073, 3}, {}, 1, engine);
  expect_like_the_plain_loop(stencil_named("gray-scott"), {131073, 1, 2}, {}, 2, engine);
}

TEST(Stencils, NoAxisComesFirstWhereFixedWallsMeet) {
  StencilCall call{{8, 1, 8}, {}, 1, Grids(1, std::vector<double>(64, 50))};
  call.walls.low[0] = Wall::fixed(100);
  call.walls.low[2] = Wall::fixed(0);
  for (const char* name : {"mean left", "mean right"}) {
    for (const Choice& choice : stencil_named(name).choices)
      EXPECT_NEAR(stencil_named(name).run(choice, call)[0][0], 50, 1e-5) << name << text(choice);
  }
}

TEST(Stencils, TheStridesOfASubviewDecideItsContiguousIndex) {
  for (const Triple& extents : {Triple{9, 1, 21}, Triple{1, 1, 21}, Triple{9, 1, 1}}) {
    StencilCall call{extents, {}, 3, Grids(1, std::vector<double>(extents[0] * extents[2]))};
    std::iota(call.grids[0].begin(), call.grids[0].end(), 0);
    call.walls.low[0] = Wall::fixed(3);
    call.walls.high[2] = Wall::fixed(-20);
    const Grids expected = stencil_named("mean left").plain(call);
    for (const bool is_left : {true, false}) {
      EXPECT_THAT(mean_of_slice(call, is_left)[0],
                  testing::Pointwise(testing::DoubleNear(1e-3), expected[0]));
    }
  }
}

TEST(Stencils, UpwindCarriesAPulseAtItsExactSpeed) {
  const TestedStencil& upwind = stencil_named("upwind");
  const Box box{{}, {25, 25, 25}};
  StencilCall call{box.last, {}, 8, Grids(1, std::vector<double>(box.cells()))};
  call.grids[0][box.offset({12, 12, 12})] = 1;
  for (const Choice& choice : upwind.choices) {
    const std::vector<double> field = upwind.run(choice, call).front();
    std::array<double, 3> centre{};
    for (Long at = 0; at < box.cells(); ++at) {
      const Triple cell{at / 625, at / 25 % 25, at % 25};
      for (int axis = 0; axis < 3; ++axis)
        centre[axis] += field[at] * static_cast<double>(cell[axis] - 12);
    }
    EXPECT_THAT(centre, testing::Pointwise(testing::DoubleNear(1e-5), {0.5, -1.0, 3.5}))
        << text(choice);
  }
}

// With a time step that is exact for the mode, what is left of the error is the Laplacian's.
TEST(Stencils, AStandingWaveConvergesAtEighthOrder) {
  const TestedStencil& wave = stencil_named("wave");
  for (const Choice& choice : wave.choices) {
    const auto error = [&](Long n) {
      const double angle = 2 * M_PI / static_cast<double>(n), v = 0.04,
                   turn = std::acos(1 - 1.5 * v * angle * angle);
      const Box box{{}, {n, n, n}};
      StencilCall call{box.last, Walls::all(Wall::periodic()), n / 2 + n / 4,
                       Grids(3, std::vector<double>(box.cells(), v))};
      for (Long at = 0; at < box.cells(); ++at) {
        call.grids[0][at] = 1;
        for (const Long index : {at / n / n, at / n % n, at % n})
          call.grids[0][at] *= std::sin(angle * static_cast<double>(index));
        call.grids[1][at] = call.grids[0][at] * std::cos(turn);
      }
      const Long peak = box.offset({n / 4, n / 4, n / 4});
      return std::abs(wave.run(choice, call)[0][peak] -
                      std::cos(turn * static_cast<double>(call.steps)));
    };
    EXPECT_NEAR(std::log2(error(12) / error(24)), 8, 0.3) << text(choice);
  }
}

Mapping upwind_mapping(const Choice& choice, const Triple& extents) {
  stencil_named("upwind").run(
      choice, {extents, {}, 12, Grids(1, std::vector<double>(Box{{}, extents}.cells()))});
  return last_stencil_mapping;
}

std::vector<Choice> named_shapes(const std::string& variant) {
  std::vector<Choice> named;
  for (const Choice& choice : stencil_named("upwind").choices) {
    if (choice.variant == variant && !choice.shape.empty()) named.push_back(choice);
  }
  return named;
}

TEST(Stencils, GenericRunsOnTheGenericBackEnd) {
  EXPECT_THAT(upwind_mapping(named_shapes("generic").at(0), {8, 8, 8}).primitives,
              testing::AnyOf("plain loops", "team scratch"));
}

/// Saves another shape for each of two sizes that the cost model treats alike, and exits with the
/// number of calls that did not take theirs.
[[noreturn]] void exit_with_tuning_misses(const std::string& path) {
  const std::vector<Choice> shapes = named_shapes("tuned");
  const Long side = shapes[0].backend == "cuda" ? 256 : 64;
  const std::array<std::pair<Long, std::string>, 2> winners{
      {{side, shapes.front().shape}, {2 * side, shapes.back().shape}}};
  std::ofstream file(path);
  file << R"({"tuning_version": 1, "winners": [)";
  for (const auto& [length, shape] : winners) {
    file << (length == side ? "" : ",") << R"({"device": ")" << default_device_key()
         << R"(", "kernel": "upwind", "variant": "tuned", "precision": "f32", "size_class": ")"
         << length << 'x' << side << 'x' << side << R"(", "shape": ")" << shape
         << R"(", "among": []})";
  }
  file << "]}" << std::flush;
  setenv("RIDGELINE_TUNING", path.c_str(), 1);
  int misses = 0;
  for (const auto& [length, shape] : winners)
    misses += upwind_mapping({"", "tuned", ""}, {length, side, side}).shape == shape ? 0 : 1;
  std::filesystem::remove(path);
  std::_Exit(misses);
}

// In a process of its own, as the file is read once.
TEST(Stencils, ASavedShapeIsTaken) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_with_tuning_misses(testing::TempDir() + "tuning-" + std::to_string(getpid())),
              testing::ExitedWithCode(0), "");
}

std::array<double, 16> scalar_expressions(double x) {
  const double logic = (x == 4 ? 1 : 0) + (x != 0 ? 2 : 0) + (x < 1 ? 0 : 4) +
                       (x > 0 && x < 2 ? 8 : 0) + (x < 0 || x == 1 ? 16 : 0);
  return {3,
          x <= 0 ? 7 : x,
          x >= 0 ? x : 7,
          1 / std::abs(x),
          1 / x,
          0.5 * std::min(x, -x),
          std::max(x, 0.5),
          logic,
          std::pow(x, 3) + 1,
          std::pow(x, -2),
          std::pow(x, 1.5) + std::pow(2, x),
          std::sqrt(x),
          std::exp(x),
          std::log(x),
          std::sin(x) + 2 * std::cos(x),
          std::tanh(x)};
}

TEST(Stencils, CellsComputeAsScalarsDo) {
  const std::vector<double> values{NAN, 0.0, -0.0, HUGE_VAL, -HUGE_VAL, 4, -0.25, 1, 0.125, -16};
  for (const auto& [found, roundoff] : {std::pair(expressions_of<float>(values), 0x1p-24),
                                        std::pair(expressions_of<double>(values), 0x1p-53)}) {
    for (std::size_t at = 0; at < values.size(); ++at) {
      const std::array expected = scalar_expressions(values[at]);
      for (std::size_t field = 0; field < expected.size(); ++field) {
        const bool is_exact = field < 10 || !std::isfinite(expected[field]);
        const double error = is_exact ? 0 : 8 * roundoff * std::abs(expected[field]);
        EXPECT_THAT(found[field][at], testing::NanSensitiveDoubleNear(expected[field], error))
            << "expression " << field << " of " << values[at];
      }
    }
  }
}

TEST(Stencils, MistakesAreNamedBeforeAnythingRuns) {
  using testing::HasSubstr;
  EXPECT_THAT(
      stencil_rejections(),
      testing::ElementsAre(HasSubstr("2 cells away, but the radius is 1"), HasSubstr("diagonal"),
                           HasSubstr("argument 2 is read at a neighbour"),
                           HasSubstr("view 2 (5x4) must have the extents of the first"),
                           HasSubstr("overlaps view 1"), HasSubstr("axis 1 has one periodic face"),
                           HasSubstr("set on axis 2, but the views' last axis is 1"),
                           HasSubstr("below 2^62"), HasSubstr("no field 2"),
                           HasSubstr("steps is -1"), HasSubstr("view 4 (4x5) overlaps view 1")));
}

}  // namespace
}  // namespace ridgeline::test
