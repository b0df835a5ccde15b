// Sums, minima and maxima, and the runs that go by them.
#include <gmock/gmock.h>

#include "ridgeline/tests/support/scheme_cases.hpp"

namespace ridgeline::test {
namespace {

constexpr std::array reducers{Reducer::sum, Reducer::min, Reducer::max};
constexpr std::array expressions{Expression::local, Expression::slope};

class SchemeReductions : public testing::TestWithParam<const char*> {
 protected:
  /// Against a plain loop over the stepper's own fields, so that one cell too many shows.
  void expect_reduction(double found, Simulation& stepper, const SchemeSetup& setup,
                        Reducer reducer, Expression expression) const {
    SchemeOracle oracle(scheme, setup);
    oracle.set_clock(stepper.step(), stepper.time());
    for (int slot = 0; slot < scheme.views(); ++slot) {
      if (scheme.roles[slot] != Role::input) oracle.set_field(slot, stepper.field(slot));
    }
    const auto cells = static_cast<double>(Box{{}, setup.extents}.cells());
    EXPECT_NEAR(found, oracle.reduce(reducer, expression),
                scheme.roundoff * (64 + (reducer == Reducer::sum ? 16 * cells : 0)))
        << "reducer " << static_cast<int>(reducer) << ", expression "
        << static_cast<int>(expression);
  }

  Triple seeded_sides() {
    return {dice.among({1, 5, 18, 37}), 1, dice.among({1, 7, 33, 64, 310, 332})};
  }

  /// One source, which is zero but for the last of so many steps.
  static Points spike(Long steps, double value) {
    Points points{0, {{9, 11, 0}}, 64, 1, std::vector<double>(64)};
    points.values[steps - 1] = value;
    return points;
  }

