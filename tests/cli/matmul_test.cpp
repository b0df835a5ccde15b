#include "ridgeline/tests/support/numpy.hpp"

namespace ridgeline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using MatmulFiles = NumpyTest;

TEST_F(MatmulFiles, ReadsEveryFormThatNumpySaves) {
  numpy(R"(
import itertools
b = random.random((19, 5)).astype('f4'); np.save('b.npy', b)
forms = itertools.product('f4 f8 i1 i2 i4 i8 u1 u2 u4 u8'.split(), '<>', 'CF')
for index, (kind, end, order) in enumerate(forms):
    a = random.uniform(0 if kind[0] == 'u' else -120, 120, (7, 19)).astype(end + kind, order=order)
    if kind[0] == 'u': a[0, 0] = np.iinfo(kind).max
    with open(f'a{index}.npy', 'wb') as file: np.lib.format.write_array(file, a, (1 + index % 3, 0))
)");
  succeed(
      "for i in $(seq 0 39); do ridgeline matmul a$i.npy b.npy -o c$i.npy --backend $SINGLE || "
      "exit; done");
  EXPECT_EQ(numpy(R"(
for index in range(40):
    a, c = np.load(f'a{index}.npy'), np.load(f'c{index}.npy')
    exact = a.astype(float) @ np.load('b.npy').astype(float)
    assert np.allclose(c, exact, rtol=1e-12, atol=1e-4 if index < 4 else 1e-11), a.dtype
    print(c.dtype.itemsize, end='')
)"),
            "4444" + std::string(36, '8'));
}

TEST_F(MatmulFiles, EveryVariantOnEveryBackEndAgreesWithNumpy) {
  numpy(
      "np.save('a.npy', random.normal(size=(131, 77))); np.save('b.npy', random.normal(size=(90, "
      "77)).T)");
  for (const std::string& backend : backends()) {
    for (const char* variant : {"tuned", "naive", "interchanged", "native"}) {
      const std::string options = std::string(" --variant ") + variant + " --backend " + backend;
      EXPECT_THAT(succeed("ridgeline matmul a.npy b.npy -o c.npy" + options),
                  AllOf(HasSubstr(variant), HasSubstr(backend)));
      EXPECT_LT(number("error('c.npy', np.load('a.npy') @ np.load('b.npy'))"), 1e-14) << options;
    }
  }
}

TEST_F(MatmulFiles, StacksBroadcastAsInNumpy) {
  numpy(R"(
pairs = [((4, 3, 5), (4, 5, 2)), ((4, 3, 5), (5, 2)), ((3, 5), (4, 5, 2)), ((2, 1, 3, 5), (4, 5, 2)),
         ((5,), (2, 3, 5, 2)), ((2, 3, 4, 5), (5,)), ((1, 1, 3, 5), (1, 5, 2)), ((0, 3, 5), (5, 2)),
         ((7, 1, 3, 5), (1, 2, 5, 2)), ((2, 1, 3, 4, 1, 5), (6, 1, 4, 5, 1)), ((2, 3, 1, 2, 1), (2, 3, 2, 1, 3)),
         ((3, 1, 2, 0), (2, 0, 4))]
for index, (a, b) in enumerate(pairs):
    np.save(f'a{index}.npy', random.random(a)); np.save(f'b{index}.npy', np.asfortranarray(random.random(b)))
)");
  for (const std::string variant : {"tuned", "naive", "native", "native-naive"}) {
    succeed("for i in $(seq 0 11); do ridgeline matmul a$i.npy b$i.npy -o c$i.npy --variant " +
            variant + " || exit; done");
    EXPECT_EQ(numpy(R"(
for index in range(12):
    c, exact = np.load(f'c{index}.npy'), np.load(f'a{index}.npy') @ np.load(f'b{index}.npy')
    print(int(c.shape == exact.shape and np.allclose(c, exact, rtol=1e-13)), end='')
)"),
              std::string(12, '1'))
        << variant;
  }
  const Outcome refused = shell("ridgeline matmul a0.npy b4.npy -o c.npy");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("stacks must be equal"));
}

using HeavyMatmulFiles = MatmulFiles;

