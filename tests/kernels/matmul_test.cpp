#include <gmock/gmock.h>

#include "ridgeline/benchmarks/oracles/precision.hpp"
#include "ridgeline/tests/support/arrays.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

template <class T>
class Matmul : public testing::Test {
 protected:
  struct Case {
    Long m, n, k;
    std::array<Layout, 3> layouts{Layout::right, Layout::right, Layout::right};
    double alpha = 1, beta = 0;
    int slices = 0;
  };

  /// With beta = 0, C starts as NaN.
  static MatmulCall lay_out(const Case& spec, Arena<T>& arena) {
    return {arena.template add<2>({spec.m, spec.k}, spec.layouts[0], true),
            arena.template add<2>({spec.k, spec.n}, spec.layouts[1], true),
            arena.template add<2>({spec.m, spec.n}, spec.layouts[2], spec.beta != 0),
            spec.alpha,
            spec.beta,
            spec.slices};
  }

  static std::vector<long double> reference(const MatmulCall& call, const std::vector<T>& memory) {
    std::vector<long double> expected;
    for_each_index(call.c, [&](const auto& index) {
      long double sum = 0;
      for (Long k = 0; k < call.a.extents[1]; ++k) {
        sum += static_cast<long double>(memory[call.a.at({index[0], k})]) *
               memory[call.b.at({k, index[1]})];
      }
      expected.push_back(call.alpha * sum +
                         (call.beta == 0 ? 0 : call.beta * memory[call.c.at(index)]));
    });
    return expected;
  }

  static void expect_right(const MatmulCall& call, const Arena<T>& arena) {
    const std::vector<long double> expected = reference(call, arena.memory);
    // Sums grow like the root of k, and so does the number of roundings that count.
    const double tolerance = 2 * unit_roundoff<T> * static_cast<double>(call.a.extents[1] + 8);
    for (const Choice& choice : choices<T>("matmul")) {
      std::vector<T> memory = arena.memory;
      const Mapping mapping = run(choice, call, memory);
      EXPECT_LE(worst_error(memory, call.c, expected), tolerance) << text(choice);
      EXPECT_TRUE(arena.untouched_outside(call.c, memory)) << text(choice);
      if (!choice.shape.empty() && call.a.extents[1] > 0 && !expected.empty()) {
        EXPECT_EQ(mapping.shape, choice.shape);
      }
    }
  }

  static void expect_right(const Case& spec) {
    SCOPED_TRACE(testing::Message()
                 << spec.m << "x" << spec.n << "x" << spec.k << ", layouts "
                 << testing::PrintToString(spec.layouts) << ", slices " << spec.slices);
    Arena<T> arena;
    expect_right(lay_out(spec, arena), arena);
  }
};
TYPED_TEST_SUITE(Matmul, Precisions, PrecisionNames);

TYPED_TEST(Matmul, EveryShapeAlignedAndNot) {
  this->expect_right({132, 136, 72});
  this->expect_right({67, 131, 41, {Layout::padded, Layout::left, Layout::right}, -1.5, 0.5, 2});
  this->expect_right({1, 72, 520});
  this->expect_right({3, 40, 520, {Layout::right, Layout::left, Layout::right}});
}

TYPED_TEST(Matmul, RandomShapesAroundTileEdges) {
  const std::vector<Long> sides{1,  2,  3,  5,  7,  8,  9,  13, 15,  16,  17,  23,  25,  31,
                                32, 33, 47, 49, 63, 64, 65, 97, 127, 128, 129, 255, 256, 257};
  std::mt19937 engine(11);
  const auto side = [&] { return sides[engine() % sides.size()]; };
  for (int trial = 0; trial < 40; ++trial) this->expect_right({side(), side(), side()});
  this->expect_right({1, 1, 1});
}

TYPED_TEST(Matmul, EveryMixOfLayouts) {
  for (int mix = 0; mix < 64; ++mix) {
    const auto layout = [&](int operand) { return static_cast<Layout>(mix >> (2 * operand) & 3); };
    this->expect_right(
        {36, 68, 20, {layout(0), layout(1), layout(2)}, 0.75, mix % 3 == 0 ? 0 : -0.5});
  }
}

TYPED_TEST(Matmul, SeveralBlocksAndPanels) {
  const std::array layouts{Layout::right, Layout::right, Layout::right};
  this->expect_right({2100, 20, 12});
  this->expect_right({12, 2100, 20});
  this->expect_right({1160, 260, 8});
  this->expect_right({40, 52, 780, layouts, 1, 1});
}

TYPED_TEST(Matmul, SlicesOfADeepProduct) {
  const std::array layouts{Layout::right, Layout::right, Layout::left};
  for (const int slices : {0, 3, 150}) this->expect_right({20, 12, 4100, layouts, 0.5, 1, slices});
}

// A GPU's grid has at most 65535 blocks along all but its first axis.
TYPED_TEST(Matmul, LongAndThin) {
  this->expect_right({1, 600001, 1});
  this->expect_right({600001, 1, 1});
}

