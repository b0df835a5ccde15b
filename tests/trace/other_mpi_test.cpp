// Programs on an MPI that the tracer was not built with, and programs that load theirs late.
#include "ridgeline/tests/support/mpi.hpp"
#include "ridgeline/tests/support/traces.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

// Its handles are 64 bits wide, and it accepts no others.
constexpr const char* mock_library = R"(
  static const long world = 0x123456789abc;
  int PMPI_Init(int* count, char*** arguments) { return 0; }
  int MPI_Init(int* count, char*** arguments) { return PMPI_Init(count, arguments); }
  int MPI_Comm_rank(long ranks, int* rank) { *rank = 41; return ranks != world; }
  int MPI_Sendrecv(int* out, int a, long b, int c, int d, int* in, int e, long f, int g, int h,
                   long ranks, void* status) {
    *in = *out + a + c + d + e + g + h;
    return b != world + 1 || f != world + 2 || ranks != world || status != in;
  })";

constexpr const char* mock_user = R"(
  int MPI_Init(int*, char***), MPI_Comm_rank(long, int*), printf(const char*, ...);
  int MPI_Sendrecv(int*, int, long, int, int, int*, int, long, int, int, long, void*);
  int work(void) {
    const long world = 0x123456789abc;
    int rank = 0, sum = 0;
    const int failed = MPI_Init(0, 0) || MPI_Comm_rank(world, &rank) ||
        MPI_Sendrecv(&rank, 1, world + 1, 2, 3, &sum, 4, world + 2, 5, -6, world, &sum);
    printf("%d\n", sum);
    return failed;
  })";

// The constants are those of MPICH's ABI, so that its library is enough.
constexpr const char* mpich_user = R"(
  int MPI_Init(int*, char***), MPI_Finalize(void), printf(const char*, ...);
  int MPI_Allreduce(const void*, void*, int, int, int, int);
  int work(void) {
    const int world = 0x44000000, type = 0x4c000405, add = 0x58000003, own = 50;
    int sum = 0;
    const int failed = MPI_Init(0, 0) || MPI_Allreduce(&own, &sum, 1, type, add, world);
    printf("%d\n", sum);
    return failed || MPI_Finalize();
  })";

class OtherMpi : public Trace {
 protected:
  void SetUp() override {
    Trace::SetUp();
    if (!use_mpi()) GTEST_SKIP() << "built without MPI";
    if (shell("cc --version").status != 0) GTEST_SKIP() << "no C compiler";
    write("main.c", "int work(void); int main(void) { return work(); }");
    write("loader.c", R"(#include <dlfcn.h>
        int main(void) { return ((int (*)(void))dlsym(dlopen("./libwork.so", RTLD_NOW), "work"))(); })");
  }

  /// The program links `library` itself, through a library of its own, and through a plug-in.
  void expect_it_to_run(const char* source, const std::string& library) const {
    write("work.c", source);
    const Outcome built =
        shell("cc main.c work.c -o direct -L. -l:" + library +
              " && cc -shared -fPIC work.c -o libwork.so -L. -l:" + library +
              " && cc main.c -o indirect -L. -lwork -Wl,-rpath-link,. && cc loader.c -o late -ldl");
    ASSERT_EQ(built.status, 0) << built.err;
    for (const char* program : {"./direct", "./indirect", "./late"}) {
      const Outcome outcome =
          trace(program, "LD_LIBRARY_PATH=.:$LD_LIBRARY_PATH UCX_TLS=self,sm FI_PROVIDER=shm");
      EXPECT_EQ(outcome.status, 0) << program << outcome.err;
      EXPECT_EQ(outcome.out, "50\n") << program;
      EXPECT_THAT(outcome.err,
                  testing::AllOf(HasSubstr("MPI calls are not traced"), HasSubstr(library)))
          << program;
    }
  }
};

TEST_F(OtherMpi, GetsEveryArgumentAsItWas) {
  write("mock.c", mock_library);
  ASSERT_EQ(shell("cc -shared -fPIC mock.c -o libmock.so").status, 0);
  expect_it_to_run(mock_user, "libmock.so");
}

TEST_F(OtherMpi, MpichRunsUntracedAndALineSaysWhy) {
  if (shell("test -e \"$(cc -print-file-name=libmpich.so.12)\"").status != 0)
    GTEST_SKIP() << "no libmpich.so.12";
  if (shell("ldd $RIDGELINE_TESTS/talker | grep libmpich.so.12").status == 0)
    GTEST_SKIP() << "built with MPICH";
  expect_it_to_run(mpich_user, "libmpich.so.12");
}

TEST_F(OtherMpi, OurOwnIsTracedEvenInAPlugIn) {
  write("work.c", R"(#include <mpi.h>
      int work(void) { return MPI_Init(0, 0) || MPI_Barrier(MPI_COMM_WORLD) || MPI_Finalize(); })");
  if (shell("mpicc --version").status != 0) GTEST_SKIP() << "no mpicc";
  ASSERT_EQ(shell("mpicc -shared -fPIC work.c -o libwork.so && cc loader.c -o late -ldl").status,
            0);
  const Outcome outcome = trace("mpiexec -n 2 ./late");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(tally_of(summary().mpi_calls, "MPI_Barrier").calls, 2);
}

}  // namespace
}  // namespace ridgeline::test
