#include <gmock/gmock.h>

#include "ridgeline/benchmarks/oracles/precision.hpp"
#include "ridgeline/tests/support/arrays.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using Triple = std::array<Long, 3>;

constexpr std::array<double, 3> equal{1, 1, 1};
constexpr std::array<double, 3> unequal{1, 1.25, 2};

template <class T>
class Diffusion : public testing::Test {
 protected:
  struct Case {
    Triple extents;
    Long steps;
    std::array<double, 3> spacing = equal;
    Layout in = Layout::right, out = Layout::right;
    bool in_place = false;
  };

  static DiffusionCall lay_out(const Case& spec, Arena<T>& arena) {
    const Window<3> in = arena.template add<3>(spec.extents, spec.in, true);
    return {in,           spec.in_place ? in : arena.template add<3>(spec.extents, spec.out, false),
            0.5,          0.25,
            spec.spacing, spec.steps};
  }

  static std::vector<long double> reference(const DiffusionCall& call,
                                            const std::vector<T>& memory) {
    const Triple n = call.in.extents;
    const Window<3> dense{0, n, {n[1] * n[2], n[2], 1}};
    std::vector<long double> now;
    for_each_index(call.in, [&](const Triple& index) { now.push_back(memory[call.in.at(index)]); });
    for (Long step = 0; step < call.steps; ++step) {
      std::vector<long double> next = now;
      for_each_index(dense, [&](const Triple& index) {
        const Long at = dense.at(index);
        for (int axis = 0; axis < 3; ++axis) {
          if (index[axis] == 0) continue;
          const long double flux = call.kappa * call.dt /
                                   (call.spacing[axis] * call.spacing[axis]) *
                                   (now[at] - now[at - dense.strides[axis]]);
          next[at] -= flux;
          next[at - dense.strides[axis]] += flux;
        }
      });
      now = next;
    }
    return now;
  }

  static void expect_right(const Case& spec) {
    SCOPED_TRACE(testing::PrintToString(spec.extents) + ", steps " + std::to_string(spec.steps));
    Arena<T> arena;
    const DiffusionCall call = lay_out(spec, arena);
    const std::vector<long double> expected = reference(call, arena.memory);
    for (const Choice& choice : choices<T>("diffusion")) {
      std::vector<T> memory = arena.memory;
      run(choice, call, memory);
      EXPECT_LE(worst_error(memory, call.out, expected), 6 * unit_roundoff<T>) << text(choice);
      EXPECT_TRUE(arena.untouched_outside(call.out, memory)) << text(choice);
    }
  }

  /// The RMS error of the teaching problem on an n-cube, against its analytic solution.
  static double teaching_error(const Choice& choice, Long n, Long expected_steps) {
    const double h = 1.0 / static_cast<double>(n);
    const double dt = h * h;
    Long steps = 0;
    while ((static_cast<double>(steps) + 0.5) * dt < 0.1) ++steps;
    EXPECT_EQ(steps, expected_steps);
    const auto solution = [&](const Triple& index, double time) {
      const double amplitude = std::exp(-4 * M_PI * M_PI * 0.1 * time);
      double value = 0.125;
      for (const Long i : index)
        value *= 1 - amplitude * std::cos(2 * M_PI * (static_cast<double>(i) + 0.5) * h);
      return value;
    };
    Arena<T> arena;
    const Window<3> field = arena.template add<3>({n, n, n}, Layout::right, false);
    for_each_index(field, [&](const Triple& index) {
      arena.memory[field.at(index)] = static_cast<T>(solution(index, 0));
    });
    run(choice, DiffusionCall{field, field, 0.1, dt, {h, h, h}, steps}, arena.memory);
    double sum = 0;
    for_each_index(field, [&](const Triple& index) {
      sum += std::pow(
          arena.memory[field.at(index)] - solution(index, static_cast<double>(steps) * dt), 2);
    });
    return std::sqrt(sum * h * h * h);
  }

  static constexpr double agreement = sizeof(T) == 4 ? 1e-2 : 1e-6;
};
TYPED_TEST_SUITE(Diffusion, Precisions, PrecisionNames);

