// Batches, epilogues, thin products, scratch memory, and the range of f16x3.
#include <gmock/gmock.h>

#include "ridgeline/benchmarks/oracles/precision.hpp"
#include "ridgeline/tests/support/arrays.hpp"

namespace ridgeline::test {
namespace {

constexpr std::array<Layout, 3> by_rows{Layout::right, Layout::right, Layout::right};

template <class T>
struct Stacks {
  Arena<T> arena;
  MatmulCall call;
  Window<3> result{};

  /// `shared` is the operand that has one matrix for all items, if any does.
  Stacks(Long items, Long m, Long n, Long k, std::array<Layout, 3> layouts = by_rows,
         int shared = -1) {
    const auto add = [&](int operand, Long rows, Long columns) {
      const bool turned = layouts.at(operand) == Layout::left;
      const Long count = operand == shared ? 1 : items;
      result = turned ? arena.template add<3>({count, columns, rows}, Layout::right, true)
                      : arena.template add<3>({count, rows, columns}, layouts.at(operand), true);
      if (turned)
        std::swap(result.extents[1], result.extents[2]),
            std::swap(result.strides[1], result.strides[2]);
      call.item_strides.at(operand) = operand == shared ? 0 : result.strides[0];
      return Window<2>{result.offset, {rows, columns}, {result.strides[1], result.strides[2]}};
    };
    call.a = add(0, m, k), call.b = add(1, k, n), call.c = add(2, m, n);
    call.items = items;
  }

  T& a(Long i, Long k) { return arena.memory[call.a.at({i, k})]; }
  T& b(Long k, Long j) { return arena.memory[call.b.at({k, j})]; }

