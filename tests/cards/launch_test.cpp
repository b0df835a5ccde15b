// The GPU's planners, run for cards that are not at hand. No team runs: each launch is held against
// the card's limits.
#include <gtest/gtest.h>

#include <random>

#include "ridgeline/backends/cuda/shapes.hpp"
#include "ridgeline/kernels/matmul/tuned.hpp"
#include "ridgeline/kernels/stencil/pipeline.hpp"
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

template <class Shapes>
struct StencilsOnCard : OnCard {
  template <class T, class Form>
  using PlaneShapes = typename Shapes::template PlaneShapes<T, Form>;
  template <class T, class Form>
  using LineShapes = typename Shapes::template LineShapes<T, Form>;
  template <class T, class Form>
  using SingleStepShapes = typename Shapes::template SingleStepShapes<T, Form>;
};

/// It reads every argument as far as its form allows, and so needs the most scratch.
template <int Axes, int Radius, bool IsBox, int Fields, int Inputs>
struct Greedy : Stencil {
  static constexpr int axes = Axes, radius = Radius, fields = Fields, inputs = Inputs;
  static constexpr bool is_box = IsBox;

  template <class... F>
  auto operator()(F... all) const {
    NextValues<decltype((all() + ...)), Fields> next{};
    for (int axis = 0; axis < 3; ++axis) {
      for (const int away : {-Radius, Radius})
        next.of[0] +=
            (Number(all.read(all.argument, axis == 0 ? away : 0, axis == 1 && Axes == 3 ? away : 0,
                             axis == 2 && Axes > 1 ? away : 0)) +
             ...);
    }
    return next;
  }
};

template <class Backend, class T, class Functor>
void launch_steps() {
  using Axis = detail::Axis<T, Functor::fields>;
  std::vector<std::string> shapes = detail::FusedShapes<Backend, T, Functor>::names();
  shapes.emplace_back();
  for (const int side : {128, 1001, 16384}) {
    const detail::Step<T, Functor> step{{},
                                        Axis(side * (Functor::axes == 1 ? 4096 : 1)),
                                        Axis(Functor::axes == 3 ? 200 : 1),
                                        Axis(Functor::axes == 1 ? 1 : 1048576 / side)};
    for (const std::string& shape : shapes) {
      const auto pipeline =
          detail::Pipeline<Host, T, Functor>::template planned<Backend, detail::OnlyTuned, false>(
              Host(), step, step.whole(), 48, {StencilVariant::tuned, shape, false}, false);
      if (pipeline.depth() > 1) pipeline.pass(Host(), step, pipeline.depth());
      if (!pipeline.takes_plain_steps()) pipeline.pass(Host(), step, 1);
    }
  }
}

template <class Backend, class... Functors>
void launch_stencils() {
  (launch_steps<Backend, float, Functors>(), ...);
  (launch_steps<Backend, double, Functors>(), ...);
}

TEST(Cards, EveryKindOfStencilLaunches) {
  on_every_card([](auto shapes) {
    // Stencils have the same shapes on every architecture.
    using Shapes = std::conditional_t<std::is_same_v<decltype(shapes), WideSizes>, WideSizes,
                                      cuda::Shapes<70>>;
    launch_stencils<StencilsOnCard<Shapes>, Greedy<3, 1, false, 1, 0>, Greedy<3, 1, true, 1, 1>,
                    Greedy<3, 4, false, 1, 1>, Greedy<3, 1, false, 6, 0>, Greedy<2, 1, false, 2, 1>,
                    Greedy<1, 3, false, 1, 0>>();
  });
}

// Kokkos launches nothing, and says nothing, where no block meets the bounds of a range.
TEST(Cards, EveryRangeFindsABlock) {
  const auto launch_of = [](auto bounds) {
    return TeamLaunch{32, decltype(bounds)::maxTperB, decltype(bounds)::minBperSM, 0};
  };
  for (const Card& card : cards) {
    for (const TeamLaunch& launch :
         {launch_of(WideSizes::ItemBounds{}), launch_of(detail::RelayBounds{})}) {
      EXPECT_TRUE(admits(Rule::kokkos_3_4, card, launch)) << card.arch;
      EXPECT_TRUE(admits(Rule::kokkos_4_6, card, launch)) << card.arch;
    }
  }
}

}  // namespace
}  // namespace ridgeline::test
