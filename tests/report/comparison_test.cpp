#include "ridgeline/report/analysis/comparison.hpp"

#include <gmock/gmock.h>

#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

Record sampled(double seconds, double pace = 1, double spread = 0.01) {
  Record row = timed_row("tuned", "openmp", seconds);
  std::vector<double> samples;
  for (int step = -2; step <= 2; ++step) samples.push_back(seconds * (1 + step * spread));
  Timing timing = summarise(samples, 1);
  timing.pace.assign(6, pace);
  row.accept(timing);
  return row;
}

Record pooled(const std::vector<Record>& rounds) {
  Record row = rounds.front();
  for (std::size_t index = 1; index < rounds.size(); ++index) add_round(row, rounds[index]);
  return row;
}

std::string verdict(const Record& before, const Record& after, double threshold = 0.05) {
  return to_text(compare({{}, {before}}, {{}, {after}}, threshold).changes.at(0).verdict);
}

TEST(Comparison, AllowsForNoiseBetweenProcesses) {
  EXPECT_EQ(verdict(sampled(1), sampled(1.2)), "slower");
  EXPECT_EQ(verdict(sampled(1.2), sampled(1)), "faster");
  EXPECT_EQ(verdict(sampled(1), sampled(1.04)), "same");
  EXPECT_EQ(verdict(sampled(1), sampled(1.12)), "inconclusive");
  EXPECT_EQ(verdict(sampled(1), sampled(1.2), 0.25), "same");
}

TEST(Comparison, DoesNotBlameTheCodeForAMachineThatSlowedDown) {
  EXPECT_EQ(verdict(sampled(1), sampled(1.4, 1.5)), "inconclusive");
  EXPECT_EQ(verdict(sampled(1, 1.5), sampled(1)), "inconclusive");
  EXPECT_EQ(verdict(sampled(1), sampled(4, 1.5)), "slower");
  EXPECT_EQ(verdict(sampled(1), sampled(10, 3)), "slower");
}

TEST(Comparison, OneQuickSampleHidesNoLargeSlowdown) {
  Record erratic = sampled(1);
  erratic.accept(summarise({1, 2, 10, 30, 90}, 1));
  EXPECT_EQ(verdict(sampled(1), erratic), "slower");
}

TEST(Comparison, ConcludesNothingFromScatteredOrSingleSamples) {
  EXPECT_EQ(verdict(sampled(1, 1, 0.2), sampled(1.2, 1, 0.2)), "inconclusive");
  EXPECT_EQ(verdict(sampled(1, 1, 0.2), sampled(1, 1, 0.2)), "inconclusive");
  Record single = sampled(1);
  single.accept(summarise({1.3}, 1));
  EXPECT_EQ(verdict(sampled(1), single), "inconclusive");
}

TEST(Comparison, JudgesRepeatedRunsByTheirQuietRounds) {
  const Record busy = sampled(1.6, 1.7);
  const Record before = pooled({sampled(1), sampled(1), sampled(1), sampled(1), busy});
  EXPECT_EQ(verdict(before, pooled({busy, busy, sampled(1), busy, sampled(1)})), "same");
  EXPECT_EQ(verdict(before, pooled({busy, sampled(1.12), sampled(1.12), busy, busy})), "slower");
}

TEST(Comparison, MatchesOnThreadsAndColdnessButNotOnTheChosenShape) {
  Record other = sampled(1);
  other.shape = "another";
  EXPECT_EQ(verdict(sampled(1), other), "same");
  other.cold = true;
  EXPECT_EQ(verdict(sampled(1), other), "missing");
  other = sampled(1);
  other.threads = 8;
  EXPECT_EQ(verdict(sampled(1), other), "missing");
}

TEST(Comparison, ShowsCacheFiguresBeforeAndAfter) {
  Results before{{}, {sampled(1)}};
  before.rows[0].cache.emplace().source = CacheSource::measured;
  before.rows[0].cache->l1_hit_rate = 0.9;
  Results after = before;
  after.rows[0].cache->l1_hit_rate = 0.5;
  EXPECT_THAT(render_comparison(compare(before, after, 0.05)), HasSubstr("90.0% -> 50.0%"));
}

TEST(Rounds, PoolTheirSamplesAndOneWrongRoundDecides) {
  const Record row = pooled({sampled(1), sampled(2), sampled(3)});
  EXPECT_THAT(row.seconds->rounds, testing::ElementsAre(5, 5, 5));
  EXPECT_DOUBLE_EQ(row.gflops.value(), 1);
  EXPECT_THAT(row.warnings, testing::ElementsAre(HasSubstr("noisy")));
  Record wrong = sampled(1);
  wrong.status = Status::wrong;
  EXPECT_EQ(pooled({sampled(1), wrong, sampled(1)}).status, Status::wrong);
}

}  // namespace
}  // namespace ridgeline::test