  /// Every element must be as near as FP32's or FP64's own sums would be to its own terms.
  Mapping expect_right(const Choice& choice) const {
    std::vector<T> after = arena.memory;
    Mapping mapping = run(choice, call, after);
    const Long depth = call.a.extents[1];
    Long wrong = 0;
    for_each_index(result, [&](const auto& index) {
      const auto [item, i, j] = index;
      double sum = 0, size = 0;
      for (Long k = 0; k < depth; ++k) {
        const double term = call.alpha *
                            arena.memory[call.a.at({i, k}) + item * call.item_strides[0]] *
                            arena.memory[call.b.at({k, j}) + item * call.item_strides[1]];
        sum += term, size += std::abs(term);
      }
      const double old = call.beta * arena.memory[result.at(index)];
      const double expected = call.marked ? marked(sum + old, item, i, j) : sum + old;
      const double found = after[result.at(index)];
      const double bound =
          (12 + std::sqrt(depth)) * unit_roundoff<T> * (size + std::abs(old) + call.marked);
      const bool right = std::isnan(expected)   ? std::isnan(found)
                         : std::isinf(expected) ? found == expected
                                                : std::abs(found - expected) <= bound;
      wrong += right ? 0 : 1;
    });
    EXPECT_EQ(wrong, 0) << text(choice) << " " << testing::PrintToString(result.extents) << " by "
                        << depth;
    EXPECT_TRUE(arena.untouched_outside(result, after)) << text(choice);
    return mapping;
  }
};

std::array<Layout, 3> mix(int number) {
  return {static_cast<Layout>(number & 3), static_cast<Layout>(number >> 2 & 3),
          static_cast<Layout>(number >> 4 & 3)};
}

template <class T>
class MatmulForms : public testing::Test {};
TYPED_TEST_SUITE(MatmulForms, Precisions, PrecisionNames);

TYPED_TEST(MatmulForms, EveryShapeTakesBatchesAndSharedOperands) {
  for (const Choice& choice : choices<TypeParam>("matmul")) {
    Stacks<TypeParam>(37, 8, 8, 8).expect_right(choice);
    Stacks<TypeParam>(5, 12, 20, 8, by_rows, 1).expect_right(choice);
    Stacks<TypeParam> odd(3, 9, 35, 70, {Layout::left, Layout::padded, Layout::left}, 0);
    odd.call.beta = -0.5, odd.call.slices = 2;
    odd.expect_right(choice);
  }
}

TYPED_TEST(MatmulForms, SeededBatchesAndThinProducts) {
  std::mt19937 engine(5);
  const std::vector<Long> sides{1, 1, 1, 2, 3, 4, 7, 8, 16, 17, 33, 64, 300};
  for (int trial = 0; trial < 60; ++trial) {
    const auto side = [&] { return sides[engine() % sides.size()]; };
    const Long m = side(), n = side(), k = side();
    const auto layouts = mix(static_cast<int>(engine() % 64));
    Stacks<TypeParam> stacks(1 + trial % 4 * 2, m, n, k, layouts, trial % 3 - 1);
    stacks.call.beta = trial % 2;
    for (const Choice& choice : choices<TypeParam>("matmul")) stacks.expect_right(choice);
  }
}

TYPED_TEST(MatmulForms, LargeOperandsOfAnyLayoutNeedNoMoreScratchThanTheirOwnSize) {
  for (const auto [m, n, k] :
       {std::array<Long, 3>{2, 1100, 1000}, {1000, 1, 1100}, {130, 67, 1500}, {3, 5, 70000}}) {
    for (const int layouts : {0, 1, 4, 5 + 16}) {
      const Stacks<TypeParam> stacks(1, m, n, k, mix(layouts));
      for (const Choice& choice : choices<TypeParam>("matmul")) {
        if (!choice.shape.empty() || (choice.variant != "tuned" && choice.variant != "f16x3"))
          continue;
        stacks.expect_right(choice);
        EXPECT_LE(last_workspace_bytes, (m * k + k * n + m * n) * sizeof(TypeParam));
      }
    }
  }
}

TEST(MatmulBatches, MustAgreeInTheirItems) {
  Stacks<float> stacks(3, 4, 4, 4);
  const Choice choice = choices<float>("matmul").front();
  stacks.call.item_strides[2] = 0;
  EXPECT_THAT(rejection([&] { run(choice, stacks.call, stacks.arena.memory); }),
              testing::HasSubstr("C is 1x4x4; A and B must each hold one matrix"));
  stacks.call.item_strides[2] = 5;
  EXPECT_THAT(rejection([&] { run(choice, stacks.call, stacks.arena.memory); }),
              testing::HasSubstr("share memory"));
}

TEST(MatmulEpilogue, EveryShapeAppliesItOnceToEachElement) {
  const std::vector<Choice> all = choices<float>("matmul");
  for (const Choice& choice : all) {
    if (choice.backend != all.back().backend) continue;
    for (const int layouts : {0, 1 + 4 + 16, 2 + 48}) {
      for (const auto [m, k, slices] : {std::array{68, 440, 1}, {3, 70, 2}, {9, 0, 0}}) {
        Stacks<float> stacks(2, m, 72, k, mix(layouts), 1);
        stacks.call.alpha = -2, stacks.call.beta = 1, stacks.call.slices = slices,
        stacks.call.marked = true;
        stacks.expect_right(choice);
      }
    }
  }
}

TEST(MatmulHalves, EveryShapeHoldsAnyMagnitudeAndLeavesTheRestToFp32) {
  int tried = 0;
  for (const Choice& choice : choices<float>("matmul")) {
    if (choice.variant != "f16x3" || choice.shape.empty()) continue;
    const auto units_for = [&](const auto& change) {
      Stacks<float> stacks(1, 260, 270, 40);
      change(stacks);
      return stacks.expect_right(choice).units;
    };
    const auto graded = [](int along_lines, int along_k) {
      return [=](Stacks<float>& stacks) {
        for (Long k = 0; k < 40; ++k) {
          for (Long i = 0; i < 260; ++i)
            stacks.a(i, k) *=
                std::exp2f(static_cast<float>(along_lines * (i % 60 - 30) + along_k * (k - 20)));
          for (Long j = 0; j < 270; ++j)
            stacks.b(k, j) *=
                std::exp2f(static_cast<float>(along_lines * (j % 40 - 20) - along_k * (k - 20)));
        }
      };
    };
    EXPECT_EQ(units_for(graded(2, 0)), Units::tensor);
    EXPECT_EQ(units_for(graded(0, 2)), Units::vector);
    EXPECT_EQ(units_for([](auto& stacks) { stacks.a(7, 3) = INFINITY, stacks.b(5, 269) = NAN; }),
              Units::tensor);
    EXPECT_EQ(units_for([](auto& stacks) {
                stacks.a(259, 0) = 1e15F;
                for (Long j = 0; j < 270; ++j) stacks.b(0, j) = 0;
              }),
              Units::tensor);
    ++tried;
  }
  if (tried == 0) GTEST_SKIP() << "no FP16 tensor cores";
}

}  // namespace
}  // namespace ridgeline::test
