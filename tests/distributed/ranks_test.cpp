#include "ridgeline/tests/support/mpi.hpp"
#include "ridgeline/tests/support/numpy.hpp"

namespace ridgeline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Ranks : public NumpyTest {
 protected:
  void SetUp() override {
    NumpyTest::SetUp();
    if (!use_mpi()) GTEST_SKIP() << "built without MPI";
  }
};

TEST_F(Ranks, AgreeWithOneRankAndWithNumpyOnUnevenSplits) {
  numpy(
      "f = random.random((53, 29, 41)); np.save('f.npy', f); np.save('exact.npy', diffused(f, "
      "[0.2, 0.05, 0.0125], 19))");
  for (const std::string backend : {"openmp", has_gpu() ? "cuda" : "$SINGLE"}) {
    for (const char* ranks : {"1", "2", "3", "4", "8", "8 --grid 2x2x2", "3 --grid 3x1x1"}) {
      succeed(
          "ridgeline diffuse --input f.npy --kappa 1 --dt 0.2 --dx 1,2,4 --steps 19 -o out.npy "
          "--backend " +
          backend + " --ranks " + ranks);
      EXPECT_LT(number("error('out.npy', np.load('exact.npy'))"), 1e-14) << backend << " " << ranks;
    }
  }
}

TEST_F(Ranks, AnInteractiveSlurmShellRunsAlone) {
  for (const std::string more : {"", "SLURM_PTY_PORT=1 PMIX_RANK=0 "}) {
    EXPECT_THAT(succeed(more + "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 ridgeline diffuse --size 8"),
                testing::Not(HasSubstr("ranks")));
  }
}

TEST_F(Ranks, BlocksThinnerThanAHaloAndFlatFieldsAreRightToo) {
  for (const char* shape : {"(9, 5, 6)", "(2, 3, 17)", "(11, 13)", "(10,)"}) {
    numpy(std::string("np.save('f.npy', np.asfortranarray(random.random(") + shape + ")))");
    succeed(
        "ridgeline diffuse --input f.npy --steps 13 --snapshot-every 7 -o out.npy --ranks 8 "
        "--backend $SINGLE");
    EXPECT_LT(number("max(error(name, diffused(f, [0.1] * f.ndim, n)) for f in [np.load('f.npy')] "
                     "for name, n in (('out.npy', 13), ('out_07.npy', 7)))"),
              1e-14)
        << shape;
  }
}

TEST_F(Ranks, RunChecksItsRowsAndReportsStrongAndWeakScaling) {
  const Results strong = run("diffusion --ranks 1,3 --size 45x37x50 --steps 7 --backend openmp");
  ASSERT_EQ(strong.rows.size(), 4);
  EXPECT_EQ(strong.rows[3].ranks, 3);
  EXPECT_EQ(strong.rows[3].status, Status::ok);
  EXPECT_THAT(succeed("ridgeline report rows.json"),
              AllOf(HasSubstr("efficiency"), HasSubstr("1x1x3")));
  const Results weak =
      run("diffusion --ranks 1,4 --weak --size 16 --precision f32 --backend $SINGLE");
  EXPECT_EQ(weak.rows.at(1).flops, 4 * weak.rows.at(0).flops);
  EXPECT_THAT(succeed("ridgeline report rows.json"),
              testing::ContainsRegex("(serial|openmp:[0-9]+) at 16x16x16"));
  EXPECT_EQ(run("diffusion --ranks 2 --size 40 --shape all --precision f32 --backend $SINGLE")
                .rows.size(),
            3);
}

TEST_F(Ranks, AreRightWithOverlapAndWithout) {
  for (const auto& [setting, overlap] : {std::pair("0", "no"), std::pair("1", "yes")}) {
    for (const char* grid : {"1x2x2", "2x1x2", "1x1x4"}) {
      const Results results = run(
          std::string("diffusion --ranks 4 --size 33x30x99 --steps 14 --backend $SINGLE --grid ") +
              grid,
          0, std::string("RIDGELINE_OVERLAP=") + setting);
      EXPECT_EQ(results.rows.at(0).status, Status::ok) << grid;
      EXPECT_EQ(results.rows.at(0).details.at("overlap"), overlap);
    }
  }
}

TEST_F(Ranks, HalosInSharedMemoryAreRightOverManyPassesAndRuns) {
  for (const std::string grid : {"1x1x4", "2x1x2"}) {
    const Results results = run("diffusion --ranks 4 --size 21x18x70 --steps 43 --grid " + grid +
                                    " --backend " + (has_gpu() ? "cuda" : "$SINGLE"),
                                0, "RIDGELINE_SHARED_HALOS=1 RIDGELINE_OVERLAP=1");
    EXPECT_EQ(results.rows.at(0).status, Status::ok) << grid;
    EXPECT_EQ(results.rows.at(0).details.at("halos"), "through shared memory");
  }
}

