// Outputs that several ranks write together.
#include "ridgeline/tests/support/mpi.hpp"
#include "ridgeline/tests/support/numpy.hpp"

namespace ridgeline::test {
namespace {

class RankFiles : public NumpyTest {
 protected:
  void SetUp() override {
    NumpyTest::SetUp();
    if (!use_mpi()) GTEST_SKIP() << "built without MPI";
  }

  /// Open MPI has two implementations of MPI-IO, and ROMIO is also MPICH's.
  static std::vector<std::string> implementations() { return {"", "OMPI_MCA_io=^ompio "}; }
};

// Along x, one rank has a chunk more than the other.
TEST_F(RankFiles, AreByteForByteThoseOfOneProcess) {
  numpy("np.save('f.npy', random.random((32, 256, 257)).astype('f4'))");
  const std::string copy = "ridgeline diffuse --input f.npy --steps 0 --backend $SINGLE ";
  succeed("mkdir 10:30; " + copy + "-o one.npy && " + copy + "--precision f64 -o one.vti");
  for (const std::string& implementation : implementations()) {
    for (const char* rest :
         {"--ranks 2 --grid 2x1x1 -o 10:30/many.npy && cmp one.npy 10:30/many.npy",
          "--ranks 3 --precision f64 -o many.vti && cmp one.vti many.vti"})
      succeed(implementation + copy + rest);
  }
  EXPECT_EQ(succeed("ls -A 10:30"), "many.npy\n");
}

TEST_F(RankFiles, AFailedWriteLeavesTheOldOutputAndNoLitter) {
  write("out.npy", "precious");
  // With the signal ignored, a write past the limit fails as it does on a full disk.
  write("site",
        "#!/bin/bash\nexec mpiexec $1 $2 bash -c 'trap \"\" XFSZ; ulimit -f 15000; exec \"$@\"' - "
        "\"$3\" \"$4\"\n");
  for (const std::string& implementation : implementations()) {
    for (const char* grid : {"2x1x1", "1x1x2"}) {
      const Outcome outcome = shell("chmod +x site; " + implementation +
                                    "timeout 120 ridgeline diffuse --size 128 --steps 0 --backend "
                                    "$SINGLE --ranks 2 --launcher ./site -o out.npy --grid " +
                                    grid);
      EXPECT_EQ(outcome.status, 1) << implementation << grid;
      EXPECT_THAT(outcome.err, testing::HasSubstr("cannot write the output"));
      EXPECT_EQ(read("out.npy").substr(0, 20), "precious");
      EXPECT_EQ(shell("ls").out, "out.npy\nsite\n");
    }
  }
}

}  // namespace
}  // namespace ridgeline::test