TEST_F(HeavyMatmulFiles, BroadcastsStayWithinTheMemoryBound) {
  numpy(
      "np.save('a.npy', random.random((100, 1, 1, 4096))); np.save('b.npy', random.random((1, 100, "
      "4096, 1)))");
  for (const std::string variant : {"tuned", "native"}) {
    EXPECT_LT(
        peak_bytes("ridgeline matmul a.npy b.npy -o c.npy --backend $SINGLE --variant " + variant),
        2 * 6.7e6 + 200e6)
        << variant;
    EXPECT_LT(number("error('c.npy', np.load('a.npy') @ np.load('b.npy'))"), 1e-13) << variant;
  }
}

TEST_F(MatmulFiles, ReadsHalvesBoolsAndOtherSpellingsOfTypes) {
  numpy(R"(
halves = np.arange(65536, dtype='u2').view('f2'); np.save('half.npy', halves[np.isfinite(halves)][:, None].astype('>f2'))
np.save('true.npy', np.ones((1, 1), bool))
for name in 'float64', '<d', 'int16':
    with open(name.strip('<') + '.npy', 'wb') as file:
        np.lib.format.write_array_header_1_0(file, {'descr': name, 'fortran_order': False, 'shape': (2, 1)})
        file.write(np.array([3, -4], name).tobytes())
)");
  succeed(
      "for a in half float64 d int16; do ridgeline matmul $a.npy true.npy -o c$a.npy --backend "
      "$SINGLE || exit; done");
  EXPECT_EQ(numpy(R"(
for a in 'half', 'float64', 'd', 'int16':
    c = np.load(f'c{a}.npy'); print(c.dtype, (c == np.load(f'{a}.npy')).all())
)"),
            "float32 True\nfloat64 True\nfloat64 True\nfloat64 True\n");
}

TEST_F(MatmulFiles, VectorsMultiplyAsInNumpyAndNamesNeedNotBeUtf8) {
  numpy("np.save('m.npy', random.random((5, 5))); np.save('v.npy', random.random(5))");
  for (const std::string operands : {"mv", "vm", "vv"}) {
    succeed(std::string(
                "d=$(printf 'caf\\351'); mkdir -p $d; cp m.npy v.npy $d; ridgeline matmul $d/") +
            operands[0] + ".npy $d/" + operands[1] + ".npy -o $d/c.npy && mv $d/c.npy .");
    EXPECT_LT(number(std::string("error('c.npy', np.load('") + operands[0] + ".npy') @ np.load('" +
                     operands[1] + ".npy'))"),
              1e-15);
  }
}

TEST_F(MatmulFiles, AUselessResultComesWithItsCause) {
  numpy(
      "np.save('big.npy', np.full((2, 2), 1e30, 'f4')); np.save('huge.npy', np.full((2, 2), "
      "1e300)); np.save('nan.npy', [[1, 2], [np.nan, 4]])");
  EXPECT_THAT(shell("ridgeline matmul big.npy big.npy -o c.npy").err, HasSubstr("overflowed f32"));
  EXPECT_THAT(shell("ridgeline matmul big.npy nan.npy -o c.npy").err,
              HasSubstr("'nan.npy' holds 1 value that is NaN"));
  EXPECT_THAT(shell("ridgeline matmul huge.npy big.npy -o c.npy --precision f32").err,
              HasSubstr("would overflow f32"));
  EXPECT_EQ(shell("ridgeline matmul big.npy big.npy -o c.npy --precision f64").err, "");
}

TEST_F(MatmulFiles, EmptyMatricesMultiplyAsInNumpy) {
  numpy(
      "np.save('a.npy', np.ones((3, 0))); np.save('b.npy', np.ones((0, 2))); np.save('c.npy', "
      "np.ones((2, 4)))");
  succeed("ridgeline matmul a.npy b.npy -o ab.npy && ridgeline matmul b.npy c.npy -o bc.npy");
  EXPECT_EQ(numpy("print(np.load('ab.npy').tolist(), np.load('bc.npy').shape)"),
            "[[0.0, 0.0], [0.0, 0.0], [0.0, 0.0]] (0, 4)\n");
}

