#include "ridgeline/report/analysis/answers.hpp"

#include <gmock/gmock.h>

#include "ridgeline/report/analysis/sentences.hpp"
#include "ridgeline/report/analysis/speedup.hpp"
#include "ridgeline/report/analysis/suggestions.hpp"
#include "ridgeline/report/terminal/verdict.hpp"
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

Record handicapped(Record row) {
  row.warnings.emplace_back(Warning::Kind::handicap, "it runs old kernels");
  return row;
}

/// A row whose copies take `seconds` in all.
Record with_copies(Record row, double seconds) {
  row.memory = Memory::once_pinned;
  row.transfers = Transfers{row.seconds->median, {1, 1, seconds / 2}, {1, 1, seconds / 2}};
  row.accept(summarise({row.seconds->median + seconds}, 1));
  return row;
}

TEST(ResultSet, OneProcessorIsOneSiteAndItsLatestRowCounts) {
  const ResultSet result_set(
      {saved("a", {sized("openmp", 64, 3)}), saved("b", {sized("openmp", 128, 1)}),
       saved("c", {sized("openmp", 64, 2)}), saved("d", {sized("openmp", 32, 1)}, "Other")});
  ASSERT_EQ(result_set.sites().size(), 2);
  ASSERT_EQ(result_set.all_series()[0].sizes.size(), 2);
  EXPECT_EQ(result_set.all_series()[0].sizes[0].portable()->run->name, "c");
}

TEST(Headline, LeavesOutAHandicappedVendorAndKeepsEveryCaveat) {
  Record noisy = sized("openmp", 64, 4, "native-naive");
  noisy.warnings.emplace_back(Warning::Kind::noisy, "noisy: very");
  const ResultSet result_set({saved("a", {sized("openmp", 64, 80), sized("openmp", 64, 1, "naive"),
                                          noisy, handicapped(sized("openmp", 64, 10, "vendor"))})});
  const Headline item = headlines(result_set).at(0);
  EXPECT_FALSE(item.vendor);
  EXPECT_NEAR(item.plain.value().value, 0.25, 1e-12);
  std::vector<std::string> briefs;
  for (const Caveat& caveat : item.caveats) briefs.push_back(caveat.brief);
  EXPECT_THAT(briefs, testing::IsSupersetOf({"noisy", "handicapped vendor", "not paired"}));
}

TEST(Headline, TakesTheLargestSizeWithABaselineInTheSameRun) {
  const ResultSet result_set(
      {saved("a", {sized("cuda", 64, 1), sized("cuda", 64, 4, "vendor"), sized("cuda", 128, 9),
                   sized("cuda", 128, 10, "vendor"), sized("cuda", 256, 5)}),
       saved("b", {sized("cuda", 256, 50, "vendor")})});
  const std::vector<Headline> list = headlines(result_set);
  ASSERT_EQ(list.size(), 1);
  EXPECT_NEAR(list[0].portable->ratios.vendor.value().value, 0.9, 1e-12);
}

TEST(Speedup, StartsAfterTheLastSizeThatTheCpuWins) {
  const ResultSet result_set(
      {saved("gpu", {sized("cuda", 16, 20), sized("cuda", 32, 5), sized("cuda", 64, 30),
                     sized("cuda", 128, 70), sized("cuda", 4096, 900)}),
       saved("cpu", {sized("serial", 128, 1), sized("openmp", 16, 10), sized("openmp", 32, 10),
                     sized("openmp", 64, 10), sized("openmp", 128, 10)})});
  const std::vector<Speedup> list = gpu_speedups(result_set);
  ASSERT_EQ(list.size(), 1);
  EXPECT_NEAR(list[0].resident.ratio().value, 7, 1e-12);
  EXPECT_EQ(list[0].crossover_text(), "from 64x64x64; not at 32x32x32");
}

TEST(Speedup, InterpolatesBetweenSweepsOfDifferentSizes) {
  const ResultSet result_set(
      {saved("a", {sized("cuda", 16, 1), sized("cuda", 256, 100), sized("openmp", 8, 9),
                   sized("openmp", 32, 9), sized("openmp", 64, 9), sized("openmp", 256, 9)})});
  EXPECT_EQ(gpu_speedups(result_set).at(0).crossover_text(), "from 64x64x64; not at 32x32x32");
}

TEST(Speedup, NeedsASizeThatBothRan) {
  const ResultSet result_set({saved("a", {sized("cuda", 4096, 100), sized("openmp", 512, 10)})});
  EXPECT_THAT(gpu_speedups(result_set), testing::IsEmpty());
}

