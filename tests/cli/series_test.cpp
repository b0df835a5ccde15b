// What the snapshots of `diffuse` may replace, and the series that they leave.
#include "ridgeline/tests/support/numpy.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

class Series : public NumpyTest {
 protected:
  void SetUp() override {
    NumpyTest::SetUp();
    if (!IsSkipped()) numpy("for name in 'fs': np.save(name + '.npy', random.random((6, 8)))");
  }

  static std::string diffuse(const std::string& options) {
    return "ridgeline diffuse --backend $SINGLE --dx 1 " + options;
  }

  /// The times and files of the one collection here, all of which must exist.
  std::string collection() const {
    return numpy(R"(
import glob, os
from xml.etree import ElementTree
[name] = glob.glob('*.pvd')
for item in ElementTree.parse(name).iter('DataSet'):
    head = open(item.get('file'), 'rb').read().split(b'<Piece')[0].decode()
    assert f">{item.get('timestep')}<" in head, head
    print(item.get('timestep'), item.get('file'), end=' ')
)");
  }

  void expect_refusal(const std::string& options, const std::string& cause) const {
    const std::string files = "ls -A; md5sum *";
    const std::string before = shell(files).out;
    const Outcome outcome = shell(diffuse(options));
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << options;
    EXPECT_EQ(shell(files).out, before) << options;
  }
};

TEST_F(Series, NeverReplacesAUsersFile) {
  const std::string solve = "--input f.npy --steps 4 --snapshot-every 2 ";
  succeed("cp s.npy case_2.npy; ln -s s.npy link_4.npy; " +
          diffuse("--input f.npy --steps 2 -o case_2.vti"));
  for (const char* rest : {"-o case.npy --source case_2.npy", "-o case.npy --kappa case_2.npy",
                           "-o case.npy", "-o case.vti"})
    expect_refusal(solve + rest, "would replace 'case_2.");
  expect_refusal(solve + "-o link.npy", "would replace 'link_4.npy'");
  succeed(
      diffuse("--input f.npy --steps 3 --snapshot-every 3 -o case.npy && cmp s.npy case_2.npy"));
}

TEST_F(Series, NeverReplacesASnapshotThatIsReadOrHasChanged) {
  const std::string solve = "--input f.npy --steps 4 --snapshot-every 2 -o run.npy";
  succeed(diffuse(solve));
  expect_refusal(solve + " --source run_4.npy", "which this solve reads");
  succeed("cp s.npy run_4.npy");
  expect_refusal(solve, "would replace 'run_4.npy'");
  succeed(diffuse("--input f.npy --steps 2 --snapshot-every 2 -o run.npy && cmp s.npy run_4.npy"));
}

TEST_F(Series, AnInputInTheFirstSnapshotsPlaceStaysTheUsers) {
  succeed("cp f.npy run_0.npy; " +
          diffuse("--input run_0.npy --steps 2 --snapshot-every 2 -o run.npy"));
  expect_refusal("--input s.npy --steps 2 --snapshot-every 2 -o run.npy",
                 "would replace 'run_0.npy'");
}

TEST_F(Series, AShorterSolveLeavesNothingOfALongerOne) {
  for (const std::string output : {"run.npy", "run.vti"}) {
    succeed(diffuse("--input f.npy --steps 12 --snapshot-every 2 -o " + output));
    succeed(diffuse("--input s.npy --steps 3 --snapshot-every 2 -o " + output));
  }
  EXPECT_EQ(succeed("LC_ALL=C; echo run_*"),
            "run_0.npy run_0.vti run_2.npy run_2.vti run_3.npy run_3.vti\n");
  EXPECT_EQ(collection(), "0 run_0.vti 2 run_2.vti 3 run_3.vti ");
}

