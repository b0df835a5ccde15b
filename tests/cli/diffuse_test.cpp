#include "ridgeline/tests/support/mpi.hpp"
#include "ridgeline/tests/support/numpy.hpp"

namespace ridgeline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Teaching = CommandTest;
using DiffuseFiles = NumpyTest;

TEST_F(Teaching, HasTheStepsAndErrorOfExactArithmetic) {
  EXPECT_THAT(shell("ridgeline diffuse --size 32").out,
              AllOf(HasSubstr("102 of dt"), HasSubstr("7.118277e-05"), HasSubstr("GFLOP/s")));
  EXPECT_THAT(shell("ridgeline diffuse --size 64 --precision f32").out,
              AllOf(HasSubstr("410 of dt"), testing::ContainsRegex("1\\.7[78][0-9]*e-05")));
}

TEST_F(Teaching, RefusesWhatCannotBeSolved) {
  for (const auto& [options, cause] :
       std::map<std::string, std::string>{{"--size 10 --dt 0.1", "use at most 0.01666"},
                                          {"--dx 1,2", "--dx has 2 values"},
                                          {"--size 100000", "are free"},
                                          {"--size 1000000000 --steps 1", "2^63"},
                                          {"--kappa -1", "--kappa"},
                                          {"--steps 1 --until 1", "excludes"},
                                          {"--until 1e300", "too many"},
                                          {"-o out.txt", ".npy or .vti"},
                                          {"-o nowhere/out.npy", "No such file"},
                                          {"--variant fast", "unknown variant"},
                                          {"--snapshot-every 2", "requires"},
                                          {"--variant native --dx 1,2,3", "one value of --dx"}}) {
    const Outcome outcome = shell("ridgeline diffuse " + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(shell("ridgeline diffuse --backend cuda --device 999").status, 4);
}

TEST_F(Teaching, ShowsProgressAndAnInterruptionLeavesTheOldOutput) {
  write("out.npy", "precious");
  const Outcome outcome = shell(
      "set -m; ridgeline diffuse --size 4 --steps 999999999 -o out.npy 2> log & "
      "for i in $(seq 1200); do grep -q 'of 999999999' log && break; sleep 0.1; done; "
      "kill -INT $!; wait $!");
  EXPECT_EQ(outcome.status, 130);
  EXPECT_THAT(read("log"), HasSubstr("s left"));
  EXPECT_EQ(read("out.npy"), "precious");
  EXPECT_EQ(shell("ls").out, "log\nout.npy\n");
}

TEST_F(DiffuseFiles, FieldsOfOneToThreeAxesAgreeWithNumpy) {
  numpy(R"(
np.save('f1.npy', random.integers(0, 99, 301)); np.save('f2.npy', random.random((23, 70)).astype('>f4'))
np.save('f3.npy', np.asfortranarray(random.random((9, 21, 37))))
)");
  for (const std::string& backend : backends()) {
    const std::string command = "ridgeline diffuse --steps 11 -o out.npy --backend " + backend;
    succeed(command + " --input f1.npy");
    EXPECT_LT(number("error('out.npy', diffused(np.load('f1.npy'), [0.1], 11))"), 1e-14);
    succeed(command + " --input f2.npy --kappa 2 --dt 0.05 --dx 1,2");
    EXPECT_LT(number("error('out.npy', diffused(np.load('f2.npy'), [0.1, 0.025], 11))"), 1e-6);
    EXPECT_EQ(numpy("print(np.load('out.npy').dtype)"), "float32\n");
    for (const char* variant : {"tuned", "naive", "single-step"}) {
      succeed(command + " --input f3.npy --kappa 1 --dt 0.2 --dx 1,2,4 --variant " + variant);
      EXPECT_LT(number("error('out.npy', diffused(np.load('f3.npy'), [0.2, 0.05, 0.0125], 11))"),
                1e-14);
    }
    succeed(command + " --input f3.npy --variant native");
    EXPECT_LT(number("error('out.npy', diffused(np.load('f3.npy'), [0.1] * 3, 11))"), 1e-14);
  }
}

TEST_F(DiffuseFiles, UntilArrivesExactlyAndSnapshotsHoldTheirSteps) {
  numpy("np.save('f.npy', random.random((6, 8)))");
  EXPECT_THAT(shell("ridgeline diffuse --input f.npy").err, HasSubstr("--steps or --until"));
  EXPECT_THAT(
      succeed("ridgeline diffuse --input f.npy --dx 1 --until 9.5 -o o.npy --snapshot-every 4"),
      HasSubstr("10 of dt 0.95, to t = 9.5"));
  EXPECT_EQ(shell("LC_ALL=C ls o*").out, "o.npy\no_00.npy\no_04.npy\no_08.npy\no_10.npy\n");
  EXPECT_LT(number("max(error(f'o_{n:02}.npy', diffused(np.load('f.npy'), [0.095] * 2, n)) for n "
                   "in (0, 4, 8, 10))"),
            1e-14);
}

TEST_F(DiffuseFiles, UntilEndsWithAShorterStepWhereDtIsGiven) {
  numpy("np.save('f.npy', random.random((6, 8)))");
  const std::string command = "ridgeline diffuse --input f.npy --dx 1 -o o.npy ";
  std::vector<std::string> ways{"--variant native", "--variant naive"};
  for (const std::string& backend : backends()) ways.push_back("--backend " + backend);
  if (use_mpi()) ways.emplace_back("--backend $SINGLE --ranks 2");
  for (const std::string& way : ways) {
    EXPECT_THAT(succeed(command + way + " --until 1 --dt 0.4"),
                HasSubstr("2 of dt 0.4 and 1 of 0.2, to t = 1\n"));
    EXPECT_LT(
        number(
            "error('o.npy', diffused(diffused(np.load('f.npy'), [0.04] * 2, 2), [0.02] * 2, 1))"),
        1e-14)
        << way;
  }
  succeed(command + "--until 1 --dt 2.5 --source 3");
  EXPECT_LT(number("error('o.npy', diffused(np.load('f.npy'), [0.1] * 2, 1) + 3)"), 1e-14);
  // In binary, 0.9 / 0.3 and 2.1 / 0.3 are not quite whole.
  EXPECT_THAT(succeed(command + "--until 0.9 --dt 0.3"), HasSubstr("3 of dt 0.3, to t = 0.9\n"));
  EXPECT_THAT(succeed(command + "--until 2.1 --dt 0.3"), HasSubstr("7 of dt 0.3, to t = 2.1\n"));
  EXPECT_THAT(succeed(command + "--until 0 --dt 0.3"), HasSubstr("0 of dt 0.3, to t = 0\n"));
}

TEST_F(DiffuseFiles, ASeriesGoesOnOnlyFromItsStep) {
  numpy("np.save('f.npy', random.random((6, 8)))");
  const std::string command =
      "ridgeline diffuse --backend $SINGLE --steps 20 --snapshot-every 10 -o run.npy --input ";
  succeed(command + "f.npy && " + command +
          "f.npy && cp run_20.npy copy.npy && md5sum run_* > sums");
  for (const char* input : {"run_20.npy", "run.npy", "copy.npy", "run_10.npy --first-step 20",
                            "f.npy --first-step 10"}) {
    const Outcome outcome = shell(command + input);
    EXPECT_EQ(outcome.status, 2) << input;
    EXPECT_THAT(outcome.err, HasSubstr("--first-step"));
  }
  succeed(command + "run_20.npy --first-step 20 && md5sum -c sums");
  EXPECT_LT(number("max(error(f'run_{n:02}.npy', diffused(np.load('f.npy'), [0.1] * 2, n)) for n "
                   "in range(0, 50, 10))"),
            1e-14);
}

TEST_F(DiffuseFiles, ACollectionKeepsItsEarlierImagesAndIsNeverAUsersFile) {
  numpy("np.save('f.npy', random.random((6, 8)))");
  const std::string command =
      "ridgeline diffuse --backend $SINGLE --dx 1 --steps 2 --snapshot-every 1 -o run.vti --input ";
  write("run.pvd", "mine");
  EXPECT_EQ(shell(command + "f.npy").status, 2);
  EXPECT_EQ(read("run.pvd"), "mine");
  succeed(
      "rm run.pvd; ridgeline diffuse --backend $SINGLE --dx 1 --steps 2 --input f.npy -o "
      "two.npy; " +
      command + "f.npy && " + command + "two.npy --first-step 2");
  EXPECT_EQ(numpy("from xml.etree import ElementTree\nfor item in "
                  "ElementTree.parse('run.pvd').iter('DataSet'): print(item.get('timestep'), "
                  "item.get('file'), end=' ')"),
            "0 run_0.vti 1 run_1.vti 2 run_2.vti 3 run_3.vti 4 run_4.vti ");
  EXPECT_THAT(shell(command + "f.npy --first-step 2").err, HasSubstr("holds another field"));
}

TEST_F(DiffuseFiles, AUselessResultComesWithItsCause) {
  numpy(R"(
f = random.random((20, 30)).astype('f4'); np.save('room.npy', 293 + f); np.save('big.npy', f * 3e38)
f[3, 4] = np.nan; np.save('nan.npy', f)
)");
  const auto warning = [&](const std::string& options) {
    return shell("ridgeline diffuse --dx 1 --input " + options).err;
  };
  EXPECT_THAT(warning("nan.npy --steps 9"), HasSubstr("holds 1 value that is NaN"));
  EXPECT_THAT(warning("big.npy --steps 9 --precision f32"), HasSubstr("overflowed f32"));
  EXPECT_THAT(warning("big.npy --steps 9 --source 1e38"), HasSubstr("overflowed f32"));
  EXPECT_THAT(warning("room.npy --steps 9 --dt 1e-5 --precision f32"),
              AllOf(HasSubstr("stalls in rounding"), HasSubstr("--precision f64")));
  for (const char* fine :
       {"room.npy --steps 9 --precision f32", "room.npy --steps 9 --dt 1e-5", "big.npy --steps 9"})
    EXPECT_EQ(warning(fine), "") << fine;
}

TEST_F(DiffuseFiles, VtksReaderOpensTheImages) {
  python_ = python_with("numpy, vtkmodules.vtkIOXML");
  if (python_.empty()) GTEST_SKIP() << "no VTK";
  numpy("np.save('f.npy', random.random((4, 5, 6)).astype('f4'))");
  succeed(
      "for out in 'a&b.vti' o.npy; do "
      "ridgeline diffuse --input f.npy --dx 3,2,1 --steps 3 --snapshot-every 2 -o $out || exit; "
      "done");
  EXPECT_EQ(numpy(R"(
from vtkmodules.vtkIOXML import vtkXMLImageDataReader
from xml.etree import ElementTree
series = [(item.get('timestep'), item.get('file')) for item in ElementTree.parse('a&b.pvd').iter('DataSet')]
for name in 'a&b.vti', series[-1][1]:
    reader = vtkXMLImageDataReader(); reader.SetFileName(name); reader.Update()
    image = reader.GetOutput(); values = image.GetPointData().GetScalars()
    assert [values.GetValue(at) for at in range(120)] == np.load('o.npy').ravel().tolist()
print(image.GetDimensions(), image.GetSpacing(), [float(time) for time, _ in series])
)"),
            "(6, 5, 4) (1.0, 2.0, 3.0) [0.0, 2.0, 3.0]\n");
}

}  // namespace
}  // namespace ridgeline::test