TEST(Speedup, IsAgainstTheCpusBestVariantAndBackEnd) {
  const ResultSet result_set(
      {saved("a", {sized("cuda", 32, 5), sized("cuda", 64, 30), sized("cuda", 128, 90),
                   sized("openmp", 32, 1), sized("serial", 32, 6), sized("openmp", 64, 10),
                   sized("openmp", 64, 40, "vendor"), sized("openmp", 128, 10),
                   sized("openmp", 128, 45, "vendor")})});
  EXPECT_NEAR(gpu_speedups(result_set).at(0).resident.ratio().value, 2, 1e-12);
  EXPECT_EQ(gpu_speedups(result_set).at(0).crossover_text(), "from 128x128x128; not at 64x64x64");
}

TEST(Speedup, CopiesAddAFigureAndChangeNone) {
  const Record gpu = sized("cuda", 1000, 1000);  // 2 ms, against 20
  const ResultSet result_set(
      {saved("a", {gpu, sized("openmp", 1000, 100)}), saved("b", {with_copies(gpu, 0.038)})});
  const Speedup speedup = gpu_speedups(result_set).at(0);
  EXPECT_NEAR(speedup.resident.ratio().value, 10, 1e-9);
  EXPECT_FALSE(speedup.resident.ratio().paired);
  EXPECT_NEAR(speedup.round_trips.at(0).ratio().value, 0.5, 1e-9);
  EXPECT_EQ(speedup.round_trips.at(0).pay_text(), "the copies pay from 3 runs");
}

TEST(Verdict, FitsItsLinesHoweverMuchThereIsToSay) {
  std::vector<Record> rows;
  for (const std::string kernel : {"a", "b", "c", "d", "e"}) {
    for (Record row :
         {sized("cuda", 64, 90), sized("cuda", 64, 100, "vendor"),
          with_copies(sized("cuda", 64, 90), 1), sized("openmp", 64, 9),
          sized("openmp", 64, 3, "native"), handicapped(sized("openmp", 64, 1, "vendor"))}) {
      row.kernel = kernel;
      rows.push_back(row);
    }
  }
  const std::string text = verdict_text(saved("a", rows).results);
  EXPECT_LE(std::count(text.begin(), text.end(), '\n'), verdict_lines);
  EXPECT_THAT(
      text,
      testing::AllOf(testing::HasSubstr("handicapped vendor"), testing::HasSubstr("plain OpenMP"),
                     testing::HasSubstr("the copies pay from"), testing::HasSubstr(" more: "),
                     testing::Not(testing::HasSubstr("9.00"))));
}

TEST(Answers, NameTheProcessorWhereThereAreSeveral) {
  const std::vector rows{sized("openmp", 64, 2), sized("openmp", 64, 1, "native")};
  const auto cost = [](const ResultSet& set) {
    return answers(set, Precision::f32).at(0).sentences;
  };
  EXPECT_THAT(cost(ResultSet({saved("a", rows)})),
              testing::ElementsAre(testing::StartsWith("On 4 CPU threads, matmul has ")));
  EXPECT_THAT(cost(ResultSet({saved("a", rows), saved("b", rows, "Other")})),
              testing::ElementsAre(testing::HasSubstr("threads of Chip"),
                                   testing::HasSubstr("threads of Other")));
}

TEST(Suggestions, CarryTheUsersKernelAndWorkersAsText) {
  SavedRun run = saved("a", {sized("openmp", 64, 1)});
  run.results.rows[0].kernel = "my kernel";
  run.results.context.command = {"ridgeline", "run", "--worker", "it's; ls", "--worker=b/w"};
  const ResultSet result_set({run});
  const std::string start = R"(ridgeline run 'my kernel' --worker 'it'\''s; ls' --worker b/w )";
  EXPECT_EQ(suggested_run(result_set, "--cache"), start + "--cache");
  EXPECT_EQ(suggested_run_at_one_size(result_set, "--cache"), start + "--size 64x64x64 --cache");
}

TEST(Portability, OnePlatformHasNoScore) {
  EXPECT_THAT(portability(ResultSet(
                  {saved("a", {sized("cuda", 64, 50), sized("cuda", 64, 100, "vendor")})})),
              testing::IsEmpty());
}

TEST(Portability, IsTheHarmonicMeanAndZeroWhereAVariantIsMissingOrWrong) {
  Record wrong = sized("openmp", 64, 1000, "naive");
  wrong.status = Status::wrong;
  const ResultSet result_set(
      {saved("a", {sized("cuda", 64, 50), sized("cuda", 64, 100, "vendor"),
                   sized("cuda", 64, 1, "naive"), sized("cuda", 64, 80, "tf32x3"),
                   sized("openmp", 64, 10), sized("openmp", 64, 5, "vendor"), wrong})});
  std::map<std::string, double> scores;
  for (const Portability& item : portability(result_set)) scores[item.variant] = item.score();
  EXPECT_THAT(scores,
              testing::ElementsAre(testing::Pair("naive", 0), testing::Pair("tf32x3", 0),
                                   testing::Pair("tuned", testing::DoubleNear(2.0 / 3, 1e-12))));
}

}  // namespace
}  // namespace ridgeline::test
