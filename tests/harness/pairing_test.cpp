// Rows that take their samples in turn, on a machine whose speed the test controls.
#include <gmock/gmock.h>

#include <cmath>
#include <list>
#include <random>

#include "ridgeline/benchmarks/harness/measure.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

class Pairing : public testing::Test, public Workload {
 protected:
  struct Fake {
    std::string name;
    Role role;
    std::function<double()> run;  ///< Returns the time that it takes.
  };
  struct SpinningDevice : FakeDevice {
    bool spinning = false;
    bool await_idle_threads() override { return !(spinning = false); }
  };

  void reset() override { output = 0; }
  Check check() override { return {std::abs(output - 1), 0}; }
  std::any arguments() override { return {}; }

  std::vector<Record> together(const std::vector<Fake>& fakes) {
    std::vector<Record> rows(fakes.size());
    std::list<Variant> variants;
    std::vector<PendingRow> pending;
    for (std::size_t index = 0; index < fakes.size(); ++index) {
      const Fake& fake = fakes[index];
      rows[index].variant = fake.name, rows[index].role = fake.role, rows[index].threads = 2;
      const auto prepare = [&](Workload& /*workload*/, const std::string& /*shape*/) {
        return Prepared{[&] { return device.queued += fake.run(), Mapping{}; }};
      };
      pending.push_back({variants.emplace_back(Variant{fake.name, fake.role, prepare}), rows[index],
                         [&]() -> Workload& { return *this; }, [](bool /*started*/) {},
                         [](bool /*is_final*/) {}});
    }
    measure_together({device, settings, [&] { return device.now; }}, pending);
    return rows;
  }

  SpinningDevice device;
  Settings settings;
  double output = 0;
};

TEST_F(Pairing, AMachineThatSlowsDownLeavesTheRatioAlone) {
  const auto taking = [&](double seconds) {
    return [&, seconds] { return output = 1, seconds * (device.now > 0.3 ? 3 : 1); };
  };
  const std::vector<Record> rows =
      together({{"tuned", Role::portable, taking(0.002)}, {"vendor", Role::vendor, taking(0.003)}});
  const Ratio ratio = rows[0].ratios.at("vendor");
  EXPECT_NEAR(ratio.value, 1.5, 1e-6);
  EXPECT_TRUE(ratio.paired && ratio.low < 1.5 && 1.5 < ratio.high && !ratio.is_too_wide());
  EXPECT_THAT(rows[1].ratios, testing::IsEmpty());
}

TEST_F(Pairing, AWarmSampleFollowsItsOwnCodeAndNoSpinningThread) {
  std::string latest;
  const auto as = [&](const std::string& name) {
    return [&, name] {
      const bool is_slowed =
          std::exchange(latest, name) != name || (name == "tuned" && device.spinning);
      device.spinning = device.spinning || name == "vendor";
      return output = 1, is_slowed ? 0.008 : 0.002;
    };
  };
  for (const Record& row :
       together({{"tuned", Role::portable, as("tuned")}, {"vendor", Role::vendor, as("vendor")}})) {
    EXPECT_THAT(row.seconds->samples, testing::Each(testing::DoubleNear(0.002, 1e-9)))
        << row.variant;
  }
}

TEST_F(Pairing, NoRowPassesOnItsNeighboursOutputAndAWrongOneIsNoRival) {
  int calls = 0;
  const std::vector<Record> rows = together(
      {{"tuned", Role::portable, [&] { return output = 1, 0.002; }},
       {"native", Role::native, [] { return 0.001; }},
       {"vendor", Role::vendor, [&] { return output = ++calls < 3 ? 1 : output, 0.001; }}});
  EXPECT_EQ(rows[0].status, Status::ok);
  EXPECT_EQ(rows[1].status, Status::wrong);
  EXPECT_EQ(rows[2].status, Status::wrong);
  EXPECT_THAT(rows[0].ratios, testing::IsEmpty());
}

TEST_F(Pairing, AnUpdateInPlaceIsCheckedAfterOneRun) {
  for (const double seconds : {1e-5, 0.01, 0.3}) {
    EXPECT_EQ(
        together({{"leapfrog", Role::portable, [&] { return output += 1, seconds; }}})[0].status,
        Status::ok)
        << seconds;
  }
}

TEST(Intervals, HoldTheTruthNineteenTimesInTwenty) {
  std::mt19937 engine(3);
  std::lognormal_distribution<double> noise(0, 0.3);
  for (const int count : {3, 12, 100}) {
    int held = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      std::vector<Turn> own, other;
      for (int round = 0; round < count; ++round)
        own.push_back({round, noise(engine)}), other.push_back({round, 2 * noise(engine)});
      const Ratio ratio = paired_ratio(own, other, BackendKind::threaded).value();
      held += ratio.low <= 2 && 2 <= ratio.high ? 1 : 0;
    }
    EXPECT_GE(held, 930) << count;
  }
}

TEST(Intervals, PairsThatOtherWorkHitAreLeftOut) {
  std::vector<Turn> own, other;
  for (int round = 0; round < 60; ++round)
    own.push_back({round, 1}), other.push_back({round, round % 4 == 0 ? 2.0 : 5.0});
  EXPECT_TRUE(were_disturbed(other) && !were_disturbed(own));
  const Ratio ratio = paired_ratio(own, other, BackendKind::threaded).value();
  EXPECT_NEAR(ratio.value, 2, 1e-9);
  EXPECT_LT(ratio.margin(), 0.07);
}

TEST(Intervals, AStalledSampleLeavesThemFinite) {
  const Ratio ratio = unpaired_ratio(summarise({1e-6, 1e-6, 1}, 1),
                                     summarise({2e-6, 2e-6, 2e-6}, 1), BackendKind::threaded);
  EXPECT_EQ(ratio.text(), "2.00?");
  EXPECT_NEAR(ratio.high, 2e6, 1);
  EXPECT_NEAR(ratio.low, 2e-6, 1e-12);
}

TEST(Intervals, RoundsThatDisagreeWidenThem) {
  const auto tight = [](double value) { return Ratio{{value, value / 1.03, value * 1.03}, true}; };
  EXPECT_LT(pooled(pooled(tight(1), tight(1)), tight(1)).margin(), 0.03);
  EXPECT_TRUE(pooled(pooled(tight(1), tight(1.4)), tight(0.8)).is_too_wide());
}

}  // namespace
}  // namespace ridgeline::test
