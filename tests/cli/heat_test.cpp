// `diffuse` with walls, fields of kappa and sources.
#include "ridgeline/tests/support/mpi.hpp"
#include "ridgeline/tests/support/numpy.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using HeatFiles = NumpyTest;

TEST_F(HeatFiles, ASlabOfTwoMaterialsReachesItsExactSteadyState) {
  numpy(R"(
x = (np.arange(20) + 0.5) / 20; flux = 100 / (0.4 / 1 + 0.6 / 0.25)
np.save('cold.npy', np.zeros((3, 20))); np.save('k.npy', np.tile(np.where(x < 0.4, 1, 0.25), (3, 1)))
np.save('exact.npy', np.tile(np.where(x < 0.4, 100 - flux * x, flux * (1 - x) / 0.25), (3, 1)))
)");
  for (const std::string& backend : backends()) {
    const std::string account = succeed(
        "ridgeline diffuse --input cold.npy --kappa k.npy --wall x=fixed:0 --wall X-=Fixed:100 "
        "--until 10 -o f.npy --threads 1 --backend " +
        backend);
    EXPECT_LT(number("error('f.npy', np.load('exact.npy'))"), 1e-11) << backend;
    EXPECT_THAT(account, testing::AllOf(HasSubstr("x- fixed:100, x+ fixed:0, y insulated"),
                                        HasSubstr("k.npy, at most 1"), HasSubstr("0.05, 0.05")));
  }
}

TEST_F(HeatFiles, AFloat32FieldKeepsChangesSmallerThanItsRounding) {
  numpy("np.save('f.npy', np.full((8, 8), 300, 'f4'))");
  std::vector<std::string> places;
  for (const std::string& backend : backends())
    places.push_back("--threads 1 --backend " + backend);
  if (use_mpi()) places.emplace_back("--backend $SINGLE --ranks 2");
  for (const std::string& place : places) {
    for (const auto& [terms, expected] :
         std::map<std::string, std::string>{{"--source 0.01", "300.1"},
                                            {"--source 0.02", "300.2"},
                                            {"--wall all=fixed:300.001", "300.001"}}) {
      succeed(("ridgeline diffuse --input f.npy --kappa 1e-4 --dx 0.001 --until 10 -o o.npy "
               "--snapshot-every 10000 " +
               place)
                  .append(" ")
                  .append(terms));
      EXPECT_EQ(
          numpy(
              "for f in map(np.load, ('o.npy', 'o_10000.npy')): print(f.dtype, (f == np.float32(" +
              expected + ")).all())"),
          "float32 True\nfloat32 True\n")
          << place << " " << terms;
    }
  }
}

TEST_F(HeatFiles, RanksAgreeWithOneProcess) {
  if (!use_mpi()) GTEST_SKIP() << "no MPI";
  for (const std::string shape : {"(13, 9, 21)", "(5, 38)"}) {
    numpy("for name in 'fks': np.save(name + '.npy', random.random(" + shape + "))");
    for (const char* terms : {"--wall all=periodic --source 2",
                              "--wall all=fixed:1 --wall y=periodic --wall x+=fixed:-3",
                              "--kappa k.npy --source s.npy --wall all=periodic --wall y-=fixed:2 "
                              "--wall y+=insulated"}) {
      const std::string solve =
          std::string("ridgeline diffuse --input f.npy --steps 11 --backend ") +
          (has_gpu() ? "cuda " : "$SINGLE ") + terms;
      succeed(solve + " -o one.npy");
      for (const char* ranks : {" --ranks 3 -o many.npy", " --ranks 4 --grid 2x2x1 -o many.npy"}) {
        succeed(solve + ranks);
        EXPECT_LT(number("error('many.npy', np.load('one.npy'))"), 1e-14)
            << shape << terms << ranks;
      }
    }
  }
}

// A scan of the field would stop at its first value, with another cause.
TEST_F(HeatFiles, WhatTheHeadersRefuseIsRefusedBeforeAnyDataAreRead) {
  numpy(R"(
for name, shape in ('vast', (8000, 8000, 8000)), ('small', (4, 5)):
    field = np.lib.format.open_memmap(name + '.npy', 'w+', 'f2', shape); field[(0,) * len(shape)] = np.nan
)");
  std::map<std::string, std::string> causes{
      {"vast.npy --steps 1 --source vast.npy", "are free"},
      {"vast.npy --until 1 --kappa vast.npy", "are free"},
      {"small.npy --kappa small.npy", "--steps or --until"},
      {"small.npy --steps 1 --kappa small.npy --source vast.npy", "has shape"},
      {"small.npy --steps 1 --kappa small.npy -o nowhere/out.npy", "No such file"},
      {"small.npy --steps 1 --source small.npy --variant native", "use tuned"}};
  if (use_mpi()) causes["vast.npy --steps 1 --source vast.npy --ranks 100000"] = "are free";
  for (const auto& [options, cause] : causes) {
    const Outcome outcome = shell(
        "unset SLURM_JOB_ID PBS_JOBID LSB_JOBID PE_HOSTFILE; ridgeline diffuse --input " + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << options;
  }
}

TEST_F(HeatFiles, BadTermsAreRefusedWithTheirCause) {
  numpy(
      "np.save('f.npy', np.ones((4, 5))); np.save('minus.npy', -np.eye(4, 5)); "
      "np.save('turned.npy', np.ones((5, 4))); np.save('nan.npy', np.full((4, 5), np.nan))");
  for (const auto& [options, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--kappa minus.npy", "negative value -1"},
           {"--source turned.npy", "has shape (5, 4), but the field has shape (4, 5)"},
           {"--source nan.npy", "holds a NaN"},
           {"--kappa 0,5", "a point for the decimals"},
           {"--wall x-=periodic", "x has one periodic face"},
           {"--wall w=periodic", "SIDE is x"},
           {"--wall x=fixed", "needs a number"},
           {"--wall x=open", "KIND is"},
           {"--wall x=fixed:inf", "finite"},
           {"--kappa f.npy --dx 1 --dt 0.26", "use at most 0.25"},
           {"--source 1 --variant native", "use tuned"}}) {
    const Outcome outcome = shell("ridgeline diffuse --input f.npy --steps 1 " + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << options;
  }
}

}  // namespace
}  // namespace ridgeline::test
