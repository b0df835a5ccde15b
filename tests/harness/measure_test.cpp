#include "ridgeline/benchmarks/harness/measure.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "ridgeline/benchmarks/harness/count.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Measure : public testing::Test, public Workload {
 protected:
  void reset() override {
    output = NAN;
    device.queued += 0.5;  // work that must not leak into a sample
  }
  Check check() override { return {std::abs(output - 1), 1e-6}; }
  std::any arguments() override { return {}; }

  /// `run(count)` returns the time that its count-th call takes.
  Record measured(const std::function<double(int)>& run, Mapping mapping = {}) {
    Variant variant{"fake", Role::portable, [&](Workload&, const std::string&) {
                      return Prepared{[&] {
                        device.queued += run(runs++);
                        return mapping;
                      }};
                    }};
    Record row;
    row.size = {{{"n", 10}, {"steps", 10}}};
    row.flops = 6'000'000'000;
    row.bytes = 3'000'000'000;
    measure({device, settings, [&] { return device.now; }}, *this, variant, row);
    return row;
  }

  Record steady(double seconds, const Mapping& mapping = {}) {
    return measured([&](int /*count*/) { return output = 1, seconds; }, mapping);
  }

  FakeDevice device;
  Settings settings;
  double output = 0;
  int runs = 0;
};

TEST_F(Measure, FencesOnBothSidesAndTakesRatesFromWallTime) {
  const Record row = steady(0.02);
  ASSERT_EQ(row.status, Status::ok);
  EXPECT_THAT(row.seconds->samples, testing::Each(testing::DoubleNear(0.02, 1e-9)));
  EXPECT_GE(row.seconds->samples.size(), 5U);
  EXPECT_NEAR(*row.gflops, 300, 1e-6);
  EXPECT_NEAR(*row.gbytes_per_s, 150, 1e-6);
}

TEST_F(Measure, LeavesTheFirstRunOut) {
  const Record row = measured([&](int count) { return output = 1, count == 0 ? 0.09 : 0.001; });
  EXPECT_THAT(row.seconds->samples, testing::Each(testing::Lt(0.002)));
}

TEST_F(Measure, BatchesRunsTooShortToTime) {
  const Record row = steady(1e-5);
  EXPECT_GE(row.seconds->runs_per_sample, 100);
  EXPECT_NEAR(row.seconds->median, 1e-5, 1e-9);
}

TEST_F(Measure, KeepsNoisySamplesAndMarksThem) {
  const Record row = measured([&](int count) { return output = 1, count % 2 == 0 ? 0.01 : 0.03; });
  EXPECT_EQ(row.status, Status::ok);
  EXPECT_THAT(row.seconds->samples, Contains(testing::DoubleNear(0.03, 1e-9)));
  EXPECT_THAT(row.warnings, Contains(HasSubstr("noisy")));
  EXPECT_THAT(steady(0.01).warnings, testing::IsEmpty());
}

TEST_F(Measure, StaysWithinTheWallLimit) {
  settings.time_limit = 10;
  steady(3);
  EXPECT_LE(runs, 3);
  runs = 0;
  const Record row = steady(6);
  EXPECT_EQ(runs, 1);
  EXPECT_FALSE(row.seconds->noise);
  EXPECT_THAT(row.warnings, Contains(HasSubstr("only 1 sample")));
}

TEST_F(Measure, ColdEvictsBeforeEveryRunAndOutsideItsTime) {
  settings.cold = true;
  const Record row = steady(1e-5);
  EXPECT_EQ(device.evictions, runs);
  EXPECT_NEAR(row.seconds->median, 1e-5, 1e-9);
  EXPECT_TRUE(row.cold);
}

TEST_F(Measure, AKernelThatWorksOnlyDuringWarmUpIsWrong) {
  const Record row = measured([&](int count) {
    if (count == 0) output = 1;
    return 0.01;
  });
  EXPECT_EQ(row.status, Status::wrong);
  EXPECT_FALSE(row.gflops || row.gbytes_per_s || row.error);
}

TEST_F(Measure, AnErrorInASampleComesOut) {
  EXPECT_THROW(
      measured([](int count) { return count < 8 ? 0.01 : throw std::runtime_error("launch"); }),
      std::runtime_error);
}

TEST_F(Measure, KnowsWhatItsLaunchesAloneWouldTake) {
  EXPECT_NEAR(steady(0.01).launching_seconds.value(), 10 * 4e-6, 1e-9);
  EXPECT_NEAR(steady(0.01, {"", "", 1, 5}).launching_seconds.value(), 2 * 4e-6, 1e-9);
}

TEST_F(Measure, CountersGiveFiguresOrTheReason) {
  const Variant variant{"fake", Role::portable, [](Workload&, const std::string&) {
                          return Prepared{[] { return Mapping{}; }};
                        }};
  Record row = timed_row("fake", "cuda", 1);
  run_for_counters({device, settings}, *this, variant, row);
  EXPECT_EQ(row.cache->reason, "denied");
  device.figures.source = CacheSource::measured;
  settings.cold = true;
  run_for_counters({device, settings}, *this, variant, row);
  EXPECT_EQ(row.cache->least_bytes, row.bytes);
  EXPECT_EQ(device.evictions, 1);
}

TEST_F(Measure, OnceMeansOnceAndStillChecks) {
  settings.pass = Pass::once;
  EXPECT_EQ(steady(1e-5).error, 0);
  EXPECT_EQ(runs, 1);
}

TEST_F(Measure, LabelsTheBandwidthOfFusedSteps) {
  const Record fused = steady(0.01, {"shape", "", 1, 4});
  EXPECT_TRUE(fused.effective_bandwidth);
  EXPECT_EQ(fused.least_bytes, 900'000'000);
  EXPECT_FALSE(steady(0.01).effective_bandwidth);
}

}  // namespace
}  // namespace ridgeline::test
