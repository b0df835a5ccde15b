// The baselines in other programming models.
#include "ridgeline/core/build_info.hpp"
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

class Models : public CommandTest {
 protected:
  bool has_opencl_on_the_cpu() const {
    return absent_models().count("opencl") == 0 &&
           std::filesystem::exists("/etc/OpenCL/vendors/pocl.icd");
  }
  const std::string cache_ = "POCL_CACHE_DIR=$PWD/pocl ";
};

TEST_F(Models, OpenClIsRightOnTheCpuAndRunsOnlyWhenAskedFor) {
  if (!has_opencl_on_the_cpu()) GTEST_SKIP() << "no OpenCL with PoCL";
  for (const Record& row : run("matmul --size 9 --backend openmp").rows)
    EXPECT_NE(row.variant, "opencl");
  const Results results =
      run("matmul diffusion --size 67x70x21 --steps 3 --backend $CPUS --variant tuned --models", 0,
          cache_);
  int found = 0;
  for (const Record& row : results.rows) {
    if (row.variant != "opencl") continue;
    ++found;
    EXPECT_EQ(row.backend, "openmp");
    EXPECT_THAT(row.details.at("platform"), HasSubstr("Portable Computing Language"));
  }
  EXPECT_EQ(found, 4);
  EXPECT_THAT(shell(cache_ + "ridgeline diffuse --size 32 --variant opencl --backend openmp").out,
              HasSubstr("7.118277e-05"));
}

TEST_F(Models, AFailedOpenClBuildGivesItsLog) {
  if (!has_opencl_on_the_cpu()) GTEST_SKIP() << "no OpenCL with PoCL";
  const Results results = run("matmul --size 8 --backend openmp --variant opencl --precision f32",
                              1, cache_ + "RIDGELINE_OPENCL_OPTIONS=-Dsums=4");
  EXPECT_THAT(results.rows.at(0).reason.value(),
              testing::AllOf(HasSubstr("build failed"), HasSubstr("expected identifier")));
}

TEST_F(Models, OneThatWasNotBuiltSaysWhy) {
  if (absent_models().empty()) GTEST_SKIP() << "all were built";
  for (const auto& [name, reason] : absent_models()) {
    EXPECT_THAT(shell("ridgeline list").out, HasSubstr(reason));
    const Outcome outcome = shell("ridgeline run --variant " + name);
    EXPECT_EQ(outcome.status, 4);
    EXPECT_THAT(outcome.err, HasSubstr(reason));
  }
}

using GpuModels = Models;

TEST_F(GpuModels, DirectivesAreRightAndNeverFallBackToTheHost) {
  if (!has_gpu() || absent_models().count("openacc") > 0)
    GTEST_SKIP() << "no GPU, or no offloading";
  const std::string both =
      "matmul diffusion --size 67x70x21 --steps 3 --backend cuda --variant openacc,openmp-target";
  EXPECT_EQ(run(both).rows.size(), 8);
  for (const Record& row : run(both, 1, "ACC_DEVICE_TYPE=host OMP_DEFAULT_DEVICE=9").rows)
    EXPECT_THAT(row.reason.value(), HasSubstr("would fall back to the host"));
}

}  // namespace
}  // namespace ridgeline::test
