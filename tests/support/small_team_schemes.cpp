// The schemes of the small teams. Like their stencils, they are compiled without optimisation.
#include "ridgeline/tests/support/small_teams.hpp"

#ifdef RIDGELINE_HAS_SMALL_TEAMS
#include "ridgeline/tests/support/scheme_runner.hpp"

namespace ridgeline::test {

std::vector<TestedScheme> schemes_on_small_teams() {
  return schemes_on<SmallTeams<Kokkos::DefaultExecutionSpace>>();
}

}  // namespace ridgeline::test
#endif
