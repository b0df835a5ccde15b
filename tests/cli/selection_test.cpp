// Options as people type them, and the machine's limits on them.
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using Selecting = CommandTest;

const std::string small = "matmul --size 8 --variant tuned --precision f32 ";

TEST_F(Selecting, TakesNamesAndNumbersAsPeopleTypeThem) {
  const Results results =
      run("Diffusion --steps 1e3 --size '4, 2 x 3 x 1e1,' --precision FP64 --backend OpenMP "
          "--variant Single_Step --time-limit 1min");
  ASSERT_EQ(results.rows.size(), 2U);
  EXPECT_EQ(results.rows[1].variant + results.rows[1].backend + to_text(results.rows[1].precision),
            "single-stepopenmpf64");
  EXPECT_EQ(results.rows[1].size.text(), "2x3x10, 1000 steps");
  EXPECT_TRUE(results.context.complete);
  EXPECT_THAT(shell("ridgeline compare rows.json rows.json --threshold 7% --format Table").out,
              HasSubstr("threshold is 7%"));
  EXPECT_THAT(
      shell("ridgeline diffuse --size 8 --precision F32 --variant Naive --backend ${SINGLE^^}").out,
      testing::ContainsRegex("naive on (serial|openmp:[0-9]+), f32"));
  EXPECT_EQ(run("copy --backend $SINGLE --precision f32 --size 8,192").rows.size(), 2U);
  EXPECT_THAT(read(".err"), HasSubstr("for one number, write 8192"));
}

TEST_F(Selecting, EveryCommandRefusesAStepCountThatWouldOverflow) {
  for (const std::string command : {"run diffusion", "run triad", "tune diffusion", "diffuse"}) {
    const Outcome outcome = shell("ridgeline " + command + " --size 1 --steps 9223372036854775807");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("--steps")) << command;
  }
}

TEST_F(Selecting, ABatchThatDoesNotFitIsRefused) {
  const Outcome outcome = shell("ridgeline run matmul --batch 1e12");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("are free; use a smaller --batch"));
}

TEST_F(Selecting, AnyKernelMayFollowMemory) {
  EXPECT_EQ(run("--memory triad --size 64 --backend $SINGLE --precision f32").rows.at(0).kernel,
            "triad");
  EXPECT_EQ(run("--memory faulty --worker \"$FAULTY\" --variant first --backend $SINGLE")
                .rows.at(0)
                .kernel,
            "faulty");
}

TEST_F(Selecting, SaysWhatHasNoEffect) {
  for (const auto& [options, idle] :
       std::map<std::string, std::string>{{"--steps 3", "--steps"},
                                          {"--memory", "--memory"},
                                          {"--threads 2", has_serial() ? "--threads" : ""},
                                          {"--device 1", "--device"},
                                          {"--launcher srun", "--launcher"},
                                          {"diffusion --variant interchanged --shape all", ""},
                                          {"", ""}}) {
    run(std::string(small).append("--backend $SINGLE ").append(options));
    if (idle.empty()) {
      EXPECT_THAT(read(".err"), testing::Not(HasSubstr("no effect"))) << options;
    } else {
      EXPECT_THAT(read(".err"), HasSubstr(idle + " has no effect"));
    }
  }
  run("matmul diffusion --size 8 --variant interchanged --backend $SINGLE");
  EXPECT_THAT(read(".err"), HasSubstr("'diffusion' has no effect"));
}

TEST_F(Selecting, OpenMpsSettingsNeverSpoilAResult) {
  for (const char* setting :
       {"OMP_DYNAMIC=true", "OMP_THREAD_LIMIT=1", "OMP_MAX_ACTIVE_LEVELS=0"}) {
    for (const Record& row :
         run("matmul diffusion --size 40 --precision f32 --backend openmp --threads 5", 0, setting)
             .rows) {
      EXPECT_EQ(row.status, Status::ok) << setting << " " << row.label();
      EXPECT_EQ(row.threads, setting[4] == 'D' ? 5 : 1);
    }
    const Outcome outcome =
        shell(std::string(setting) + " ridgeline diffuse --size 32 --backend openmp --threads 5");
    EXPECT_THAT(outcome.out, HasSubstr("7.118277e-05")) << setting;
    EXPECT_EQ(outcome.err.find("running on 1 of 5 threads") != std::string::npos,
              setting[4] != 'D');
  }
}

TEST_F(Selecting, ThreadsThatShareACoreAreAlwaysWarnedOf) {
  const std::string one_cpu =
      "taskset -c $(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)";
  EXPECT_THAT(run(small + "--backend openmp --threads 2", 0, one_cpu).rows.at(0).warnings,
              testing::Contains(HasSubstr("more threads than cores")));
  EXPECT_THAT(shell(one_cpu + " ridgeline diffuse --size 8 --backend openmp --threads 2").err,
              HasSubstr("more threads than cores"));
}

// Its first thread is bound before it can ask for its CPUs.
TEST_F(Selecting, ATimingWorkerKnowsAllOfItsCores) {
  const Results results = run(small + "--backend openmp");
  const Processor& cpu = *results.context.processor("openmp");
  if (cpu.usable_cores() < 2 || cpu.caches.empty()) GTEST_SKIP() << "one core";
  const std::string words = std::to_string(cpu.caches[0].bytes * 3 / 16);
  EXPECT_EQ(
      run("copy --backend openmp --threads 2 --precision f32 --size " + words).rows.at(0).fits_in,
      "L1");
}

TEST_F(Selecting, SizesGoByTheAddressSpace) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "a sanitizer needs a vast address space";
#endif
  const Outcome outcome =
      shell("ulimit -v 400000; ridgeline run matmul --size 8000 --backend $SINGLE");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("are free"));
  const Record row =
      run("diffusion --backend $SINGLE --variant tuned --precision f64", 0, "ulimit -v 400000;")
          .rows.at(0);
  EXPECT_EQ(row.status, Status::ok);
  EXPECT_LT(row.footprint, 300'000'000);
}

}  // namespace
}  // namespace ridgeline::test