TEST_F(Ranks, DoNotOverlapWhereMpiMovesNothingUnattended) {
  if (shell("mpiexec --version | grep -Eq 'OpenRTE|Open MPI' && ompi_info --all | grep -q "
            "btl_vader_single_copy_mechanism")
          .status != 0)
    GTEST_SKIP() << "needs Open MPI 4";
  const Results results = run("diffusion --ranks 2 --size 20 --backend $SINGLE", 0,
                              "OMPI_MCA_btl_vader_single_copy_mechanism=none");
  EXPECT_EQ(results.rows.at(0).details.at("overlap"), "no");
}

TEST_F(Ranks, RunUnderTheSitesOwnLauncher) {
  EXPECT_THAT(
      succeed("mpiexec -n 3 ridgeline diffuse --size 32 -o out.npy --backend $SINGLE | grep "
              "-c 7.118277e-05; ls"),
      "1\nout.npy\n");
  succeed(
      "mpiexec -n 2 ridgeline run diffusion --ranks 2 --size 20 --backend $SINGLE --min-time 0.002 "
      "--json a.json");
  EXPECT_THAT(read("a.json"), HasSubstr("\"ranks\":2"));
  if (has_serial()) {
    EXPECT_THAT(shell("mpiexec -n 2 ridgeline run diffusion --ranks 2 --size 20").err,
                HasSubstr("one --backend"));
  }
  write("site", "#!/bin/sh\necho \"$1 $2 $3\" > called; shift; exec mpiexec \"$@\"\n");
  succeed(
      "chmod +x site; ridgeline diffuse --size 8 --ranks 2 --backend $SINGLE --launcher './site "
      "--flag'");
  EXPECT_EQ(read("called"), "--flag -n 2\n");
}

TEST_F(Ranks, BadRequestsNameTheirCause) {
  for (const auto& [line, cause] :
       std::map<std::string, std::string>{{"diffuse --size 2 --ranks 3", "fewer ranks"},
                                          {"diffuse --ranks 4 --grid 2x1x1", "--grid"},
                                          {"run diffusion --size 2 --ranks 3", "fewer ranks"},
                                          {"run matmul --ranks 2", "tuned diffusion"},
                                          {"diffuse --ranks 2 --variant naive", "tuned diffusion"},
                                          {"diffuse --ranks 0", "--ranks"}}) {
    const Outcome outcome = shell("ridgeline " + line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_THAT(shell("ridgeline diffuse --ranks 2 --launcher no-such-launcher").err,
              HasSubstr("no-such-launcher"));
}

TEST_F(Ranks, ARankThatDiesOrACtrlCEndsTheWholeJob) {
  const std::string start =
      "set -m; echo precious > out.npy; rm -f log; "
      "timeout 120 ridgeline diffuse --size 4 --steps 999999999 --ranks 2 --backend $SINGLE -o "
      "out.npy 2> log & "
      "for i in $(seq 1000); do grep -qs 'of 999999999' log && break; sleep 0.1; done; "
      "children() { cat /proc/$1/task/*/children; }; "
      "command=$(children $!); ranks=$command; "  // below mpiexec, and MPICH's proxy
      "for i in 1 2 3; do set -- $ranks; [ $# = 1 ] && ranks=$(children $1); done; ";
  const std::string end =
      "; wait $!; echo $?; sleep 0.5; for id in $ranks; do grep -s '^State:.[RS]' "
      "/proc/$id/status; done; cat out.npy";
  EXPECT_EQ(shell(start + "set -- $ranks; kill -KILL $2" + end).out, "1\nprecious\n");
  EXPECT_THAT(read("log"), AllOf(HasSubstr("signal 9"), HasSubstr("ridgeline: the worker")));
  EXPECT_EQ(shell(start + "kill -INT $command" + end).out, "130\nprecious\n");
}

TEST_F(Ranks, ARankThatThrowsSaysWhyAndEndsTheOthers) {
  write("site", "#!/bin/sh\nexec mpiexec -n 1 \"$3\" \"$4\" : -n 1 -wdir / \"$3\" \"$4\"\n");
  numpy("np.save('f.npy', np.ones((8, 8)))");
  const Outcome outcome = shell(
      "chmod +x site; timeout 120 ridgeline diffuse --input f.npy --steps 9 --ranks 2 --launcher "
      "./site");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("rank 1: cannot read 'f.npy'"));
}

TEST_F(Ranks, PingsGiveLatencyAndBandwidthAgainstSize) {
  const Results results = run("ping-pong ping-ping --size 1,70000");
  ASSERT_EQ(results.rows.size(), 4);
  EXPECT_EQ(results.rows[1].bytes, 2 * 10 * 70000);
  EXPECT_EQ(results.rows[3].bytes, 10 * 70000);
  EXPECT_THAT(succeed("ridgeline report rows.json"), HasSubstr("latency"));
}

using HeavyRanks = Ranks;

TEST_F(HeavyRanks, NoRankHoldsTheWholeField) {
  EXPECT_THAT(
      peak_bytes("ridgeline diffuse --size 400 --steps 4 --ranks 8 --backend $SINGLE -o out.npy"),
      AllOf(testing::Gt(128e6), testing::Lt(256e6)));  // of a field of 512 MB
}

}  // namespace
}  // namespace ridgeline::test
