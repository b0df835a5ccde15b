#include "ridgeline/tests/support/mpi.hpp"
#include "ridgeline/tests/support/page.hpp"
#include "ridgeline/tests/support/traces.hpp"

namespace ridgeline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* label = "add \"one\" </script>";

TEST_F(Trace, SummarisesAKokkosProgramAndPassesItsOutputAndStatusThrough) {
  const Outcome outcome = trace("launches 25 7");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_EQ(outcome.out, "25\n");
  EXPECT_THAT(outcome.err, HasSubstr(label));
  const TraceSummary result = summary();
  const Tally kernel = tally_of(result.kernels, label);
  EXPECT_EQ(kernel.calls, 25);
  EXPECT_LE(25 * kernel.least, kernel.seconds);
  EXPECT_GE(25 * kernel.most, kernel.seconds);
  EXPECT_THAT(kernel.geometries, ElementsAre("OpenMP"));
  EXPECT_EQ(tally_of(result.copies, "Kokkos Host to Host").bytes, 8000);
  EXPECT_GE(result.peak_bytes.at("Kokkos Host"), 16000);
  EXPECT_FALSE(result.ranks.at(0).died);
  const nlohmann::json events = chrome();
  EXPECT_EQ(std::count_if(events.begin(), events.end(),
                          [](const auto& event) { return event.at("name") == label; }),
            25);

  trace("launches 3 0");
  EXPECT_EQ(tally_of(summary().kernels, label).calls, 3);
  EXPECT_EQ(trace("no-such-program").status, 2);
  EXPECT_THAT(trace("true").err, HasSubstr("nothing was traced"));
  EXPECT_EQ(tally_of(summary().kernels, label).calls, 3);
}

TEST_F(Trace, TouchesOnlyWhatATraceWrote) {
  shell("mkdir t; echo mine | tee t/run7.events t/run7.names");
  for (int round = 0; round < 2; ++round) EXPECT_EQ(trace("launches 3 0").status, 0);
  EXPECT_EQ(read("t/run7.events") + read("t/run7.names"), "mine\nmine\n");
  for (const std::string name : {"report.html", "trace.json", "summary.json"}) {
    const std::string file = "f=t/" + name;
    shell(file +
          "; mv $f kept; ridgeline report \"$DATA/version1.json\" --format html > $f; cp $f mine");
    EXPECT_THAT(trace("launches 3 0").err, HasSubstr(name + "' is not from a trace"));
    EXPECT_EQ(shell("ridgeline trace -o t").status, 2);
    EXPECT_EQ(shell(file + "; cmp mine $f && mv kept $f").status, 0);
  }
}

TEST_F(Trace, OneVariableInABatchScriptIsEnough) {
  EXPECT_EQ(shell("OMP_PROC_BIND=false ASAN_OPTIONS=verify_asan_link_order=0 "
                  "LD_PRELOAD=$(ridgeline trace --library) "
                  "$RIDGELINE_TESTS/launches 4 0")
                .out,
            "4\n");
  EXPECT_EQ(shell("mv ridgeline-trace t && ridgeline trace -o t").status, 0);
  EXPECT_EQ(tally_of(summary().kernels, label).calls, 4);
  EXPECT_EQ(shell("ridgeline trace -o nowhere").status, 2);
}

TEST_F(Trace, AKilledProgramLeavesAllUpToItsLastKernel) {
  EXPECT_EQ(trace("launches 30000 -1").status, 137);
  EXPECT_EQ(tally_of(summary().kernels, label).calls, 30000);
  EXPECT_EQ(tally_of(summary().kernels, "fatal").calls, 1);
  EXPECT_TRUE(summary().ranks.at(0).died);
  EXPECT_GT(chrome().size(), 30000);
}

TEST_F(Trace, CountsWhatItDrops) {
  trace("launches 500 0");
  const std::int64_t all = summary().events;
  EXPECT_THAT(trace("launches 500 0", "RIDGELINE_TRACE_EVENTS=100").err, HasSubstr("dropped"));
  EXPECT_EQ(summary().events, 100);
  EXPECT_EQ(summary().dropped, all - 100);
  EXPECT_EQ(trace("bash -c 'ulimit -f 1500; launches 50000 0'").out, "50000\n");
  EXPECT_EQ(summary().events + summary().dropped, all + 49500);
  EXPECT_GT(summary().dropped, 0);
}

using GpuTrace = Trace;

