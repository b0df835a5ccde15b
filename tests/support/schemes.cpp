#include "ridgeline/tests/support/schemes.hpp"

#include "ridgeline/tests/support/scheme_runner.hpp"
#include "ridgeline/tests/support/small_teams.hpp"

namespace ridgeline::test {

const std::vector<TestedScheme>& tested_schemes() {
  static const std::vector<TestedScheme> all = [] {
    if constexpr (has_small_teams<Kokkos::DefaultExecutionSpace>) {
      if (std::getenv("RIDGELINE_TEST_TEAMS") != nullptr) return schemes_on_small_teams();
    }
    return schemes_on<Traits<Kokkos::DefaultExecutionSpace>>();
  }();
  return all;
}

Grids separation_after(const SchemeSetup& setup, Long steps) {
  using Operands = SchemeOperands<SeparationScheme>;
  const Operands operands(setup);
  advance(Operands::Space(), Operands::scheme_of(setup), operands.views(), boundaries_of(setup),
          steps);
  return operands.read();
}

}  // namespace ridgeline::test
