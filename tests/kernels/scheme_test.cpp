// Stages, walls, points and integrators against the oracle.
#include <gmock/gmock.h>

#include "ridgeline/tests/support/arrays.hpp"
#include "ridgeline/tests/support/scheme_cases.hpp"

namespace ridgeline::test {
namespace {

/// A test for each scheme, which ends at its first case that fails.
class Schemes : public testing::TestWithParam<const char*> {
 protected:
  void expect_like_the_oracle(const SchemeSetup& setup, Long steps, bool has_points) {
    if (HasFailure()) return;
    SchemeTrial trial(scheme, setup);
    // A GPU fuses a full pass or nothing.
    const int depth = trial.steppers.back()->mapping().fused_steps;
    if (scheme.has_gpu_strategy) steps = std::max<Long>(steps, depth + 1);
    if (has_points) add_points(trial, setup, steps);
    const double dt = dice.dt();
    trial.on_all([&](auto& each) { each.advance(steps, dt); });
    trial.expect_agreement_at_home();
    fused_cases += depth > 1 ? 1 : 0;
    fusable_cases += depth > 1 || !may_lack_images(setup) ? 1 : 0;
  }

  /// A GPU's pipeline does not hold the image of a one-sided read, about a node of the slowest
  /// axis.
  bool may_lack_images(const SchemeSetup& setup) const {
    const auto is_slowest_node = [&](const FaceRule& rule) {
      return rule.placement == FaceRule::node &&
             rule.axis == (scheme.is_left ? scheme.axes - 1 : 0);
    };
    return scheme.has_gpu_strategy &&
           std::any_of(setup.faces.begin(), setup.faces.end(), is_slowest_node);
  }

  void add_points(SchemeTrial& trial, const SchemeSetup& setup, Long rows) {
    const Points sources = dice.sources(scheme, setup, rows);
    Points receivers = dice.receivers(scheme, setup, rows);
    if (!sources.cells.empty()) receivers.cells[0] = sources.cells[0];
    trial.on_all([&](auto& each) { each.inject(sources), each.record(receivers); });
  }

  void take_a_seeded_call(SchemeTrial& trial, const SchemeSetup& setup, Long rows) {
    const Long steps = dice.among({0, 1, 1, 2, 3, 5, 8});
    const double dt = dice.dt(), value = dice.value();
    const int slot = dice.slot_of(scheme, {Role::field, Role::earlier}), call = dice.between(0, 6);
    const Triple cell = dice.cell(setup.extents);
    if (call == 0) add_points(trial, setup, rows);
    trial.on_all([&](auto& each) {
      if (call == 1) each.set_cell(slot, cell, value);
      if (call == 2) each.set_clock(steps, value);
      if (call == 3) each.set_dt(dt);
      if (call == 4) return each.finish(steps);
      call < 4 ? each.advance(steps) : each.advance(steps, dt);
    });
  }

  /// A GPU's registers may hold only one step of an integrator's stages.
  void expect_most_cases_fused() const {
    if ((scheme.integrator == Integrator::none || !scheme.has_gpu_strategy) && !HasFailure()) {
      EXPECT_GT(2 * fused_cases, fusable_cases);
    }
  }

