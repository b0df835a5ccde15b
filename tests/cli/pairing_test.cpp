// Paired ratios, fair baselines and users' kernels, through the command.
#include <set>
#include "ridgeline/kernels/tuning/file.hpp"
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using Paired = CommandTest;

const std::string users = " --worker \"$RIDGELINE_TESTS/users\" --precision f32 ";

TEST_F(Paired, RatiosAreInTheFileWithTheirIntervalsAndTheVerdictComesLast) {
  const std::vector<Record> rows = run("diffusion copy --backend $CPUS --size 16,24 --precision "
                                       "f32 --variant tuned,native --repeat 2")
                                       .rows;
  int tuned = 0;
  for (const Record& row : rows) {
    ASSERT_EQ(row.status, Status::ok) << row.label();
    if (row.variant != "tuned") continue;
    ++tuned;
    for (const char* rival : {"native", "copy"}) {
      const Ratio& ratio = row.ratios.at(rival);
      EXPECT_TRUE(ratio.paired && ratio.low < ratio.value && ratio.value < ratio.high) << rival;
      EXPECT_EQ(ratio.rounds.size(), 2U);
    }
    EXPECT_EQ(row.ratios.count("serial") > 0, has_serial() && !row.is_serial());
  }
  EXPECT_EQ(rows.size(), tuned / 2 * 5U);
  EXPECT_THAT(read(".err"), HasSubstr(" s left)"));
  const std::string verdict = read(".out").substr(read(".out").find("Verdict"));
  EXPECT_THAT(verdict, HasSubstr("diffusion 24^3"));
  EXPECT_LE(std::count(verdict.begin(), verdict.end(), '\n'), 15);
}

TEST_F(Paired, LayoutsAndBatchesAreRowsOfTheirOwn) {
  const Results results = run(
      "matmul --size 9x20x13 --layout nn,NT,tn,tt --batch 1,5 --backend openmp --precision f32");
  std::set<std::string> forms;
  for (const Record& row : results.rows) {
    EXPECT_EQ(row.status, Status::ok) << row.label();
    EXPECT_EQ(row.flops, 2 * 9 * 20 * 13 * row.size.batch);
    if (row.variant != "tuned") continue;
    forms.insert(row.size.form());
    EXPECT_EQ(row.ratios.count("native-naive"), 1) << row.label();
    EXPECT_EQ(row.ratios.count("native"), row.size.form().empty() ? 1 : 0) << row.label();
  }
  EXPECT_EQ(forms.size(), 8);
  EXPECT_THAT(read(".out"), HasSubstr("9x20x13, nt, batch 5"));
  EXPECT_THAT(shell("ridgeline run matmul --layout nx").err,
              HasSubstr("choose from nn, nt, tn, tt"));
}

TEST_F(Paired, EveryThreadOfAPlainOpenMpBaselineHasWork) {
  for (const Record& row : run("matmul diffusion --backend openmp --threads 16 --size 32,64,128 "
                               "--steps 4 --variant native --precision f32",
                               0, "OMP_WAIT_POLICY=passive")
                               .rows) {
    EXPECT_EQ(row.status, Status::ok) << row.label();
    EXPECT_GE(std::stoi(row.details.at("tasks")), 16) << row.label();
    EXPECT_EQ(row.primitives, "plain OpenMP");
  }
}

TEST_F(Paired, AUsersKernelUpdatesInPlaceAndGetsItsTunedShape) {
  const std::string selection = "doubling --backend $SINGLE" + users;
  ASSERT_EQ(shell("ridgeline tune --min-time 0.002 --size 4096 " + selection).status, 0);
  std::vector<TuningEntry> entries = read_tuning(path("tuning.json"));
  for (const char* shape : {"wide", "tall"}) {
    entries.at(0).shape = shape;
    write("tuning.json", tuning_json(entries));
    const Record row = run(selection).rows.at(0);
    EXPECT_EQ(row.status, Status::ok);
    EXPECT_EQ(row.shape, shape);
  }
}

TEST_F(Paired, AUsersKernelGetsAVerdictOnOneBackEndAndACopyToPairWith) {
  const Results results = run("doubling copy --backend $SINGLE" + users);
  EXPECT_TRUE(results.rows.at(0).ratios.at("copy").paired);
  EXPECT_THAT(read(".out"),
              testing::AllOf(HasSubstr("doubling 4096 runs at"), HasSubstr("times a copy"),
                             HasSubstr("ridgeline run doubling --worker ")));
}

using GpuPaired = Paired;

TEST_F(GpuPaired, AUsersKernelMeetsTheCpuAndItsSpillsAreSeen) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  run("doubling" + users);
  EXPECT_THAT(read(".out"),
              testing::AllOf(HasSubstr("the GPU (portable) is"), HasSubstr("pinned copies")));
  const std::vector<Record> rows = run("doubling spilling --backend cuda --cache" + users).rows;
  if (rows.at(0).cache->source != CacheSource::measured) GTEST_SKIP() << *rows[0].cache->reason;
  const auto spills = testing::Contains(testing::Field(&Finding::rule, "spills"));
  EXPECT_THAT(rows[0].diagnosis, testing::Not(spills));
  EXPECT_THAT(rows[1].diagnosis, spills);
}

}  // namespace
}  // namespace ridgeline::test