TEST_F(GpuTrace, SeesKokkosAndHandWrittenKernelsCopiesAndCalls) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const Outcome outcome = trace(
      "ridgeline run diffusion --backend cuda --precision f32 --size 64 --steps 5 --once --variant "
      "naive,native-naive");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const TraceSummary result = summary();
  const Tally kernel = tally_of(result.kernels, "ridgeline::diffusion::naive");
  EXPECT_EQ(kernel.calls, 5);
  EXPECT_THAT(kernel.geometries, ElementsAre(HasSubstr("block")));
  EXPECT_THAT(result.kernels,
              testing::Contains(testing::AllOf(
                  testing::Field(&Tally::name, HasSubstr("textbook_step<unsigned int, float>")),
                  testing::Field(&Tally::calls, 5))));
  EXPECT_GE(tally_of(result.copies, "GPU to host").bytes, 2 * 4 * 64 * 64 * 64);
  EXPECT_GE(tally_of(result.api_calls, "cudaLaunchKernel").calls, 10);
  EXPECT_GE(result.peak_bytes.at("GPU, by CUDA"), 3 * 4 * 64 * 64 * 64);
  EXPECT_EQ(result.dropped, 0);
}

class MpiTrace : public Trace {
 protected:
  void SetUp() override {
    Trace::SetUp();
    if (!use_mpi()) GTEST_SKIP() << "built without MPI";
  }
};

TEST_F(MpiTrace, PingsFillTheMatrixExactly) {
  ASSERT_EQ(trace("ridgeline run ping-pong --size 1000 --steps 7 --once").status, 0);
  EXPECT_THAT(matrix(), ElementsAre("0>1 7 7000", "1>0 7 7000"));
  ASSERT_EQ(trace("ridgeline run ping-ping --size 5,100000 --steps 3 --once").status, 0);
  EXPECT_THAT(matrix(), ElementsAre("0>1 6 300015", "1>0 6 300015"));
}

TEST_F(MpiTrace, FollowsEveryWayOfSendingInWorldRanksWithAnArrowEach) {
  ASSERT_EQ(trace("mpiexec -n 3 talker").status, 0);
  EXPECT_THAT(matrix(), ElementsAre("0>1 6 200", "1>2 6 200", "2>0 7 256"));
  EXPECT_EQ(summary().unmatched, 0);
  EXPECT_EQ(summary().ranks.size(), 3);
  std::map<int, nlohmann::json> starts;
  int arrows = 0;
  for (const auto& event : chrome()) {
    if (event.at("ph") == "s") starts[event.at("id")] = event;
    if (event.at("ph") != "f") continue;
    const auto& start = starts.at(event.at("id"));
    EXPECT_LT(start.at("ts"), event.at("ts"));
    EXPECT_EQ(event.at("pid"), (start.at("pid").get<int>() + 1) % 3);
    ++arrows;
  }
  EXPECT_EQ(arrows, 19);

  ASSERT_EQ(shell("rm -r t; mpiexec -n 3 ridgeline trace -o t -- $RIDGELINE_TESTS/talker && "
                  "ridgeline trace -o t")
                .status,
            0);
  EXPECT_EQ(matrix().size(), 3);
}

TEST_F(MpiTrace, ARankThatDiesLeavesTheMessagesUpToThen) {
  EXPECT_NE(trace("mpiexec -n 3 talker die").status, 0);
  EXPECT_THAT(matrix(), ElementsAre("0>1 6 200", "1>2 6 200", "2>0 6 200"));
  EXPECT_TRUE(summary().ranks.at(1).died);
}

using TracePage = PageTest;

TEST_F(TracePage, HasTheHeatMapAndATimelineByGroupOrByName) {
  if (!use_mpi()) GTEST_SKIP() << "built without MPI";
  shell("ridgeline trace -o t -- ridgeline diffuse --size 24 --ranks 3 --backend $SINGLE");
  const auto page = probe("t", R"(
      const legend = () => all('.chart')[0].data.map((trace) => trace.name);
      const grouped = legend();
      Object.assign(all('main select')[0], {value: 'MPI by name'}).onchange();
      await drawn();
      return {grouped, named: legend(), zooms: !all('.chart')[0].layout.xaxis.fixedrange,
              cells: all('.chart')[2].data[0].z.map((row) => row.map((bytes) => +(bytes > 0)).join('')),
              images: all('.heatmaplayer image').length};)");
  EXPECT_THAT(page.at("grouped"), testing::IsSupersetOf({"kernels", "MPI: waiting"}));
  EXPECT_THAT(page.at("named"), testing::IsSupersetOf({"kernels", "MPI_Isend"}));
  EXPECT_EQ(page.at("cells"), nlohmann::json({"010", "101", "010"}));
  EXPECT_EQ(page.at("images"), 1);
  EXPECT_EQ(page.at("zooms"), true);
}

}  // namespace
}  // namespace ridgeline::test