  const TestedScheme& scheme = scheme_named(GetParam());
  SchemeDice dice{static_cast<unsigned>(5 + GTEST_FLAG_GET(random_seed))};
};

INSTANTIATE_TEST_SUITE_P(, SchemeReductions, testing::Values("separation", "shot", "ssp_rk3"),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(SchemeReductions, AgreeWithPlainLoopsAloneAndInsideAdvance) {
  for (int round = 0; round < 8 && !HasFailure(); ++round) {
    const SchemeSetup setup = dice.walled_setup(scheme, seeded_sides());
    SchemeTrial trial(scheme, setup);
    const Points sources = dice.sources(scheme, setup, 32);
    if (round % 2 == 1) trial.on_all([&](auto& each) { each.inject(sources); });
    for (const Reducer reducer : reducers) {
      for (const Expression expression : expressions) {
        const Long steps = dice.among({0, 1, 1, 2, 5});
        const double dt = dice.dt();
        trial.oracle.advance(steps, dt);
        for (std::size_t one = 0; one < trial.steppers.size(); ++one) {
          SCOPED_TRACE(trial.described(one));
          Simulation& stepper = *trial.steppers[one];
          for (const double found : {stepper.advance(steps, dt, reducer, expression),
                                     stepper.reduce(reducer, expression)})
            expect_reduction(found, stepper, setup, reducer, expression);
        }
      }
    }
    trial.expect_agreement_at_home();
  }
}

TEST_P(SchemeReductions, SumsHaveTheSameBitsInEveryRun) {
  const SchemeSetup setup = dice.walled_setup(scheme, {60, 1, 333});
  for (const Choice& choice : scheme.choices) {
    const auto sums = [&] {
      const auto stepper = scheme.start(choice, setup);
      return std::array{stepper->advance(3, 0.03, Reducer::sum, Expression::local),
                        stepper->reduce(Reducer::sum, Expression::local),
                        stepper->reduce(Reducer::sum, Expression::slope)};
    };
    const auto first = sums();
    for (int run = 0; run < 3; ++run) EXPECT_EQ(sums(), first) << choice.variant;
  }
}

// Nor may a zero from beyond the grid's edge be taken for a value.
TEST_P(SchemeReductions, FindAnExtremeOrANanInAnyCell) {
  for (int round = 0; round < 12; ++round) {
    SchemeSetup setup = dice.setup(scheme, seeded_sides());
    const double sign = round % 2 == 0 ? 1 : -1;
    for (double& value : setup.grids[0]) value = sign * (2 + value / 4);
    const Triple cell = dice.cell(setup.extents);
    for (const Choice& choice : scheme.choices) {
      SCOPED_TRACE(choice.variant + ", cell " + testing::PrintToString(cell));
      const auto stepper = scheme.start(choice, setup);
      stepper->set_cell(0, cell, 6 * sign);
      for (const Reducer reducer : reducers) {
        expect_reduction(stepper->reduce(reducer, Expression::local), *stepper, setup, reducer,
                         Expression::local);
      }
      stepper->set_cell(0, cell, NAN);
      for (const Reducer reducer : reducers) {
        EXPECT_THAT(stepper->reduce(reducer, Expression::local), testing::IsNan());
        EXPECT_THAT(stepper->advance(1 + round % 2, 0.03, reducer, Expression::local),
                    testing::IsNan());
      }
    }
  }
}

TEST_P(SchemeReductions, ARunStopsAtTheStepThatWasNotFinite) {
  for (const Long bad_step : {1, 7, 8, 9, 21}) {
    const SchemeSetup setup = dice.setup(scheme, {20, 1, 40});
    const Points source = spike(bad_step, dice.among<double>({NAN, HUGE_VAL, -HUGE_VAL}));
    for (const bool has_residual : {false, true}) {
      SchemeTrial trial(scheme, setup);
      trial.on_all([&](auto& each) { each.inject(source), each.set_dt(0.03125); });
      trial.oracle.advance(bad_step);
      for (std::size_t one = 0; one < trial.steppers.size(); ++one) {
        Simulation& stepper = *trial.steppers[one];
        const RunOutcome outcome =
            has_residual ? stepper.advance_until(0, 21, 8) : stepper.advance_checked(21, 8);
        EXPECT_EQ(outcome.not_finite_at, bad_step) << trial.described(one);
      }
      trial.expect_agreement_at_home();
    }
  }
}

TEST_P(SchemeReductions, ACheckedRunThatStaysFiniteTakesAllItsSteps) {
  const SchemeSetup setup = dice.walled_setup(scheme, {20, 1, 40});
  SchemeTrial trial(scheme, setup);
  const Points sources = dice.sources(scheme, setup, 19);
  const Points receivers = dice.receivers(scheme, setup, 19);
  trial.on_all(
      [&](auto& each) { each.inject(sources), each.record(receivers), each.advance(2, 0.03125); });
  trial.oracle.advance(17);
  for (const auto& stepper : trial.steppers)
    EXPECT_EQ(stepper->advance_checked(17, 5).not_finite_at, std::nullopt);
  trial.expect_agreement_at_home();
}

TEST(SchemeConvergence, ARunEndsAtTheFirstCheckWithinTheToleranceOrAtItsMostSteps) {
  const TestedScheme& scheme = scheme_named("separation");
  const SchemeSetup setup = SchemeDice(6).setup(scheme, {20, 1, 40});
  constexpr double tolerance = 1e-6;
  for (const auto& [most_steps, interval] : {std::pair<Long, Long>{99, 1}, {99, 7}, {5, 3}}) {
    SchemeTrial trial(scheme, setup);
    trial.on_all([](auto& each) { each.advance(2); });
    RunOutcome expected;
    while (!expected.converged && expected.steps < most_steps) {
      const Long steps = std::min(interval, most_steps - expected.steps);
      trial.oracle.advance(steps), expected.steps += steps;
      expected.residual = trial.oracle.reduce(Reducer::max, Expression::local);
      expected.converged = std::abs(expected.residual) <= tolerance;
    }
    ASSERT_EQ(expected.converged, most_steps == 99);
    for (const auto& stepper : trial.steppers) {
      const RunOutcome found = stepper->advance_until(tolerance, most_steps, interval);
      EXPECT_EQ(found.converged, expected.converged);
      EXPECT_EQ(found.steps, expected.steps);
      EXPECT_NEAR(found.residual, expected.residual, 1e-9 * expected.residual);
    }
    trial.expect_agreement_at_home();
  }
}

}  // namespace
}  // namespace ridgeline::test
