// Seeded setups for the tested schemes, and their comparison with the oracle.
#pragma once

#include <random>

#include "ridgeline/tests/support/scheme_oracle.hpp"

namespace ridgeline::test {

const TestedScheme& scheme_named(std::string_view name);

/// Its values are exact in float.
class SchemeDice {
 public:
  explicit SchemeDice(unsigned seed) : engine_(seed) {}

  /// Both ends may come up.
  int between(int least, int most) {
    return least + static_cast<int>(engine_() % (most - least + 1));
  }
  bool one_in(int count) { return between(1, count) == 1; }
  double value() { return between(-1024, 1024) / 1024.0; }
  double dt() { return between(2, 8) / 128.0; }
  template <class Value>
  Value among(std::initializer_list<Value> values) {
    return values.begin()[engine_() % values.size()];
  }

  /// With even walls. `sides` are z, y and x, of which two axes take z and x, and one takes x.
  SchemeSetup setup(const TestedScheme& scheme, const Triple& sides);
  /// The same with walls of every kind, for each slot and face.
  SchemeSetup walled_setup(const TestedScheme& scheme, const Triple& sides);
  /// With seeded values for a kind and a placement.
  FaceRule face(int axis, int side, int slot, FaceRule::Kind kind, FaceRule::Placement placement);

  /// Often at or near an edge.
  Triple cell(const Triple& extents);
  /// Some share a cell. They may be none, as no source lies on a held cell.
  Points sources(const TestedScheme& scheme, const SchemeSetup& setup, Long rows);
  Points receivers(const TestedScheme& scheme, const SchemeSetup& setup, Long rows);
  int slot_of(const TestedScheme& scheme, std::initializer_list<Role> roles);

 private:
  FaceRule any_face(int axis, int side, int slot, Role role, Long extent);

  std::mt19937 engine_;
};

/// The oracle and a stepper for each of a scheme's choices, which all take the same calls.
class SchemeTrial {
 public:
  SchemeTrial(const TestedScheme& scheme, const SchemeSetup& setup);

  template <class Call>
  void on_all(const Call& call) {
    call(oracle);
    for (const auto& stepper : steppers) call(*stepper);
  }

  /// Of the clock, the fields where they now are, and the traces.
  void expect_agreement();
  /// Finishes first, and looks at the caller's views and their padding too.
  void expect_agreement_at_home();
  /// What a failure of a stepper is to say.
  std::string described(std::size_t stepper) const;

  SchemeOracle oracle;
  std::vector<std::unique_ptr<Simulation>> steppers;

 private:
  const TestedScheme& scheme_;
  SchemeSetup setup_;
};

/// Empty if the values agree, as NaN does with NaN. Else how many differ, and the first of them.
std::string differences(const std::vector<double>& found, const std::vector<double>& expected,
                        const Triple& extents, double tolerance);

}  // namespace ridgeline::test
