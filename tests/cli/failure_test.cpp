// Bad input, wrong results, dead workers and interruptions.
#include "ridgeline/core/results_file.hpp"
#include "ridgeline/driver/error_log.hpp"
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

const std::string faulty = "faulty --worker \"$FAULTY\" --backend $SINGLE --precision f32 ";

class Failure : public CommandTest {
 protected:
  /// Sends `signal` to the command while its second row hangs. Prints its status, and then "gone"
  /// once the worker is.
  Outcome interrupt(const std::string& signal) const {
    return shell(
        "ridgeline run " + faulty +
        "--variant first,hangs --json rows.json & command=$!\n"
        "for i in $(seq 600); do [ -s worker.pid ] && grep -q tolerance rows.json && break; sleep "
        "0.05; done\n"
        "kill -" +
        signal +
        " $command; wait $command; echo status $?\n"
        "for i in $(seq 100); do\n"
        "  grep -qs '^State:.[^Z]' /proc/$(cat worker.pid)/status || { echo gone; break; }\n"
        "  sleep 0.05\n"
        "done");
  }
};

TEST_F(Failure, BadInputIsRefusedWithItsCauseBeforeAnyRow) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "choose from run"},
      {"walk", "unknown command 'walk'"},
      {"run matmull", "choose from matmul, diffusion, copy"},
      {"run matmul --variant fast", "choose from naive, interchanged, generic, tuned"},
      {"run --backend hip", "serial, openmp, cuda"},
      {"run --precision f16", "f32, f64"},
      {"run matmul --shape 1x1", "unknown shape"},
      {"run --size 0", "positive"},
      {"run --size=-4", "positive"},
      {"run --size 12x", "malformed"},
      {"run --size 1.5", "malformed"},
      {"run --size 1,024", "ambiguous"},
      {"run --threads 1,000", "ambiguous"},
      {"run --steps 1.000", "not a whole number"},
      {"run --min-time 0,5", "write a point"},
      {"run --json rows.csv", "use .json"},
      {"run matmul --size 4x4", "3 for m, n, k"},
      {"run --size 99999999999999999999", "overflows"},
      {"run matmul --size 4000000000", "overflow"},
      {"run matmul --size 1000000", "needs 12000000000000 bytes"},
      {"run --steps 0", "--steps"},
      {"run --threads 2,0", "--threads"},
      {"run --min-time nan", "--min-time"},
      {"run --json missing/rows.json", "cannot write 'missing/rows.json'"},
      {"run --json .", "directory"},
      {"run --worker /bin/true", "not a worker"},
      {"run --frobnicate", "--frobnicate"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = shell("ridgeline " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(cause), testing::Not(HasSubstr("[1/"))))
        << arguments;
  }
}

TEST_F(Failure, AWorkerOfAnotherVersionIsToBeRebuilt) {
  // A worker gets from this script what it would get from another version's command.
  write("worker", R"sh(#!/bin/bash
exec "$FAULTY" "${1/\"version\":/\"version\":99}"
)sh");
  for (const char* command : {"run faulty --worker", "tune faulty --worker", "list --worker",
                              "compare --interleave 1 workers"}) {
    const Outcome outcome =
        shell("mkdir -p workers; install worker workers/ridgeline-worker-host; ridgeline " +
              std::string(command) + " workers");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("another version of ridgeline; rebuild it")) << command;
  }
}

TEST_F(Failure, ARefusalLeavesAnEarlierFileAlone) {
  write("rows.json", "earlier");
  EXPECT_EQ(shell("ridgeline run --size 0 --json rows.json").status, 2);
  EXPECT_EQ(read("rows.json"), "earlier");
  EXPECT_EQ(shell("ls").out, "rows.json\n");
}

TEST_F(Failure, EachFaultCostsOneRow) {
  const std::vector<Record> rows = run(faulty + "--time-limit 0.2", 1).rows;
  ASSERT_EQ(rows.size(), 6U);
  EXPECT_EQ(rows[0].status, Status::ok);
  EXPECT_EQ(rows[1].status, Status::wrong);
  EXPECT_EQ(rows[2].reason, "planted \"fault\"");
  EXPECT_EQ(rows[3].status, Status::failed);
  EXPECT_THAT(rows[3].reason.value(), HasSubstr("signal 9"));
  EXPECT_EQ(rows[4].status, Status::skipped);
  EXPECT_THAT(rows[4].reason.value(), HasSubstr("--time-limit"));
  EXPECT_EQ(rows[5].status, Status::ok);
  for (const Record& row : rows) EXPECT_EQ(row.gflops.has_value(), row.status == Status::ok);
}

TEST_F(Failure, SizesPastOneThatOverranAreNotTried) {
  const std::vector<Record> rows =
      run(faulty + "--variant hangs --size 10,20 --time-limit 0.1").rows;
  EXPECT_THAT(rows.at(1).reason.value(), HasSubstr("size 10 already took longer"));
}

TEST_F(Failure, CtrlCKeepsFinishedRowsAndLeavesNoWorker) {
  const Outcome outcome = interrupt("INT");
  EXPECT_THAT(outcome.out,
              testing::AllOf(HasSubstr("first"), HasSubstr("status 130"), HasSubstr("gone")));
  EXPECT_EQ(read_results(path("rows.json")).rows.size(), 1U);
}

TEST_F(Failure, SoDoesKillingTheCommand) {
  EXPECT_THAT(interrupt("KILL").out, HasSubstr("gone"));
  EXPECT_EQ(read_results(path("rows.json")).rows.size(), 1U);
  EXPECT_FALSE(read_results(path("rows.json")).context.complete);
  EXPECT_THAT(shell("ridgeline report rows.json").out, HasSubstr("incomplete"));
}

TEST_F(Failure, TheLimitEndsARowThatChattersOrHangsWhileItIsSetUp) {
  for (const char* fault : {"FAULTY_CHATTER=1", "FAULTY_SET_UP=1"}) {
    const Record row = run(faulty + "--variant hangs --time-limit 0.1", 0, fault).rows.at(0);
    EXPECT_TRUE(row.timed_out) << fault;
    EXPECT_EQ(row.time_limit, 0.1);
  }
  EXPECT_THAT(read(".out"), HasSubstr("setting it up"));
}

TEST(ErrorLog, AreTheCauseAndNotWhatFollowsIt) {
  const auto cause = [](std::initializer_list<const char*> lines) {
    ErrorLog words;
    for (const char* line : lines) words.add(line);
    return words.cause();
  };
  EXPECT_EQ(cause({"chatter", "terminate called after throwing an instance of 'x'",
                   "  what():  no room", "Traceback functionality not available", ""}),
            "no room");
  EXPECT_EQ(cause({"bad team size", "Backtrace:", "[0x55d0] main"}), "bad team size");
  EXPECT_EQ(cause({"rank 1: no room", "------------", "MPI_ABORT was invoked", "------------"}),
            "rank 1: no room");
  EXPECT_EQ(cause({"------------", "not enough", "slots", "------------"}), "not enough slots");
}

#ifdef __x86_64__
TEST_F(Failure, ABinaryForAnotherCpuSaysSo) {
  const Outcome outcome = shell("\"$RIDGELINE_TESTS/impossible-cpu\"");
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.err, HasSubstr("RIDGELINE_CPU_ARCH"));
}
#endif

}  // namespace
}  // namespace ridgeline::test
