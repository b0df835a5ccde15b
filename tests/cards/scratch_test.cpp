// Allocators round a team's scratch up, which hides a CPU's tile that outgrows what was planned.
#include <gtest/gtest.h>

#include "ridgeline/kernels/stencil/stencil.hpp"

namespace ridgeline::test {
namespace {

using HostSpace = Kokkos::DefaultHostExecutionSpace;

/// One processor, with a guard behind its scratch.
struct Guarded : Traits<HostSpace> {
  static inline int guarded_launches = 0;
  static int processors(const HostSpace& /*space*/) { return 1; }

  template <class Shape, class Kernel>
  static void launch_teams(const char* /*label*/, const HostSpace& /*space*/, int teams,
                           std::size_t bytes, const Kernel& kernel) {
    const auto count = static_cast<Index>(bytes / sizeof(float));
    std::vector<float> memory(2 * count, -1);
    for (int team = 0; team < teams; ++team) kernel(host::SingleThreadTeam{team, memory.data()});
    EXPECT_EQ(std::count(memory.begin() + count, memory.end(), -1), count) << Shape::name();
    ++guarded_launches;
  }
};

template <int Radius>
struct Cross : Stencil {
  static constexpr int radius = Radius;
  template <class F>
  auto operator()(F f) const {
    return f(Radius, 0, 0) + f(0, -Radius, 0) + f(0, 0, Radius);
  }
};

TEST(Scratch, ATileAtTheWallsStaysWithinItsPlan) {
  for (const int rows : {16, 21, 28, 48}) {
    const Kokkos::View<float***, HostSpace> field("field", 12, rows, 512);
    detail::advance_on<Guarded, detail::OnlyTuned>(HostSpace(), Cross<1>{}, std::tie(field), {}, 8,
                                                   {StencilVariant::tuned, "512x28x4"}, nullptr);
    detail::advance_on<Guarded, detail::OnlyTuned>(HostSpace(), Cross<4>{}, std::tie(field), {}, 1,
                                                   {}, nullptr);
  }
  EXPECT_GE(Guarded::guarded_launches, 8);
}

struct Leap : Stencil {
  static constexpr int axes = 2;
  static constexpr bool has_earlier = true;
  template <class F>
  auto operator()(F f, F earlier) const {
    return f(1, 0) + f(0, -1) - earlier();
  }
};

TEST(Scratch, ATurnOfManyRowsStaysWithinItsPlan) {
  for (const int width : {16, 100, 512}) {
    const Kokkos::View<float**, HostSpace> field("field", 200, width),
        earlier("earlier", 200, width);
    for (const int steps : {1, 2, 8}) {
      detail::advance_on<Guarded, detail::OnlyTuned>(HostSpace(), Leap{}, std::tie(field, earlier),
                                                     {}, steps, {StencilVariant::tuned, "512x1x8"},
                                                     nullptr);
    }
  }
  EXPECT_GE(Guarded::guarded_launches, 9);
}

}  // namespace
}  // namespace ridgeline::test
