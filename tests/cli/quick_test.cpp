#include <set>

#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using Quick = CommandTest;

TEST_F(Quick, RunsTheMainRowsAndEndsWithThreeAnswers) {
  std::set<std::string> seen;
  for (const Record& row : run("--quick --size 48 --backend $CPUS").rows) {
    ASSERT_EQ(row.status, Status::ok) << row.label();
    EXPECT_EQ(row.precision, Precision::f32);
    EXPECT_EQ(row.cache.has_value(), row.role == Role::portable) << row.label();
    if (row.role == Role::ceiling) continue;
    EXPECT_TRUE(row.roofline) << row.label();
    if (row.variant != "vendor") seen.insert(row.kernel + " " + row.variant);
  }
  EXPECT_THAT(seen, testing::ElementsAre("diffusion naive", "diffusion native", "diffusion tuned",
                                         "matmul naive", "matmul native", "matmul tuned"));
  const std::string out = read(".out");
  EXPECT_LE(std::count(out.begin(), out.end(), '\n'), 58);
  EXPECT_THAT(out, testing::ContainsRegex("portability cost\\?.*times the speed of plain OpenMP.*"
                                          "GPU buy\\?.*limits each kernel\\?\n  On "));
}

TEST_F(Quick, TakesAUsersKernel) {
  run("doubling --quick --backend $SINGLE --worker \"$RIDGELINE_TESTS/users\"");
  EXPECT_THAT(read(".out"), testing::AllOf(HasSubstr("doubling 4096"), HasSubstr("no hand-written"),
                                           HasSubstr("no GPU ran")));
}

TEST_F(Quick, RefusesOptionsThatChooseOtherRows) {
  const Outcome outcome = shell("ridgeline run --quick --sweep");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("--quick"), HasSubstr("--sweep")));
}

using GpuQuick = Quick;

TEST_F(GpuQuick, SaysWhatTheGpuBuysWithinSixtyLines) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  run("--quick");
  const std::string out = read(".out");
  EXPECT_LE(std::count(out.begin(), out.end(), '\n'), 58);
  EXPECT_THAT(out, testing::AllOf(HasSubstr("hand-written CUDA"), HasSubstr("times as fast as")));
}

}  // namespace
}  // namespace ridgeline::test