  const TestedScheme& scheme = scheme_named(GetParam());
  SchemeDice dice{
      static_cast<unsigned>(&scheme - tested_schemes().data() + 16 * GTEST_FLAG_GET(random_seed))};
  int fusable_cases = 0, fused_cases = 0;
};

INSTANTIATE_TEST_SUITE_P(, Schemes,
                         testing::Values("yee", "separation", "shot", "roaming", "drift", "euler",
                                         "ssp_rk3", "rk4", "rkl2"),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(Schemes, EachKindOfWallAllRound) {
  using R = FaceRule;
  for (const auto& [kind, placement] : {std::pair{R::even, R::face},
                                        {R::periodic, R::face},
                                        {R::even, R::node},
                                        {R::odd, R::face},
                                        {R::odd, R::node},
                                        {R::odd, R::outer_node},
                                        {R::fixed, R::face},
                                        {R::fixed, R::node},
                                        {R::fixed, R::outer_node},
                                        {R::gradient, R::face},
                                        {R::gradient, R::node},
                                        {R::convective, R::face},
                                        {R::convective, R::node},
                                        {R::outflow, R::face},
                                        {R::frozen, R::face}}) {
    SchemeSetup setup = dice.setup(scheme, {scheme.axes == 3 ? 7 : 18, 9, dice.among({24, 27})});
    for (int face = 0; face < 2 * scheme.axes; ++face)
      setup.faces.push_back(dice.face(face / 2, face % 2, R::every_field, kind, placement));
    expect_like_the_oracle(setup, 4, false);
  }
  expect_most_cases_fused();
}

TEST_P(Schemes, SeededWallsAndPointsOnGridsDownToOneCell) {
  for (int trial = 0; trial < 40; ++trial) {
    const auto side = [&] { return dice.among({1, 2, 3, 4, 5, 6, 8, 11}); };
    const Triple sides{side(), side(), dice.among({1, 2, 3, 4, 5, 8, 15, 16, 17, 36})};
    expect_like_the_oracle(dice.walled_setup(scheme, sides), 1 + trial % 7, trial % 2 == 1);
  }
}

// Quick enough for the small teams, whose tiles these grids exceed, and for a GPU's sanitizers.
TEST_P(Schemes, SeededWallsAndPointsOnAFewSmallTiles) {
  for (int trial = 0; trial < 8; ++trial) {
    Triple sides = scheme.axes == 3
                       ? Triple{dice.between(3, 5), dice.between(9, 14), dice.between(25, 40)}
                       : Triple{dice.between(13, 18), 1, dice.between(40, 24 * scheme.radius + 56)};
    if (trial % 2 == 0) sides[2] += 16 - sides[2] % 16;
    SchemeSetup setup = dice.walled_setup(scheme, sides);
    if (trial % 4 == 0) setup.padding = 0;
    expect_like_the_oracle(setup, 2, trial > 1);
  }
  expect_most_cases_fused();
}

TEST_P(Schemes, SeededWallsAndPointsOnSeveralTiles) {
  for (int trial = 0; trial < (scheme.axes == 3 ? 4 : 8); ++trial) {
    Triple sides = scheme.axes == 3
                       ? Triple{dice.between(5, 12), dice.between(41, 50), dice.between(71, 140)}
                       : Triple{dice.between(17, 48), 1, dice.between(301, 600)};
    if (trial % 4 < 2) sides[2] += 4 - sides[2] % 4;
    const SchemeSetup setup = dice.walled_setup(scheme, sides);
    expect_like_the_oracle(setup, dice.between(3, scheme.axes == 3 ? 5 : 9), trial % 2 == 1);
  }
  expect_most_cases_fused();
}

TEST_P(Schemes, SeededWallsAndPointsOnLongRowsAndTallColumns) {
  const Long rows = scheme.axes == 3 ? 3 : 9;
  for (const Triple& sides : {Triple{rows, 3, dice.between(2101, 2300)}, Triple{rows, 2, 4200},
                              Triple{dice.between(300, 500), 4, dice.between(5, 20)}})
    expect_like_the_oracle(dice.walled_setup(scheme, sides), 5, true);
}

TEST_P(Schemes, SeededCallsWithChangingSteps) {
  constexpr Long calls = 6, rows = 8 * (calls + 1);
  for (int round = 0; round < 8 && !HasFailure(); ++round) {
    const Triple sides{dice.between(6, scheme.axes == 3 ? 9 : 24), 10, dice.between(20, 70)};
    const SchemeSetup setup = dice.walled_setup(scheme, sides);
    SchemeTrial trial(scheme, setup);
    trial.on_all([](auto& each) { each.set_dt(1.0 / 32); });
    for (int call = 0; call < calls && !HasFailure(); ++call) {
      take_a_seeded_call(trial, setup, rows);
      if (dice.one_in(2)) trial.expect_agreement();
    }
    trial.expect_agreement_at_home();
  }
}

TEST_P(Schemes, WallsOfTheFirstFormTakePointsToo) {
  std::mt19937 engine(9);
  for (int trial = 0; trial < 4; ++trial) {
    SchemeSetup setup = dice.setup(scheme, {scheme.axes == 3 ? 6 : 20, 9, 60 + trial});
    const Walls drawn = random_walls(engine, scheme.name == "drift" ? 2 : 1);
    setup.walls = Walls{};
    for (int axis = 0; axis < scheme.axes; ++axis)
      setup.walls->low[axis] = drawn.low[axis], setup.walls->high[axis] = drawn.high[axis];
    expect_like_the_oracle(setup, 6, true);
  }
}

TEST(SchemeCalls, PointsMayJoinAPlainStencilThatHasTakenSteps) {
  const TestedScheme& scheme = scheme_named("drift");
  SchemeDice dice(1);
  for (const Long before : {1, 2, 7}) {
    SchemeSetup setup = dice.setup(scheme, {30, 1, 70});
    setup.walls = Walls::all(Wall::fixed(0.5, -0.25));
    SchemeTrial trial(scheme, setup);
    const Points sources = dice.sources(scheme, setup, 16);
    const Points receivers = dice.receivers(scheme, setup, 16);
    trial.on_all([&](auto& each) {
      each.advance(before), each.record(receivers), each.advance(3);
      each.inject(sources), each.advance(6);
    });
    trial.expect_agreement_at_home();
  }
}

TEST(SchemeCalls, TheShortFormLeavesTheResultInTheViews) {
  const TestedScheme& scheme = scheme_named("separation");
  SchemeDice dice(2);
  for (const Long steps : {0, 1, 2, 7}) {
    const SchemeSetup setup = dice.walled_setup(scheme, {21, 1, 50});
    SchemeOracle oracle(scheme, setup);
    oracle.advance(steps);
    EXPECT_EQ(differences(separation_after(setup, steps)[0], oracle.field(0), setup.extents,
                          oracle.tolerance()),
              "")
        << steps << " steps";
  }
}

// On a uniform field each right-hand side is an ODE that is nonlinear and depends on time.
TEST(SchemeIntegrators, EachConvergesAtItsOrder) {
  for (const auto& [name, order, steps] :
       {std::tuple{"euler", 1, 32}, {"rkl2", 2, 32}, {"ssp_rk3", 3, 6}, {"rk4", 4, 16}}) {
    const TestedScheme& scheme = scheme_named(name);
    SchemeSetup setup = SchemeDice(3).setup(scheme, {1, 1, 1});
    setup.grids.assign(scheme.views(), {1.0});
    for (const Choice& choice : scheme.choices) {
      const auto error = [&](Long count) {
        const double dt = 2.0 / static_cast<double>(count);
        setup.coefficients.euler_dt = dt / 6;  // five stages
        const auto stepper = scheme.start(choice, setup);
        stepper->advance(count, dt);
        return std::abs(stepper->field(0)[0] - 0.2);
      };
      EXPECT_NEAR(std::log2(error(steps) / error(2 * steps)), order, 0.2) << name << text(choice);
    }
  }
}

// The steps are up to 54 times Euler's longest, and two lie exactly where a stage is added.
TEST(SchemeIntegrators, Rkl2TakesTheFewestStagesThatAreStable) {
  const TestedScheme& scheme = scheme_named("rkl2");
  SchemeSetup setup = SchemeDice(4).setup(scheme, {12, 1, 20});
  setup.coefficients.euler_dt = 1.0 / 64;
  SchemeTrial trial(scheme, setup);
  for (const double ratio : {0.5, 1.0, 1.01, 2.5, 2.51, 54.0, 7.0}) {
    trial.on_all([&](auto& each) { each.advance(2, ratio / 64); });
    trial.expect_agreement();
  }
}

}  // namespace
}  // namespace ridgeline::test