TYPED_TEST(Matmul, EmptyExtents) {
  const std::array layouts{Layout::right, Layout::right, Layout::right};
  this->expect_right({5, 7, 0, layouts, 1, 0.5});
  this->expect_right({5, 7, 0});
  this->expect_right({0, 7, 3});
}

TYPED_TEST(Matmul, NoProductMeansThatAAndBAreNotRead) {
  using Values = std::vector<TypeParam>;
  for (const Choice& choice : choices<TypeParam>("matmul")) {
    const auto result = [&](double alpha, Long k, double beta, TypeParam c) {
      Values memory{NAN, INFINITY, c};
      run(choice,
          MatmulCall{{0, {1, k}, {1, 1}}, {1, {k, 1}, {1, 1}}, {2, {1, 1}, {1, 1}}, alpha, beta},
          memory);
      return memory[2];
    };
    EXPECT_EQ(result(0, 1, 2, 5), 10) << text(choice);
    EXPECT_EQ(result(0, 1, 0, NAN), 0) << text(choice);
    EXPECT_EQ(result(INFINITY, 0, 2, 5), 10) << text(choice);
  }
}

TYPED_TEST(Matmul, RepeatsBitForBit) {
  Arena<TypeParam> arena;
  const MatmulCall call = this->lay_out({64, 48, 6000}, arena);
  for (const Choice& choice : choices<TypeParam>("matmul")) {
    auto first = arena.memory;
    auto second = arena.memory;
    run(choice, call, first);
    run(choice, call, second);
    EXPECT_TRUE(arena.same_bits(first, second)) << text(choice);
  }
}

TYPED_TEST(Matmul, TakesInterleavedPartsOfOneMatrix) {
  Arena<TypeParam> arena;
  const Window<2> whole = arena.template add<2>({40, 40}, Layout::right, true);
  const auto part = [&](Long row, Long column, Long rows, Long columns) {
    return Window<2>{whole.at({row, column}), {rows, columns}, whole.strides};
  };
  this->expect_right({part(8, 0, 32, 8), part(0, 8, 8, 32), part(8, 8, 32, 32), -1, 1}, arena);
}

TYPED_TEST(Matmul, RejectsBadOperandsWithTheirValues) {
  Arena<TypeParam> arena;
  const MatmulCall good = this->lay_out({4, 4, 4}, arena);
  const Choice tuned{choices<TypeParam>("matmul").front().backend, "tuned", ""};
  MatmulCall call = good;
  call.b.extents = {3, 4};
  EXPECT_THAT(rejection([&] { run(tuned, call, arena.memory); }), HasSubstr("A is 4x4, B is 3x4"));
  call = good;
  call.c.offset = good.b.offset + 5;
  EXPECT_THAT(rejection([&] { run(tuned, call, arena.memory); }), HasSubstr("overlaps B"));
  for (const Long stride : {0, 3}) {
    call = good;
    call.c.strides = {stride, 1};
    EXPECT_THAT(rejection([&] { run(tuned, call, arena.memory); }), HasSubstr("share memory"));
  }
  call.c.strides = {3, 4};  // interleaved, but all apart
  EXPECT_EQ(rejection([&] { run(tuned, call, arena.memory); }), "nothing was thrown");
  EXPECT_THAT(rejection([&] {
                run({tuned.backend, "tuned", "9x9"}, good, arena.memory);
              }),
              HasSubstr("unknown tile shape '9x9'"));
}

TEST(MatmulViews, FixedLayoutsAndSubviews) {
  const std::vector<double> a{1, 2, 3, 4, 5, 6};
  const std::vector<double> b{1, 0, 2, -1, 0, 1, 3, 1, 1, 1, 0, 2};
  for (const Choice& choice : choices<double>("matmul")) {
    EXPECT_THAT(typed_matmul(choice, a, b, 2, 4, 3),
                testing::ElementsAre(4, 5, 8, 7, 10, 11, 23, 13))
        << text(choice);
  }
}

TEST(MatmulViews, OnlyTf32x3TurnsInfinityIntoNan) {
  for (const Choice& choice : choices<float>("matmul")) {
    std::vector<float> memory{INFINITY, 2, 0};
    run(choice, MatmulCall{{0, {1, 1}, {1, 1}}, {1, {1, 1}, {1, 1}}, {2, {1, 1}, {1, 1}}}, memory);
    EXPECT_TRUE(choice.variant == "tf32x3" ? std::isnan(memory[2]) : std::isinf(memory[2]))
        << text(choice);
  }
}

TEST(MatmulViews, Tf32x3RefusesDoubles) {
  const Choice choice{choices<double>("matmul").front().backend, "tf32x3", ""};
  EXPECT_THAT(rejection([&] { typed_matmul(choice, {1}, {1}, 1, 1, 1); }),
              HasSubstr("needs float"));
}

}  // namespace
}  // namespace ridgeline::test
