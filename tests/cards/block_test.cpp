// A rank takes as many steps a pass as rank 0 chose, even where no tile fits its own block.
#include <gtest/gtest.h>

#include <random>

#include "ridgeline/benchmarks/workloads/instances.hpp"

namespace ridgeline::test {
namespace {

using HostSpace = Kokkos::DefaultHostExecutionSpace;
using Cells = std::vector<double>;
constexpr double rate = 0.125, untouched = -1;
constexpr int steps = 4;

/// x is periodic, and the other walls are insulated.
Cells plain_steps(Cells cells, const detail::GridExtents& n) {
  for (int step = 0; step < steps; ++step) {
    const Cells old = cells;
    const auto f = [&](int z, int y, int x) {
      return old[(std::clamp(z, 0, n.z - 1) * n.y + std::clamp(y, 0, n.y - 1)) * n.x +
                 (x + n.x) % n.x];
    };
    for (int at = 0; at < n.cells(); ++at) {
      const int z = at / n.x / n.y, y = at / n.x % n.y, x = at % n.x;
      cells[at] += rate * (f(z - 1, y, x) + f(z + 1, y, x) + f(z, y - 1, x) + f(z, y + 1, x) +
                           f(z, y, x - 1) + f(z, y, x + 1) - 6 * f(z, y, x));
    }
  }
  return cells;
}

/// Gives the steps that its tiles could fuse.
int expect_right_in_the_window(const detail::GridExtents& n, const detail::Window& window) {
  std::mt19937 engine(1);
  Cells in(n.cells()), out(n.cells(), untouched);
  for (double& cell : in) cell = std::uniform_real_distribution<>()(engine);
  detail::Heat<double> heat{detail::dense_grid(in.data(), n).read_only(),
                            detail::dense_grid(out.data(), n),
                            n,
                            {1, rate, {1, 1, 1}}};
  heat.walls.low[2] = heat.walls.high[2] = Wall::periodic();
  Workspace<HostSpace> workspace;
  const Mapping mapping =
      detail::heat_window<Traits<HostSpace>>(HostSpace(), heat, window, steps, "", workspace);
  HostSpace().fence();

  const Cells expected = plain_steps(in, n);
  for (int at = 0; at < n.cells(); ++at) {
    const int z = at / n.x / n.y, y = at / n.x % n.y;
    const bool is_written =
        z >= window.z_first && z < window.z_last && y >= window.y_first && y < window.y_last;
    EXPECT_NEAR(out[at], is_written ? expected[at] : untouched, 1e-14) << "cell " << at;
  }
  return mapping.fused_steps;
}

TEST(Block, APassWritesItsWindowAlone) {
  EXPECT_EQ(expect_right_in_the_window({40, 9, 14}, {0, 9, 4, 10}), steps);
  EXPECT_EQ(expect_right_in_the_window({40, 14, 1}, {4, 10, 0, 1}), steps);
}

// The halo of four steps would wrap round three cells more than once.
TEST(Block, OneThatFitsNoTileStillTakesAllTheSteps) {
  EXPECT_LT(expect_right_in_the_window({3, 9, 14}, {0, 9, 4, 10}), steps);
  EXPECT_LT(expect_right_in_the_window({3, 14, 1}, {4, 10, 0, 1}), steps);
}

}  // namespace
}  // namespace ridgeline::test
