// The stencils of the small teams. A CPU's compiler takes minutes to optimise patches that are
// meant for a GPU's registers, so this file is compiled without.
#include "ridgeline/tests/support/small_teams.hpp"

#ifdef RIDGELINE_HAS_SMALL_TEAMS
#include "ridgeline/tests/support/stencil_runner.hpp"

namespace ridgeline {

RIDGELINE_SMALL_TEAM_DIFFUSION(, float)
RIDGELINE_SMALL_TEAM_DIFFUSION(, double)

std::vector<test::TestedStencil> test::stencils_on_small_teams() {
  return stencils_on<SmallTeams<Space>>();
}

}  // namespace ridgeline
#endif