TYPED_TEST(Diffusion, EveryShapeAlignedAndNot) {
  this->expect_right({{7, 72, 136}, 6});
  this->expect_right({{7, 20, 72}, 5, unequal});
  this->expect_right({{9, 67, 71}, 7, unequal});
  this->expect_right({{16, 4, 259}, 19});
}

TYPED_TEST(Diffusion, RandomGridsAroundTileEdges) {
  const std::vector<Long> sides{1,  2,  3,  4,  5,  7,  13, 16,  31,  32,  33,
                                47, 48, 49, 60, 63, 64, 65, 120, 127, 128, 129};
  std::mt19937 engine(5);
  const auto side = [&](std::size_t among) { return sides[engine() % among]; };
  for (int trial = 0; trial < 40; ++trial) {
    this->expect_right({{side(8), side(sides.size()), side(sides.size())},
                        static_cast<Long>(1 + engine() % 13),
                        trial % 2 == 0 ? equal : unequal});
  }
}

TYPED_TEST(Diffusion, SeveralTilesOnEachAxis) {
  for (const Long width : {511, 512, 513, 1100, 4100}) this->expect_right({{8, 9, width}, 8});
  this->expect_right({{9, 230, 24}, 9});
  this->expect_right({{300, 9, 16}, 9, unequal});
}

TYPED_TEST(Diffusion, LinesPlanesAndPoints) {
  for (const Triple& extents :
       {Triple{1, 1, 1}, {1, 1, 90}, {90, 1, 1}, {1, 40, 30}, {40, 30, 1}, {0, 3, 3}}) {
    this->expect_right({extents, 9, unequal});
  }
}

TYPED_TEST(Diffusion, LongAndThin) {
  this->expect_right({{1, 140001, 2}, 2});
  this->expect_right({{66000, 2, 2}, 2, unequal});
}

TYPED_TEST(Diffusion, EveryMixOfLayouts) {
  for (int mix = 0; mix < 16; ++mix) {
    this->expect_right(
        {{8, 12, 20}, 7, unequal, static_cast<Layout>(mix / 4), static_cast<Layout>(mix % 4)});
  }
}

TYPED_TEST(Diffusion, EveryStepCountInPlaceAndNot) {
  for (Long steps = 0; steps <= 17; ++steps) {
    this->expect_right({{9, 12, 16}, steps});
    this->expect_right({{9, 12, 16}, steps, unequal, Layout::padded, Layout::padded, true});
  }
}

template <class T>
using HeavyDiffusion = Diffusion<T>;
TYPED_TEST_SUITE(HeavyDiffusion, Precisions, PrecisionNames);

TYPED_TEST(HeavyDiffusion, TeachingProblemHasItsExactErrorsAndSecondOrder) {
  for (const Choice& choice : choices<TypeParam>("diffusion")) {
    const double coarse = this->teaching_error(choice, 32, 102);
    const double fine = this->teaching_error(choice, 64, 410);
    EXPECT_NEAR(coarse / 7.118277e-05, 1, this->agreement) << text(choice);
    EXPECT_NEAR(fine / 1.778990e-05, 1, this->agreement) << text(choice);
    EXPECT_NEAR(std::log2(coarse / fine), 2, 0.01) << text(choice);
  }
}

// In FP32 this size is where rounded weights would show, as an error of 5.9e-06.
TYPED_TEST(HeavyDiffusion, TeachingProblemAtFullSize) {
  const std::string backend = choices<TypeParam>("diffusion").back().backend;
  EXPECT_NEAR(this->teaching_error({backend, "tuned", ""}, 128, 1638) / 4.443942e-06, 1,
              this->agreement);
  if (backend == "cuda" && sizeof(TypeParam) == 8) {
    EXPECT_NEAR(this->teaching_error({backend, "tuned", ""}, 256, 6554) / 1.110963e-06, 1,
                this->agreement);
  }
}

