#include <set>
#include <sstream>

#include "ridgeline/core/results_file.hpp"
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using RunCommand = CommandTest;

void expect_every_variant_right(const Results& results) {
  std::set<std::string> seen;
  for (const Record& row : results.rows) {
    ASSERT_EQ(row.status, Status::ok) << row.label() << ": " << row.reason.value_or("");
    EXPECT_LE(row.error.value(), row.tolerance.value());
    EXPECT_NEAR(*row.gflops * 1e9 * row.seconds->median / static_cast<double>(row.flops), 1, 1e-9);
    seen.insert(row.kernel + " " + row.variant);
  }
  EXPECT_THAT(seen,
              testing::IsSupersetOf(
                  {"matmul naive", "matmul interchanged", "matmul tuned", "matmul native-naive",
                   "matmul native", "diffusion naive", "diffusion single-step", "diffusion tuned",
                   "diffusion native-naive", "diffusion native-single-step", "diffusion native"}));
}

TEST_F(RunCommand, EveryVariantPassesItsCheckOnTheCpu) {
  expect_every_variant_right(run("matmul diffusion --backend $CPUS --size 1,67x35x131 --steps 7"));
}

using GpuRunCommand = RunCommand;

TEST_F(GpuRunCommand, EveryVariantPassesItsCheck) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const Results results =
      run("matmul diffusion --backend cuda --size 1,67x35x131,260x132x516,12x8x9000 --steps 7");
  expect_every_variant_right(results);
  for (const Record& row : results.rows) {
    if (row.variant == "vendor") {
      EXPECT_EQ(row.details.at("math_mode"), "CUBLAS_DEFAULT_MATH");
    }
  }
}

TEST_F(RunCommand, GridsTooLargeForTheCachesAreStreamedCorrectly) {
  const Results results =
      run("diffusion --variant tuned,single-step --size 256x250x101 --precision f64 --steps 7");
  for (const Record& row : results.rows) EXPECT_EQ(row.status, Status::ok) << row.label();
}

TEST_F(RunCommand, TheCeilingsTakeOddSizes) {
  for (const Record& row : run("copy triad load peak --size 1,1003 --steps 3").rows) {
    EXPECT_EQ(row.status, Status::ok) << row.label();
    EXPECT_EQ(row.gflops.has_value(), row.kernel != "copy");
  }
}

TEST_F(RunCommand, TheTableFitsAndProgressGoesToStderr) {
  const Outcome outcome =
      shell("ridgeline run matmul diffusion --size 24 --precision f32 --min-time 0.001 --cold");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("[1/"));
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("/native"),
                                          HasSubstr(has_serial() ? "/serial" : "serial: skipped"),
                                          testing::Not(HasSubstr("[1/"))));
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 100U) << line;
}

TEST_F(RunCommand, ProgressIsOneLineAtATerminalAndFewInALog) {
  const std::string command =
      "ridgeline run matmul --size 8,9,10 --min-time 0.001 --json rows.json";
  const Outcome logged = shell(command);
  const auto rows = static_cast<std::ptrdiff_t>(read_results(path("rows.json")).rows.size());
  EXPECT_LT(std::count(logged.err.begin(), logged.err.end(), '\n'), rows / 2);

  if (shell("command -v script").status != 0) GTEST_SKIP() << "no `script` to make a terminal";
  const std::string screen = shell("script -qec '" + command + "' /dev/null </dev/null").out;
  const std::string progress = screen.substr(0, screen.find("CPU: "));
  EXPECT_THAT(progress, testing::AllOf(HasSubstr("[2/"), testing::Not(HasSubstr("\n")),
                                       testing::EndsWith("\r\x1b[K")));
}

TEST_F(RunCommand, RecordsWhatItTakesToRepeat) {
  const Results results =
      run("matmul --backend openmp --variant tuned --precision f32 --size 32 --threads 1,2");
  ASSERT_EQ(results.rows.size(), 2U);
  EXPECT_EQ(results.rows[1].threads, 2);
  EXPECT_TRUE(results.rows[1].shape && results.context.cpu && results.context.seed);
  EXPECT_FALSE(results.context.gpu);
  EXPECT_THAT(results.context.command, testing::Contains("1,2"));
  EXPECT_THAT(results.context.build.kokkos_version, testing::ContainsRegex("^[0-9]+\\.[0-9]+"));
}

TEST_F(RunCommand, PinsThreadsUnlessTheUserSaysOtherwise) {
  const std::string arguments =
      "matmul --backend openmp --variant tuned --precision f32 --size 8 --threads 2";
  const auto places = [](const Results& results) {
    std::istringstream words(results.rows.at(0).affinity.value());
    return std::set<std::string>(std::istream_iterator<std::string>(words), {});
  };
  const Results pinned = run(arguments);
  if (pinned.context.processor("openmp")->threads < 2) GTEST_SKIP() << "one CPU";
  EXPECT_EQ(places(pinned).size(), 2U);
  const Results free = run(arguments, 0, "OMP_PROC_BIND=false");
  EXPECT_EQ(places(free).size(), 1U);
  EXPECT_EQ(free.context.environment.at("OMP_PROC_BIND"), "false");
}

TEST_F(RunCommand, TheVendorGetsOurThreads) {
  if (shell("ridgeline run matmul --backend $SINGLE --variant vendor --size 8").status != 0)
    GTEST_SKIP() << "no CBLAS";
  for (const Record& row :
       run("matmul --backend $CPUS --variant vendor --size 64 --threads 2").rows) {
    if (row.details.count("threads") == 0) GTEST_SKIP() << "not OpenBLAS";
    EXPECT_EQ(row.details.at("threads"), std::to_string(*row.threads));
    EXPECT_THAT(row.warnings, testing::Each(testing::Not(HasSubstr("threads"))));
  }
}

TEST_F(RunCommand, AMissingGpuIsOneLineUnlessAskedFor) {
  const std::string line =
      "CUDA_VISIBLE_DEVICES= ridgeline run matmul --variant tuned --size 8 --min-time 0.001";
  const Outcome any = shell(line);
  EXPECT_EQ(any.status, 0);
  EXPECT_THAT(any.out,
              testing::AllOf(HasSubstr("cuda: skipped: "), HasSubstr(single_thread_backend())));
  const Outcome named = shell(line + " --backend $SINGLE,cuda");
  EXPECT_EQ(named.status, 4);
  EXPECT_THAT(named.err, HasSubstr("cuda is unavailable: "));
}

TEST_F(RunCommand, ListAndDevicesDescribeTheMachine) {
  EXPECT_THAT(shell("ridgeline list").out,
              testing::AllOf(HasSubstr("interchanged"), HasSubstr("copy")));
  EXPECT_THAT(shell("ridgeline devices").out,
              testing::AllOf(HasSubstr("cores"), HasSubstr("openmp: available")));
}

}  // namespace
}  // namespace ridgeline::test
