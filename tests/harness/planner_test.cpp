// Plans for the real kernels, on a made-up machine with memory enough for them.
#include "ridgeline/workers/planner.hpp"

#include <gmock/gmock.h>

#include <set>

#include "ridgeline/benchmarks/harness/simulation.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

Plan plan(const std::string& kernel, const Size& size,
          std::int64_t free_bytes = std::int64_t{64} << 30) {
  Selection selection;
  selection.kernels = {kernel, "copy"};
  selection.variants = {"tuned"};
  selection.precisions = {Precision::f32};
  selection.sizes = {size};
  selection.steps = 3;
  Backend backend = fake_backend("openmp");
  backend.processor->free_bytes = free_bytes;
  return make_plan(Registry::global().kernels(), {backend}, selection, free_bytes);
}

TEST(Planner, CountsExactlyPast32Bits) {
  const Record matmul = plan("matmul", {46341}).rows.at(0);
  EXPECT_EQ(matmul.flops, 199'033'508'859'642);
  EXPECT_EQ(matmul.bytes, 25'769'859'372);
  const Record diffusion = plan("diffusion", {1291}).rows.at(0);
  EXPECT_EQ(diffusion.cell_steps, 6'455'055'513);
  EXPECT_EQ(diffusion.flops, 13 * 6'455'055'513);
  EXPECT_EQ(diffusion.bytes, 8 * 6'455'055'513);
}

TEST(Planner, RefusesWhatDoesNotFitAndSaysTheBytes) {
  EXPECT_THAT(plan("matmul", {1000}, 5'000'000).refusal.value_or(""),
              testing::AllOf(HasSubstr("needs 12000000 bytes"), HasSubstr("5000000 bytes")));
  EXPECT_THAT(plan("matmul", {4'000'000'000}).refusal.value_or(""), HasSubstr("overflow"));
}

TEST(Planner, MarksRowsThatFitInCache) {
  EXPECT_EQ(plan("matmul", {64}).rows.at(0).fits_in, "L1");
  EXPECT_EQ(plan("matmul", {512}).rows.at(0).fits_in, "L2");
  EXPECT_EQ(plan("matmul", {4096}).rows.at(0).fits_in, "memory");
}

TEST(Planner, TriadAndASweepEachVisitEveryLevel) {
  Selection selection;
  selection.kernels = {"triad", "diffusion"};
  selection.sweep = true;
  std::map<std::string, std::set<std::string>> levels;
  for (const Record& row :
       make_plan(Registry::global().kernels(), {fake_backend("openmp")}, selection, INT64_MAX)
           .rows) {
    levels[row.kernel].insert(row.fits_in.value());
  }
  EXPECT_THAT(levels["triad"], testing::ElementsAre("L1", "L2", "memory"));
  EXPECT_EQ(levels["diffusion"], levels["triad"]);
}

TEST(Planner, ASimulatedProblemKeepsItsStrides) {
  const std::vector<Kernel> kernels = Registry::global().kernels();
  const auto shrunk = [&](const Kernel& kernel, std::int64_t side, std::int64_t steps) {
    return shrink_for_simulation(kernel, make_problem(kernel.name, kernel.axes, {side}, steps), 4)
        .text();
  };
  EXPECT_EQ(shrunk(kernels.at(0), 100, 0), "100x100x100");
  EXPECT_EQ(shrunk(kernels.at(0), 768, 0), "24x768x768");
  EXPECT_EQ(shrunk(kernels.at(1), 128, 48), "128x128x16, 6 steps");
  EXPECT_EQ(shrunk(kernels.at(0), 4096, 0), "8x4096x4096");
  Kernel undeclared = kernels.at(1);
  undeclared.outermost_axis.reset();
  EXPECT_EQ(shrunk(undeclared, 128, 48), "128x128x128, 6 steps");
  EXPECT_THAT(why_not_simulated(undeclared, plan("diffusion", {512}).rows.at(0)).value_or(""),
              HasSubstr("outermost_axis"));
}

TEST(Planner, ACeilingBesideAKernelKeepsASizePastTheCaches) {
  const Record copy = plan("diffusion", {32}).rows.at(1);
  EXPECT_EQ(copy.kernel, "copy");
  EXPECT_GE(copy.footprint, 8 * (32 << 20));
}

}  // namespace
}  // namespace ridgeline::test
