// Mistakes in a simulation that types do not show.
#include <gmock/gmock.h>

#include "ridgeline/tests/support/arrays.hpp"
#include "ridgeline/tests/support/scheme_cases.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

class SchemeErrors : public testing::Test {
 protected:
  /// On 10 x 12 cells, or 12 x 10 for "shot".
  static SchemeSetup setup_of(const char* name, const std::vector<FaceRule>& faces = {}) {
    SchemeSetup setup = SchemeDice(1).setup(scheme_named(name), {10, 1, 12});
    setup.faces = faces;
    return setup;
  }
  static std::unique_ptr<Simulation> started(const char* name, const SchemeSetup& setup) {
    return scheme_named(name).start({"", "tuned", ""}, setup);
  }
  static std::string refusal(const char* name, const SchemeSetup& setup) {
    return rejection([&] { started(name, setup); });
  }
  static Points points(int slot, const std::vector<Triple>& cells, Long rows, Long columns) {
    return {slot, cells, rows, columns, std::vector<double>(rows * columns)};
  }

  static constexpr int every_field = FaceRule::every_field;
};

TEST_F(SchemeErrors, ReadsThatTheStagesCannotServe) {
  SchemeSetup unwritten = setup_of("roaming"), far = unwritten;
  unwritten.coefficients.reads_unwritten = true;
  EXPECT_THAT(refusal("roaming", unwritten),
              HasSubstr("slot 2, a temporary, before a stage has written it"));
  far.coefficients.offsets[3][1] = -3;
  EXPECT_THAT(refusal("roaming", far), HasSubstr("3 cells away, but the radius is 2"));
}

TEST_F(SchemeErrors, ATableThatIsTooShort) {
  SchemeSetup setup = setup_of("shot");
  setup.coefficients.missing_entries = 1;
  EXPECT_THAT(refusal("shot", setup),
              HasSubstr("axis 1 is too short: it has 9 values, and the axis has 10 cells"));
}

TEST_F(SchemeErrors, AnAxisBetweenWallsThatIsNoLongerThanTheRadius) {
  for (const Long cells : {2, 4}) {
    EXPECT_THAT(refusal("shot", SchemeDice(1).setup(scheme_named("shot"), {cells, 1, 12})),
                HasSubstr("axis 1 has " + std::to_string(cells) +
                          " cells; between walls it needs more than the radius, 4"));
  }
}

TEST_F(SchemeErrors, WallsThatMakeNoSense) {
  using R = FaceRule;
  const std::vector<std::pair<FaceRule, const char*>> mistakes{
      {{2, 0, every_field, R::odd}, "set on axis 2, but the views' last axis is 1"},
      {{0, 0, 3, R::odd}, "slot 3, which no stage names"},
      {{1, 1, every_field, R::periodic}, "axis 1 has one periodic face"},
      {{1, 1, 0, R::periodic}, "periodic for all slots or for none"},
      {{0, 1, 1, R::fixed, R::face, 0, 0, 1, true}, "varies in time, but that slot is an input"},
      {{0, 0, 0, R::convective, R::face, 0, -1}, "Biot number that is finite and not negative"},
      {{0, 0, 0, R::gradient, R::outer_node}, "where only fixed and odd walls can be"},
      {{0, 0, 0, R::frozen, R::face, 0, 0, 0}, "a width of at least 1"},
      {{0, 0, 2, R::frozen}, "is frozen, but that slot is a temporary"},
      {{0, 0, 0, R::fixed, R::face, HUGE_VAL}, "it must be finite"}};
  for (const auto& [rule, message] : mistakes)
    EXPECT_THAT(refusal("separation", setup_of("separation", {rule})), HasSubstr(message));

  SchemeSetup setup = setup_of("yee");
  setup.walls = Walls::all(Wall::fixed(1, 2));
  EXPECT_THAT(refusal("yee", setup), HasSubstr("2 values; give 1, or one for each of the 3"));
}