TYPED_TEST(Diffusion, ConservesMass) {
  for (const auto& spacing : {equal, unequal}) {
    Arena<TypeParam> arena;
    DiffusionCall call = this->lay_out({{11, 18, 37}, 200, spacing}, arena);
    call.dt = 0.2;  // rates that do not round exactly
    const auto mean = [&](const std::vector<TypeParam>& memory, const Window<3>& window) {
      long double sum = 0;
      for_each_index(window, [&](const Triple& index) { sum += memory[window.at(index)]; });
      return static_cast<double>(sum / (11 * 18 * 37));
    };
    for_each_index(call.in, [&](const Triple& index) { arena.memory[call.in.at(index)] += 1.5F; });
    for (const Choice& choice : choices<TypeParam>("diffusion")) {
      auto memory = arena.memory;
      run(choice, call, memory);
      EXPECT_NEAR(mean(memory, call.out), mean(memory, call.in), 4 * unit_roundoff<TypeParam>)
          << text(choice);
    }
  }
}

TYPED_TEST(Diffusion, NoDiffusivityLeavesAnInfinityWhereItIs) {
  for (const Choice& choice : choices<TypeParam>("diffusion")) {
    std::vector<TypeParam> memory{1, INFINITY, 2};
    const Window<3> line{0, {1, 1, 3}, {3, 3, 1}};
    run(choice, DiffusionCall{line, line, 0, 1, equal, 2}, memory);
    EXPECT_THAT(memory, testing::ElementsAre(1, INFINITY, 2)) << text(choice);
  }
}

TYPED_TEST(Diffusion, ACpuFlushesSubnormalsAndLeavesTheCallersModeAlone) {
  constexpr TypeParam least = std::numeric_limits<TypeParam>::min();
  const auto is_subnormal = [](TypeParam value) { return std::fpclassify(value) == FP_SUBNORMAL; };
  for (const Choice& choice : choices<TypeParam>("diffusion")) {
    if (choice.backend == "cuda" || choice.backend == "generic") continue;
    const Window<3> field{0, {40, 40, 40}, {1600, 40, 1}};
    std::vector<TypeParam> memory(64000);
    memory[field.at({20, 20, 20})] = 1024 * least;
    run(choice, DiffusionCall{field, field, 0.5, 0.25, equal, 8}, memory);
    EXPECT_GT(memory[field.at({20, 20, 21})], least) << text(choice);
    EXPECT_EQ(std::count_if(memory.begin(), memory.end(), is_subnormal), 0) << text(choice);

    // The same threads make this product.
    const Window<2> a{0, {256, 256}, {256, 1}}, b{65536, {256, 256}, {256, 1}},
        c{131072, {256, 256}, {256, 1}};
    memory.assign(196608, least);
    std::fill_n(memory.begin(), 65536, TypeParam{1} / 1024);
    run({choice.backend, "naive", ""},
        MatmulCall{{a.offset, {256, 1}, a.strides}, {b.offset, {1, 256}, b.strides}, c}, memory);
    EXPECT_TRUE(std::all_of(memory.begin() + c.offset, memory.end(), is_subnormal)) << text(choice);
  }
}

TYPED_TEST(Diffusion, RejectsBadArgumentsWithTheirValues) {
  Arena<TypeParam> arena;
  const DiffusionCall good = this->lay_out({{4, 5, 6}, 1}, arena);
  const auto message = [&](const auto& spoil) {
    DiffusionCall call = good;
    spoil(call);
    return rejection([&] { run(choices<TypeParam>("diffusion").front(), call, arena.memory); });
  };
  EXPECT_THAT(message([](auto& call) { call.dt = 0.5; }),
              HasSubstr("dt 0.5 is unstable on this grid; use at most 0.3333"));
  EXPECT_THAT(message([](auto& call) { call.out.extents[2] = 5; }),
              HasSubstr("4x5x6 and the output is 4x5x5"));
  EXPECT_THAT(message([](auto& call) { call.out.offset = call.in.offset + 1; }),
              HasSubstr("partly overlap"));
  EXPECT_THAT(message([](auto& call) { call.out.strides[0] = 0; }), HasSubstr("share memory"));
  EXPECT_THAT(message([](auto& call) { call.steps = -2; }), HasSubstr("steps is -2"));
  EXPECT_THAT(message([](auto& call) { call.spacing[1] = 0; }), HasSubstr("spacing 0 on axis 1"));
  EXPECT_THAT(message([](auto& call) { call.kappa = NAN; }), HasSubstr("kappa is nan"));
}

}  // namespace
}  // namespace ridgeline::test
