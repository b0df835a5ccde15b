// The GPU's planners, run for cards that are not at hand. No team runs: each launch is held against
// the card's limits.
#include <gtest/gtest.h>

#include <random>

#include "ridgeline/backends/cuda/shapes.hpp"
#include "ridgeline/kernels/matmul/tuned.hpp"
#include "ridgeline/kernels/stencil/fused.hpp"
#include "ridgeline/tests/cards/limits.hpp"

namespace ridgeline::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

struct OnCard : WideSizes {
  using Space = Host;
  static constexpr double partial_sum_cost = GenericTraits<Host>::partial_sum_cost;
  static constexpr Index streaming_bytes = GenericTraits<Host>::streaming_bytes;
  static inline Card card;
  static inline int launches = 0;

  static int processors(const Host& /*space*/) { return card.multiProcessorCount; }
  static int resident_teams(const Host& /*space*/, int threads, std::size_t bytes) {
    return cuda::resident_blocks(card, threads, bytes);
  }

  template <class Shape, class Kernel>
  static void launch_teams(const char* /*label*/, const Host& space, int teams, std::size_t bytes,
                           const Kernel& /*kernel*/) {
    const int planned =
        detail::occupancy_of<OnCard, Shape>(space, bytes / sizeof(typename Shape::Scalar)).teams;
    expect_fit({Shape::threads, TeamBounds<Shape>::maxTperB, TeamBounds<Shape>::minBperSM,
                bytes + GenericTraits<Host>::scratch_alignment},
               teams, planned, Shape::teams_per_processor, Shape::name());
  }

  static void expect_fit(const TeamLaunch& launch, int teams, int planned, int designed,
                         const std::string& shape) {
    SCOPED_TRACE(shape + " on sm_" + std::to_string(card.arch));
    ++launches;
    EXPECT_GT(teams, 0);
    EXPECT_TRUE(admits(Rule::kokkos_3_4, card, launch));
    EXPECT_TRUE(admits(Rule::kokkos_4_6, card, launch));
    EXPECT_LE(planned, launch.resident_on(card));
    EXPECT_TRUE(card.arch != 90 || planned == designed);
  }
};

/// Calls `visit(Shapes{})` on each card, with the generic shapes and those of every architecture up
/// to its own. Those below stand for all others.
template <class Visit>
void on_every_card(const Visit& visit) {
  for (const Card& card : cards) {
    OnCard::card = card;
    OnCard::launches = 0;
    visit(WideSizes{});
    visit(cuda::Shapes<70>{});
    if (card.arch >= 80) visit(cuda::Shapes<80>{});
    EXPECT_GT(OnCard::launches, 0);
  }
}

TEST(Cards, TheRulesRefuseMoreTeamsThanACardHolds) {
  const TeamLaunch three_of_24_kb{128, 128, 3, 24 << 10}, many_warps{32, 32, 24, 0};
  for (const Rule rule : {Rule::kokkos_3_4, Rule::kokkos_4_6}) {
    for (const Card& card : cards) {
      EXPECT_EQ(admits(rule, card, three_of_24_kb), card.arch != 75);
      EXPECT_EQ(admits(rule, card, many_warps),
                card.arch != 75 && card.arch != 86 && card.arch != 87);
    }
  }
}

template <class Shapes, class T>
void launch_products() {
  std::mt19937 engine(5);
  const auto side = [&] { return 1 + Index(engine() % (2U << engine() % 9)); };
  std::vector<T> memory(3 << 18);
  Workspace<Host> workspace;
  const auto multiply = [&](Index m, Index n, Index k, const std::string& shape) {
    const detail::Product<T> product{
        {&memory[0], m, k, k, 1}, {&memory[1 << 18], k, n, n, 1}, {&memory[2 << 18], m, n, n, 1}};
    detail::tuned_matmul<OnCard, Shapes>(Host(), product, detail::Blend<T>{1, 0},
                                         {"tuned", shape, false}, 0, workspace);
  };
  for (const std::string& shape : Shapes::names()) multiply(64, 64, 64, shape);
  for (Index n = 1; n <= 512; n *= 2) multiply(n, n, n, "");
  for (int trial = 0; trial < 30; ++trial) multiply(side(), side(), side(), "");
}

TEST(Cards, EveryProductLaunches) {
  on_every_card([](auto shapes) {
    using Shapes = decltype(shapes);
    launch_products<typename Shapes::template ProductShapes<float>, float>();
    launch_products<typename Shapes::template ProductShapes<double>, double>();
    if constexpr (std::is_same_v<Shapes, cuda::Shapes<80>>) {
      launch_products<typename Shapes::SplitProductShapes, float>();
      launch_products<typename Shapes::HalfProductShapes, float>();
    }
  });
}

/// Shapes go by a stencil's fields and axes alone; diffusion has one field.
template <int Fields>
struct WithFields : Stencil {
  static constexpr int fields = Fields;
};

template <class Shapes, class T, int Fields>
void launch_fused_steps() {
  const auto launch_shape = [](auto shape, int /*position*/) {
    using Shape = decltype(shape);
    using Axis = detail::AxisWalls<T, Fields>;
    for (const int side : {2, 31, 128, 1000, 131072}) {
      const detail::Step<T, detail::Rule<WithFields<Fields>>> step{
          {}, {}, {}, Axis(side), Axis(Shape::is_flat ? 1 : 200), Axis(131072 / side)};
      const detail::FusedPlan plan = detail::plan_fused<OnCard, Shape>(
          {step.extents(), false, false, false, 1}, step.whole(), 48,
          detail::occupancy_of<OnCard, Shape>(
              Host(), Fields * Shape::scratch_size(Shape::tile_width, Shape::tile_height)));
      detail::fused_pass<OnCard, detail::Everything, Shape>(Host(), step, plan, plan.levels);
    }
  };
  Shapes::template PlaneShapes<T, Fields>::for_each(launch_shape);
  Shapes::template LineShapes<T, Fields>::for_each(launch_shape);
  if constexpr (Fields > 1) launch_fused_steps<Shapes, T, Fields - 1>();
}

TEST(Cards, EveryFusedStencilLaunches) {
  on_every_card([](auto shapes) {
    launch_fused_steps<decltype(shapes), float, 4>();
    launch_fused_steps<decltype(shapes), double, 4>();
  });
}

// Kokkos launches nothing, and says nothing, where no block meets the bounds of a range.
TEST(Cards, EveryRangeFindsABlock) {
  const auto launch_of = [](auto bounds) {
    return TeamLaunch{32, decltype(bounds)::maxTperB, decltype(bounds)::minBperSM, 0};
  };
  for (const Card& card : cards) {
    for (const TeamLaunch& launch :
         {launch_of(WideSizes::ItemBounds{}), launch_of(WideSizes::BrickBounds{}),
          launch_of(detail::RelayBounds{})}) {
      EXPECT_TRUE(admits(Rule::kokkos_3_4, card, launch)) << card.arch;
      EXPECT_TRUE(admits(Rule::kokkos_4_6, card, launch)) << card.arch;
    }
  }
}

}  // namespace
}  // namespace ridgeline::test