TEST_F(Series, TimeGoesOnFromTheEarlierSolveWhateverItsStep) {
  for (const std::string output : {"run.npy", "run.vti"})
    succeed(diffuse("--input f.npy --steps 4 --dt 1 --snapshot-every 2 -o " + output));
  for (const std::string output : {"run.npy", "run.vti"}) {
    EXPECT_THAT(succeed(diffuse(
                    "--input run_4.npy --first-step 4 --steps 4 --dt 0.25 --snapshot-every 2 -o " +
                    output)),
                HasSubstr("to t = 5\n"));
  }
  EXPECT_EQ(collection(), "0 run_0.vti 2 run_2.vti 4 run_4.vti 4.5 run_6.vti 5 run_8.vti ");

  succeed(diffuse("--input f.npy --steps 3 --dt 1 -o three.npy"));
  succeed(diffuse(
      "--input three.npy --first-step 3 --until 0.75 --dt 0.5 --snapshot-every 2 -o run.vti"));
  EXPECT_EQ(collection(), "0 run_0.vti 2 run_2.vti 3 run_3.vti 3.5 run_4.vti 3.75 run_5.vti ");
  EXPECT_EQ(succeed("ls run_*.vti | wc -l"), "5\n");
}

// The images and the collection are all that it left: it kept no list of .npy files.
TEST_F(Series, OneOfAnEarlierReleaseGoesOn) {
  succeed(diffuse("--input f.npy --steps 0 -o run_0.vti && cp f.npy run_0.npy && ") +
          diffuse("--input f.npy --steps 2 -o run_2.vti && ") +
          diffuse("--input f.npy --steps 2 -o run_2.npy"));
  write("run.pvd", R"(<?xml version="1.0"?>
<VTKFile type="Collection" version="1.0">
  <Collection>
    <DataSet timestep="0" file="run_0.vti"/>
    <DataSet timestep="2" file="run_2.vti"/>
  </Collection>
</VTKFile>
)");
  for (const std::string output : {"run.npy", "run.vti"})
    succeed(diffuse("--input run_2.npy --first-step 2 --steps 2 --snapshot-every 2 -o " + output));
  EXPECT_EQ(collection(), "0 run_0.vti 2 run_2.vti 4 run_4.vti ");
  EXPECT_LT(number("error('run_4.npy', diffused(np.load('f.npy'), [0.1] * 2, 4))"), 1e-14);
  succeed(diffuse("--input s.npy --steps 1 --snapshot-every 1 -o run.vti"));
  EXPECT_EQ(succeed("echo run_*.vti"), "run_0.vti run_1.vti\n");
}

TEST_F(Series, ASecondSolveAtOnceIsRefused) {
  const Outcome outcome =
      shell(diffuse("--input f.npy --steps 1e12 --snapshot-every 1e12 -o run.vti & ") +
            "for i in $(seq 1200); do [ -e run.pvd ] && break; sleep 0.05; done; " +
            diffuse("--input s.npy --steps 2 --snapshot-every 1 -o run.vti") +
            "; echo $?; kill $!; wait; ls -A | grep lock");
  EXPECT_EQ(outcome.out, "2\n");
  EXPECT_THAT(outcome.err, HasSubstr("another solve is writing"));
  EXPECT_EQ(collection(), "0 run_0000000000000.vti ");
}

TEST_F(Series, AnyNameGivesAValidCollection) {
  for (const auto& [typed, stem] :
       std::map<std::string, std::string>{{R"(caf\351)", "caf%E9"},
                                          {R"(caf\303\251)", "caf\303\251"},
                                          {R"(a\033b)", "a%1Bb"},
                                          {R"(<a_1.\042&)", "<a_1.\"&"}}) {
    const std::string solve =
        diffuse("--input f.npy --steps 1 --snapshot-every 1 -o \"$(printf '" + typed + "').vti\"");
    succeed("rm -f *.pvd *.vti");
    succeed(solve);
    succeed(solve);
    EXPECT_EQ(collection(),
              std::string("0 ").append(stem).append("_0.vti 1 ").append(stem).append("_1.vti "));
  }
}

}  // namespace
}  // namespace ridgeline::test
