// Time that must not pass for serial code, and programs that are not plain C.
#include "ridgeline/tests/support/mpi.hpp"
#include "ridgeline/tests/support/traces.hpp"

namespace ridgeline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Trace, ShowsRegionsAndHostCopies) {
  EXPECT_THAT(trace("launches 2 0").err, HasSubstr("copying"));
  EXPECT_EQ(tally_of(summary().regions, "copying").calls, 1);
  EXPECT_GT(summary().ranks.at(0).copies, 0);
  EXPECT_THAT(summary().timeline, testing::Contains(testing::Field(&Track::group, "regions")));
}

TEST_F(Trace, FillingAViewIsNoCopy) {
  trace("launches 0 0");
  EXPECT_THAT(summary().copies, ElementsAre(testing::Field(&Tally::calls, 1)));
}

TEST_F(Trace, AForkedChildDoesNotEndItsParentsRegion) {
  trace("launches 0 0 fork");
  EXPECT_EQ(tally_of(summary().regions, "copying").unfinished, 1);
}

TEST_F(Trace, TheProgramDiesWithTheCommand) {
  EXPECT_EQ(shell("ridgeline trace -- sh -c 'echo $$ > pid; exec sleep 60' & command=$!\n"
                  "until [ -s pid ]; do sleep 0.02; done; kill -KILL $command\n"
                  "for i in $(seq 200); do grep -qs '^State:.[^Z]' /proc/$(cat pid)/status || exit "
                  "0; sleep 0.05; done\n"
                  "kill $(cat pid); exit 1")
                .status,
            0);
}

TEST_F(Trace, ACallThatNeverEndsLastsAsLongAsItsProcess) {
  if (!use_mpi()) GTEST_SKIP() << "no MPI";
  EXPECT_THAT(trace("mpiexec -n 2 waiter stuck").err, HasSubstr("(2 unfinished)"));
  EXPECT_GT(tally_of(summary().mpi_calls, "MPI_Recv").most, 0.5);
  EXPECT_GT(summary().ranks.at(0).mpi, 4 * summary().ranks.at(0).serial);
}

TEST_F(Trace, WaitingIsMpiFruitlessPollsMergeAndARejectedSendIsNoMessage) {
  if (!use_mpi()) GTEST_SKIP() << "no MPI";
  ASSERT_EQ(trace("mpiexec -n 2 waiter poll").status, 0);
  const TraceSummary result = summary();
  EXPECT_GT(tally_of(result.mpi_calls, "MPI_Win_allocate").most, 0.2);
  EXPECT_GT(tally_of(result.mpi_calls, "MPI_Test").calls, 5 * result.events);
  EXPECT_THAT(matrix(), ElementsAre("1>0 1 1"));
}

TEST_F(Trace, PollsOfTwoKindsInTurnCountNoMomentTwice) {
  if (!use_mpi()) GTEST_SKIP() << "no MPI";
  ASSERT_EQ(trace("mpiexec -n 1 waiter in-turn").status, 0);
  const TraceSummary result = summary();
  EXPECT_EQ(tally_of(result.mpi_calls, "MPI_Iprobe").calls, 20'000);
  EXPECT_EQ(tally_of(result.mpi_calls, "MPI_Test").calls, 20'000);
  double tallied = 0;
  for (const Tally& tally : result.mpi_calls) {
    if (tally.name != "MPI_Init" && tally.name != "MPI_Finalize") tallied += tally.seconds;
  }
  EXPECT_LE(tallied, result.ranks.at(0).mpi + 1e-9);

  double end = 0;
  for (const auto& event : chrome()) {
    if (event.at("ph") != "X") continue;
    ASSERT_GE(event.at("ts").get<double>(), end - 1e-4) << event;
    end = event.at("ts").get<double>() + event.at("dur").get<double>();
  }
  EXPECT_GT(end, 0);
}

TEST_F(Trace, TakesSessionsAndTheCallsOfMpi4) {
  if (!use_mpi()) GTEST_SKIP() << "no MPI";
  const Outcome outcome = trace("mpiexec -n 2 waiter session");
  if (outcome.status == 77) GTEST_SKIP() << "this MPI is older than version 4";
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(matrix(), ElementsAre("0>1 2 2", "1>0 1 1"));
}

TEST_F(Trace, EachFortranCallIsSeenOnce) {
  if (!use_mpi() || shell("mpifort --version").status != 0) GTEST_SKIP() << "no MPI for Fortran";
  for (const char* binding : {"0", "1", "2"}) {
    ASSERT_EQ(
        shell(std::string("mpifort \"$DATA/../support/ring.F90\" -o ring -DBINDING=") + binding)
            .status,
        0);
    ASSERT_EQ(trace("mpiexec -n 2 ./ring").status, 0) << binding;
    for (const char* call :
         {"MPI_Init", "MPI_Irecv", "MPI_Send", "MPI_Wait", "MPI_Barrier", "MPI_Finalize"})
      EXPECT_EQ(tally_of(summary().mpi_calls, call).calls, 2) << call << " " << binding;
    EXPECT_THAT(matrix(), ElementsAre("0>1 1 12", "1>0 1 12")) << binding;
  }
}

}  // namespace
}  // namespace ridgeline::test