TEST_F(MatmulFiles, BadInputGetsStatusTwoAndTheCauseAndLosesNothing) {
  numpy(R"(
np.save('good.npy', np.ones((4, 4)))
for kind in 'complex64 longdouble U3 object'.split(): np.save(kind + '.npy', np.ones((4, 4)).astype(kind))
np.save('records.npy', np.zeros((4, 4), [('shape', 'f4'), ('b', 'i4')]))
np.savez('pack.npz', np.ones((4, 4)))
np.save('cube.npy', np.ones((4, 4, 5))); np.save('wide.npy', np.ones((4, 5)))
whole = open('good.npy', 'rb').read()
open('cut.npy', 'wb').write(whole[:-1]); open('stub.npy', 'wb').write(whole[:40])
open('empty.npy', 'wb'); open('text.npy', 'w').write('1,2,3\n4,5,6\n')
open('future.npy', 'wb').write(whole[:6] + b'\4' + whole[7:])
for name, side in ('huge', 10**6), ('absurd', 2**62):
    header = {'descr': '<f8', 'fortran_order': False, 'shape': (side, side)}
    np.lib.format.write_array_header_1_0(open(name + '.npy', 'wb'), header)
np.save('column.npy', np.ones((3000000, 1), 'i1')); np.save('row.npy', np.ones((1, 3000000), 'i1'))
)");
  write("c.npy", "precious");
  for (const auto& [name, cause] :
       std::map<std::string, std::string>{{"complex64.npy", "complex"},
                                          {"longdouble.npy", "<f16"},
                                          {"U3.npy", "text"},
                                          {"object.npy", "object"},
                                          {"records.npy", "structured"},
                                          {"pack.npz", "zip archive"},
                                          {"cube.npy", "(4, 4, 5)"},
                                          {"wide.npy", "(4, 5)"},
                                          {"cut.npy", "128 bytes, but 127"},
                                          {"stub.npy", "truncated"},
                                          {"empty.npy", "truncated"},
                                          {"text.npy", "not a .npy"},
                                          {"future.npy", "version 4"},
                                          {"huge.npy", "8000000000000 bytes"},
                                          {"absurd.npy", "2^63"},
                                          {"absent.npy", "No such file"}}) {
    const Outcome outcome = shell("ridgeline matmul " + name + " good.npy -o c.npy");
    EXPECT_EQ(outcome.status, 2) << name;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(name), HasSubstr(cause)));
  }
  const Outcome outcome = shell("ridgeline matmul column.npy row.npy -o c.npy");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("72.0 TB"), HasSubstr("are free")));
  EXPECT_EQ(read("c.npy"), "precious");
}

TEST_F(MatmulFiles, AFailedWriteLeavesTheOldOutputAndNoLitter) {
  numpy("np.save('a.npy', np.ones((200, 200)))");
  write("c.npy", "precious");
  EXPECT_EQ(shell("ulimit -f 100; ridgeline matmul a.npy a.npy -o c.npy --backend $SINGLE").status,
            1);
  EXPECT_EQ(read("c.npy"), "precious");
  EXPECT_EQ(shell("ls").out, "a.npy\nc.npy\nscript.py\n");
  succeed("ridgeline matmul a.npy a.npy -o a.npy");
  EXPECT_EQ(number("np.load('a.npy').min()"), 200);
}

TEST_F(HeavyMatmulFiles, PeakMemoryIsUnderTwiceTheOperandsAndResult) {
  numpy(
      "np.save('a.npy', np.ones((50000, 1000), 'i8', 'F')); np.save('b.npy', np.ones((1000, 8), "
      "'f4'))");
  const double kibibytes = std::stod(numpy(R"(
import resource, subprocess
for line in 'matmul a.npy b.npy -o c.npy', 'diffuse --input a.npy --steps 9 -o c.npy':
    subprocess.run(f'ridgeline {line} --backend openmp >&2', shell=True, check=True)
    if line[0] == 'm': print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 < 2 * 800e6 + 200e6
)"));
  EXPECT_GT(kibibytes * 1024, 400e6);
  EXPECT_LT(kibibytes * 1024, 2 * 403.3e6 + 200e6);
}

}  // namespace
}  // namespace ridgeline::test