TEST_F(SchemeErrors, PointsThatCannotAct) {
  const SchemeSetup setup =
      setup_of("separation", {{0, 0, 0, FaceRule::frozen, FaceRule::face, 0, 0, 2},
                              {1, 1, 0, FaceRule::odd, FaceRule::node}});
  SchemeTrial trial(scheme_named("separation"), setup);
  const std::vector<std::pair<Points, const char*>> mistakes{
      {points(0, {{5, 5, 0}, {10, 5, 0}}, 1, 2),
       "outside the grid, whose index 0 goes from 0 to 9"},
      {points(0, {{5, -1, 0}}, 1, 1), "outside the grid, whose index 1 goes from 0 to 11"},
      {points(0, {{5, 5, 1}}, 1, 1), "outside the grid"},
      {points(0, {{5, 5, 0}}, 1, 2), "columns"},
      {points(1, {{5, 5, 0}}, 1, 1), "no field 1"},
      {points(2, {{5, 5, 0}}, 1, 1), "no field 2"}};
  for (const auto& stepper : trial.steppers) {
    for (const auto& mistake : mistakes) {
      EXPECT_THAT(rejection([&] { stepper->inject(mistake.first); }), HasSubstr(mistake.second));
      EXPECT_THAT(rejection([&] { stepper->record(mistake.first); }), HasSubstr(mistake.second));
    }
    for (const Triple& held : {Triple{1, 5, 0}, Triple{5, 11, 0}}) {
      EXPECT_THAT(rejection([&] { stepper->inject(points(0, {held}, 1, 1)); }),
                  HasSubstr("is on a cell that a wall holds"));
    }
  }
  // Had any been kept, its one row would not do.
  trial.on_all([](auto& each) { each.advance(3); });
  trial.expect_agreement_at_home();
}

TEST_F(SchemeErrors, TooFewRowsStopACallBeforeItsFirstStep) {
  for (const bool is_source : {true, false}) {
    SchemeTrial trial(scheme_named("separation"), setup_of("separation"));
    const Points five_rows = points(0, {{5, 5, 0}}, 5, 1);
    trial.on_all([&](auto& each) {
      is_source ? each.inject(five_rows) : each.record(five_rows);
      each.advance(2);
    });
    for (const auto& stepper : trial.steppers) {
      EXPECT_THAT(rejection([&] { stepper->advance(4); }), HasSubstr("5 rows"));
      EXPECT_THAT(rejection([&] { stepper->finish(4); }), HasSubstr("5 rows"));
      EXPECT_THAT(rejection([&] { stepper->advance(4, 1, Reducer::max, Expression::local); }),
                  HasSubstr("5 rows"));
      EXPECT_THAT(rejection([&] { stepper->advance_checked(4, 1); }), HasSubstr("5 rows"));
    }
    trial.on_all([](auto& each) { each.advance(3); });
    trial.expect_agreement_at_home();
  }
}

TEST_F(SchemeErrors, StepsThatCannotBeTaken) {
  const auto flow = started("ssp_rk3", setup_of("ssp_rk3"));
  EXPECT_THAT(rejection([&] { flow->advance(1); }), HasSubstr("an integrator needs a dt"));
  EXPECT_THAT(rejection([&] { flow->advance(1, NAN); }), HasSubstr("finite"));
  EXPECT_THAT(rejection([&] { flow->advance(-1, 0.1); }), HasSubstr("steps is -1"));
  EXPECT_THAT(rejection([&] { flow->set_clock(-1, 0); }), HasSubstr("step"));
  EXPECT_THAT(rejection([&] { flow->advance_checked(4, 0); }), HasSubstr("interval"));
  EXPECT_THAT(rejection([&] { flow->field(2); }), HasSubstr("no field 2"));
  EXPECT_EQ(flow->step(), 0);

  SchemeSetup setup = setup_of("rkl2");
  const auto stiff = started("rkl2", setup);
  for (const double dt : {-0.1, 1e30})
    EXPECT_THAT(rejection([&] { stiff->advance(1, dt); }), HasSubstr("rkl2 needs a dt above 0"));
  setup.coefficients.euler_dt = 0;
  EXPECT_THAT(refusal("rkl2", setup), HasSubstr("Euler's longest stable dt"));
}

}  // namespace
}  // namespace ridgeline::test
