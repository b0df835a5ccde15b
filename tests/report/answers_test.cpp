#include "ridgeline/report/analysis/answers.hpp"

#include <gmock/gmock.h>

#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

Record sized(const std::string& backend, std::int64_t side, double gflops,
             const std::string& variant = "tuned") {
  Record row = timed_row(variant, backend, 1);
  row.size = {{{"m", side}, {"n", side}, {"k", side}}};
  row.flops = 2 * side * side * side;
  if (variant == "vendor") row.role = Role::vendor;
  row.accept(summarise({static_cast<double>(row.flops) / gflops / 1e9}, 1));
  return row;
}

SavedRun saved(const std::string& name, std::vector<Record> rows, const std::string& cpu = "Chip") {
  SavedRun run{name, {{}, std::move(rows)}};
  run.results.context.cpu = cpu;
  run.results.context.gpu = "Card";
  return run;
}

TEST(Survey, MergesFilesFromOneProcessorUnlessTheyRepeatARow) {
  const Survey survey({saved("a", {sized("openmp", 64, 1)}), saved("b", {sized("openmp", 128, 1)}),
                       saved("c", {sized("openmp", 64, 2)}),
                       saved("d", {sized("openmp", 32, 1)}, "Other")});
  ASSERT_EQ(survey.sites().size(), 3);
  EXPECT_EQ(survey.sites()[1].name, "Chip (c)");
  EXPECT_EQ(survey.ladders()[0].rungs.size(), 2);
}

TEST(Nearness, TakesTheLargestSizeWithABaselineInTheSameRun) {
  const Survey survey(
      {saved("a", {sized("cuda", 64, 1), sized("cuda", 64, 4, "vendor"), sized("cuda", 128, 9),
                   sized("cuda", 128, 10, "vendor"), sized("cuda", 256, 5)}),
       saved("b", {sized("cuda", 256, 50, "vendor")})});
  const std::vector<Nearness> list = nearness(survey);
  ASSERT_EQ(list.size(), 1);
  EXPECT_NEAR(list[0].portable->ratios.vendor.value(), 0.9, 1e-12);
}

TEST(SpeedUp, StartsAfterTheLastSizeThatTheCpuWins) {
  const Survey survey(
      {saved("gpu", {sized("cuda", 16, 20), sized("cuda", 32, 5), sized("cuda", 64, 30),
                     sized("cuda", 128, 70), sized("cuda", 4096, 900)}),
       saved("cpu", {sized("serial", 128, 1), sized("openmp", 16, 10), sized("openmp", 32, 10),
                     sized("openmp", 64, 10), sized("openmp", 128, 10)})});
  const std::vector<SpeedUp> list = speed_ups(survey);
  ASSERT_EQ(list.size(), 1);
  EXPECT_NEAR(list[0].ratio(), 7, 1e-12);
  EXPECT_EQ(list[0].crossover_text(), "from 64x64x64; not at 32x32x32");
}

TEST(SpeedUp, InterpolatesBetweenSweepsOfDifferentSizes) {
  const Survey survey(
      {saved("a", {sized("cuda", 16, 1), sized("cuda", 256, 100), sized("openmp", 8, 9),
                   sized("openmp", 32, 9), sized("openmp", 64, 9), sized("openmp", 512, 9)})});
  EXPECT_EQ(speed_ups(survey).at(0).crossover_text(), "from 64x64x64; not at 32x32x32");
}

TEST(SpeedUp, ClaimsNoCrossoverFromOneSizeEach) {
  const Survey survey({saved("a", {sized("cuda", 4096, 100), sized("openmp", 512, 10)})});
  EXPECT_NEAR(speed_ups(survey).at(0).ratio(), 10, 1e-12);
  EXPECT_EQ(speed_ups(survey).at(0).crossover_text(), "not known without a sweep");
}

TEST(Portability, IsTheHarmonicMeanAndZeroWhereAVariantIsMissingOrWrong) {
  Record wrong = sized("openmp", 64, 1000, "naive");
  wrong.status = Status::wrong;
  const Survey survey(
      {saved("a", {sized("cuda", 64, 50), sized("cuda", 64, 100, "vendor"),
                   sized("cuda", 64, 1, "naive"), sized("cuda", 64, 80, "tf32x3"),
                   sized("openmp", 64, 10), sized("openmp", 64, 5, "vendor"), wrong})});
  std::map<std::string, double> scores;
  for (const Portability& item : portability(survey)) scores[item.variant] = item.score();
  EXPECT_THAT(scores,
              testing::ElementsAre(testing::Pair("naive", 0), testing::Pair("tf32x3", 0),
                                   testing::Pair("tuned", testing::DoubleNear(2.0 / 3, 1e-12))));
}

}  // namespace
}  // namespace ridgeline::test
