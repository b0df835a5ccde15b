#include "ridgeline/tests/support/scheme_cases.hpp"

#include <sstream>

#include "ridgeline/tests/support/arrays.hpp"

namespace ridgeline::test {

const TestedScheme& scheme_named(std::string_view name) {
  const auto& all = tested_schemes();
  return *std::find_if(all.begin(), all.end(),
                       [&](const TestedScheme& one) { return one.name == name; });
}

SchemeSetup SchemeDice::setup(const TestedScheme& scheme, const Triple& sides) {
  SchemeSetup made;
  made.extents = scheme.axes == 3   ? sides
                 : scheme.axes == 2 ? Triple{sides[0], sides[2], 1}
                                    : Triple{sides[2], 1, 1};
  if (scheme.is_left) std::reverse(made.extents.begin(), made.extents.begin() + scheme.axes);
  for (double& weight : made.coefficients.weights) weight = value();
  for (auto& offset : made.coefficients.offsets) {
    for (int& along : offset) along = one_in(3) ? 0 : between(-2, 2);
  }
  // For the values of dt(), rkl2 then takes 2 to 6 stages.
  made.coefficients.euler_dt = among({0.1, 0.021, 0.0077});
  made.grids.assign(scheme.views(), std::vector<double>(Box{{}, made.extents}.cells()));
  for (auto& grid : made.grids) std::generate(grid.begin(), grid.end(), [&] { return value(); });
  made.padding = among({0, 0, 1, 4});
  return made;
}

FaceRule SchemeDice::face(int axis, int side, int slot, FaceRule::Kind kind,
                          FaceRule::Placement placement) {
  const double number = value() / 2, biot = between(0, 12) / 4.0;
  return {axis, side, slot, kind, placement, number, biot, between(1, 3), one_in(2), one_in(2)};
}

FaceRule SchemeDice::any_face(int axis, int side, int slot, Role role, Long extent) {
  auto kind =
      among({FaceRule::even, FaceRule::odd, FaceRule::fixed, FaceRule::fixed, FaceRule::gradient,
             FaceRule::convective, FaceRule::outflow, FaceRule::frozen});
  const bool may_hold = role != Role::earlier;
  if (kind == FaceRule::frozen && (role == Role::temporary || !may_hold)) kind = FaceRule::outflow;
  auto placement = among({FaceRule::face, FaceRule::node});
  if (kind == FaceRule::outflow || kind == FaceRule::frozen) placement = FaceRule::face;
  if (kind == FaceRule::odd || kind == FaceRule::fixed)
    placement =
        among({FaceRule::face, may_hold ? FaceRule::node : FaceRule::face, FaceRule::outer_node});
  FaceRule rule = face(axis, side, slot, kind, placement);
  rule.width = static_cast<int>(std::min<Long>(rule.width, extent));
  rule.varies_in_time = rule.varies_in_time && role != Role::input;
  return rule;
}

SchemeSetup SchemeDice::walled_setup(const TestedScheme& scheme, const Triple& sides) {
  SchemeSetup made = setup(scheme, sides);
  const bool is_steady = one_in(4), is_uniform = one_in(3);
  for (int axis = 0; axis < scheme.axes; ++axis) {
    const Long extent = made.extents[axis];
    const bool wraps = one_in(4) || (extent > 1 && extent <= scheme.radius);
    for (const int side : {0, 1}) {
      for (int slot = 0; !wraps && slot < scheme.slots(); ++slot) {
        if (one_in(2)) made.faces.push_back(any_face(axis, side, slot, scheme.roles[slot], extent));
      }
      if (wraps) {
        made.faces.push_back({axis, side, FaceRule::every_field, FaceRule::periodic});
      } else if (!one_in(4)) {
        made.faces.push_back(any_face(axis, side, FaceRule::every_field, Role::field, extent));
      }
    }
  }
  for (FaceRule& rule : made.faces) {
    rule.varies_in_time = rule.varies_in_time && !is_steady;
    rule.varies_in_place = rule.varies_in_place && !is_uniform;
  }
  return made;
}

Triple SchemeDice::cell(const Triple& extents) {
  Triple made{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto last = static_cast<int>(extents[axis] - 1);
    const int inward =
        std::min(last, among({0, 0, between(1, 4), between(0, last), between(0, last)}));
    made[axis] = one_in(2) ? inward : last - inward;
  }
  return made;
}

int SchemeDice::slot_of(const TestedScheme& scheme, std::initializer_list<Role> roles) {
  while (true) {
    const int slot = between(0, scheme.slots() - 1);
    if (std::count(roles.begin(), roles.end(), scheme.roles[slot]) > 0) return slot;
  }
}

Points SchemeDice::receivers(const TestedScheme& scheme, const SchemeSetup& setup, Long rows) {
  Points made{slot_of(scheme, {Role::field, Role::earlier}), {}, rows, among({1, 3, 9, 40})};
  for (Long k = 0; k < made.columns; ++k)
    made.cells.push_back(k > 0 && one_in(5) ? made.cells[engine_() % k] : cell(setup.extents));
  made.is_column_major = one_in(2);
  return made;
}

Points SchemeDice::sources(const TestedScheme& scheme, const SchemeSetup& setup, Long rows) {
  Points made = receivers(scheme, setup, rows);
  made.slot = slot_of(scheme, {Role::field});
  const PlainWalls walls(scheme, setup);
  const auto is_held = [&](const Triple& at) {
    return walls.held(made.slot, at, 0, 0).has_value();
  };
  made.cells.erase(std::remove_if(made.cells.begin(), made.cells.end(), is_held), made.cells.end());
  made.columns = static_cast<Long>(made.cells.size());
  made.values.resize(rows * made.columns);
  std::generate(made.values.begin(), made.values.end(), [&] { return value() / 16; });
  return made;
}

std::string differences(const std::vector<double>& found, const std::vector<double>& expected,
                        const Triple& extents, double tolerance) {
  if (found.size() != expected.size()) return "the sizes differ";
  std::ostringstream first;
  Long count = 0;
  for (Long at = 0; at < static_cast<Long>(found.size()); ++at) {
    const double is = found[at], should = expected[at];
    if (is == should || std::abs(is - should) <= tolerance) continue;
    if ((std::isnan(is) && std::isnan(should)) || ++count > 4) continue;
    first << "\n  (" << at / extents[2] / extents[1] << ", " << at / extents[2] % extents[1] << ", "
          << at % extents[2] << ") is " << is << " for " << should << ", off by " << is - should;
  }
  return count == 0 ? "" : std::to_string(count) + " values differ:" + first.str();
}

SchemeTrial::SchemeTrial(const TestedScheme& scheme, const SchemeSetup& setup)
    : oracle(scheme, setup), scheme_(scheme), setup_(setup) {
  for (const Choice& choice : scheme.choices) steppers.push_back(scheme.start(choice, setup));
}

std::string SchemeTrial::described(std::size_t stepper) const {
  constexpr std::array kinds{"even",       "odd",     "fixed",  "gradient",
                             "convective", "outflow", "frozen", "periodic"};
  std::ostringstream out;
  out << scheme_.name << ", " << text(scheme_.choices[stepper]) << ", extents "
      << testing::PrintToString(setup_.extents) << ", padding " << setup_.padding << ", step "
      << oracle.step();
  for (const FaceRule& rule : setup_.faces) {
    out << "\n  " << (rule.side == 0 ? "low(" : "high(") << rule.axis
        << (rule.slot < 0 ? "" : ", " + std::to_string(rule.slot)) << ") = " << kinds[rule.kind]
        << (rule.kind == FaceRule::frozen ? " " + std::to_string(rule.width) : "")
        << std::array{"", " at node", " at outer node"}[rule.placement]
        << (rule.varies_in_time ? ", in time" : "") << (rule.varies_in_place ? ", in place" : "");
  }
  return out.str();
}

void SchemeTrial::expect_agreement() {
  for (std::size_t one = 0; one < steppers.size(); ++one) {
    Simulation& stepper = *steppers[one];
    EXPECT_EQ(stepper.step(), oracle.step()) << described(one);
    EXPECT_NEAR(stepper.time(), oracle.time(), 1e-13) << described(one);
    for (int slot = 0; slot < scheme_.views(); ++slot) {
      if (scheme_.roles[slot] == Role::input) continue;
      const std::string wrong =
          differences(stepper.field(slot), oracle.field(slot), setup_.extents, oracle.tolerance());
      EXPECT_TRUE(wrong.empty()) << "slot " << slot << ": " << wrong << '\n' << described(one);
    }
    const Grids traces = stepper.traces();
    for (std::size_t set = 0; set < traces.size(); ++set) {
      const std::string wrong =
          differences(traces[set], oracle.traces()[set], {0, 1, 1}, oracle.tolerance());
      EXPECT_TRUE(wrong.empty()) << "traces " << set << ": " << wrong << '\n' << described(one);
    }
  }
}

void SchemeTrial::expect_agreement_at_home() {
  for (const auto& stepper : steppers) stepper->finish(0);
  expect_agreement();
  for (std::size_t one = 0; one < steppers.size(); ++one) {
    const Grids views = steppers[one]->views();
    for (int slot = 0; slot < scheme_.views(); ++slot) {
      const bool is_input = scheme_.roles[slot] == Role::input;
      const std::string wrong =
          differences(views[slot], is_input ? setup_.grids[slot] : steppers[one]->field(slot),
                      setup_.extents, 0);
      EXPECT_TRUE(wrong.empty()) << "view " << slot << ": " << wrong << '\n' << described(one);
    }
    EXPECT_TRUE(steppers[one]->is_padding_untouched()) << described(one);
  }
}

}  // namespace ridgeline::test
