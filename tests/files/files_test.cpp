// load, save and Series on the default execution space, against NumPy, VTK and the command.
#include "ridgeline/kernels/files.hpp"

#include <cmath>
#include <fstream>
#include <locale>

#include "ridgeline/tests/support/numpy.hpp"

namespace ridgeline::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using Line = Kokkos::View<double*>;
using Plane = Kokkos::View<float**, Kokkos::LayoutLeft>;
using Block = Kokkos::View<double***, Kokkos::LayoutRight>;

template <class View>
auto on_host(const View& view) {
  // Without the mirror's deep_copy, which is slow to compile for each rank and layout.
  using T = typename View::non_const_value_type;
  std::vector<T> values(view.span());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()),
                    Kokkos::View<const T*, typename View::memory_space>(view.data(), view.span()));
  return values;
}

/// Its elements count from `first` in the order of their addresses.
template <class View, class... Extents>
View counting(int first, Extents... extents) {
  using T = typename View::value_type;
  View view(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("counting")), extents...);
  std::vector<T> values(view.span());
  std::iota(values.begin(), values.end(), static_cast<T>(first));
  Kokkos::deep_copy(Kokkos::View<T*, typename View::memory_space>(view.data(), view.span()),
                    Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

std::string error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}
#define EXPECT_ERROR(call, text) EXPECT_THAT(error_of([&] { call; }), HasSubstr(text))

std::vector<Index> steps_of(const std::string& series) {
  std::vector<Index> steps;
  for (const SavedStep& saved : list_series(series)) steps.push_back(saved.step);
  return steps;
}

/// Runs in the test's own directory.
class ViewFiles : public NumpyTest {
 protected:
  void SetUp() override {
    NumpyTest::SetUp();
    fs::current_path(path(""));
  }
  void TearDown() override {
    fs::current_path(start_);
    NumpyTest::TearDown();
  }

  std::string listing() const { return succeed("LC_ALL=C ls | xargs"); }

  Line line_ = counting<Line>(0, 3);
  Plane plane_ = counting<Plane>(0, 2, 3);
  Block block_ = counting<Block>(0, 4, 5, 6);

 private:
  fs::path start_ = fs::current_path();
};
using ViewSeries = ViewFiles;

TEST_F(ViewFiles, NumpyHasTheSameIndicesInEveryLayout) {
  save("line.npy", line_);
  save("plane.npy", Plane::const_type(plane_));
  save("block.npy", block_);
  save("left.npy", counting<Kokkos::View<double***, Kokkos::LayoutLeft>>(0, 4, 5, 6));
  save("part.npy", Kokkos::subview(block_, std::pair(1, 3), Kokkos::ALL, 2));
  save("empty.npy", counting<Plane>(0, 0, 3));
  numpy(R"(
block = np.arange(120.).reshape(4, 5, 6)
for name, expected in dict(line=np.arange(3.), plane=np.arange(6, dtype='f4').reshape(3, 2).T, block=block,
                           left=block.reshape(6, 5, 4).T, part=block[1:3, :, 2], empty=np.zeros((0, 3), 'f4')).items():
    found = np.load(name + '.npy')
    assert found.dtype == expected.dtype and np.array_equal(found, expected), name
)");
}

TEST_F(ViewFiles, LoadsNumpysTypesAndOrders) {
  numpy(R"(
a = np.array([[1, 2, 3], [4, 5, 6]])
np.save('c.npy', a.astype('f8')); np.save('fortran.npy', np.asfortranarray(a.astype('>i2')))
)");
  load("c.npy", plane_);
  EXPECT_THAT(on_host(plane_), ElementsAre(1, 4, 2, 5, 3, 6));
  const auto made = load<Kokkos::View<const double**, Kokkos::LayoutRight>>("fortran.npy");
  EXPECT_EQ(made.extent(0), 2U);
  EXPECT_THAT(on_host(made), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(ViewFiles, LoadsASubviewAndNothingAroundIt) {
  save("pair.npy", counting<Line>(10, 2));
  load("pair.npy", Kokkos::subview(plane_, 1, std::pair(1, 3)));
  EXPECT_THAT(on_host(plane_), ElementsAre(0, 1, 2, 10, 4, 11));
}

TEST_F(ViewFiles, ImagesComeBackInEveryRank) {
  save("line.vti", line_, 1.0 / 3);
  save("plane.vti", plane_, std::array{1e-300, 0.1});
  save("block.vti", block_);
  EXPECT_EQ(on_host(load<Line>("line.vti")), on_host(line_));
  EXPECT_EQ(on_host(load<Plane>("plane.vti")), on_host(plane_));
  EXPECT_EQ(on_host(load<Block>("block.vti")), on_host(block_));
  EXPECT_EQ(load<Block>("plane.vti").extent(0), 1U);
}

TEST_F(ViewFiles, VtksXIsTheLastIndex) {
  python_ = python_with("numpy, vtkmodules.vtkIOXML");
  if (python_.empty()) GTEST_SKIP() << "no VTK";
  save("block.vti", block_, {3, 2, 1});
  Series("a&b.pvd", {4, 2}).save(plane_, 7, 0.5);
  EXPECT_EQ(numpy(R"(
from vtkmodules.vtkIOXML import vtkXMLImageDataReader
from xml.etree import ElementTree
entry = next(ElementTree.parse('a&b.pvd').iter('DataSet'))
for name in 'block.vti', entry.get('file'):
    reader = vtkXMLImageDataReader(); reader.SetFileName(name); reader.Update()
    image = reader.GetOutput()
    print(image.GetDimensions(), image.GetSpacing(), image.GetOrigin(), image.GetScalarComponentAsDouble(2, 1, 0, 0))
print(entry.get('timestep'))
)"),
            "(6, 5, 4) (1.0, 2.0, 3.0) (0.5, 1.0, 1.5) 8.0\n"
            "(3, 2, 1) (2.0, 4.0, 4.0) (1.0, 2.0, 2.0) 5.0\n0.5\n");
}

TEST_F(ViewFiles, AWrongShapeNamesBoth) {
  save("u.npy", counting<Plane>(0, 3, 2));
  save("u.vti", block_);
  EXPECT_ERROR(load("u.npy", plane_), "'u.npy' has shape (3, 2), but the view has shape (2, 3)");
  EXPECT_ERROR(load("u.vti", plane_), "has shape (4, 5, 6), but the view has shape (2, 3)");
  EXPECT_ERROR(load<Line>("u.npy"), "has shape (3, 2), but the view has rank 1");
  EXPECT_THROW(load("u.npy", line_), std::invalid_argument);
  using Strided = Kokkos::View<float**, Kokkos::LayoutStride>;
  EXPECT_ERROR(load("u.npy", Strided(plane_.data(), Kokkos::LayoutStride(3, 1, 2, 1))), "overlap");
}

TEST_F(ViewFiles, BadFilesAreNamedWithTheCause) {
  save("u.vti", block_);
  const std::string image = read("u.vti");
  write("short.vti", image.substr(0, image.size() - 100));
  EXPECT_ERROR(load("short.vti", block_), "cannot read 'short.vti': it is truncated");
  for (const auto& [from, to] : {std::pair{"Float64\" Name=\"f", "Int64\" Name=\"f"},
                                 {"raw", "base64"},
                                 {"0 5 0 4", "0 9223372036854775807 0 4"},
                                 {"0 5 0 4", "0 -3 0 -4"}}) {
    write("other.vti", std::string(image).replace(image.find(from), std::strlen(from), to));
    EXPECT_ERROR(load("other.vti", block_), "not a .vti image as ridgeline wrote it") << to;
  }
  write("text.npy", "1 2 3");
  EXPECT_ERROR(load("text.npy", line_), "not a .npy file");
  EXPECT_ERROR(load("absent.vti", line_), "cannot read 'absent.vti': No such file");
  EXPECT_ERROR(load("u.pvd", line_), "it is a series");
}

TEST_F(ViewFiles, ARefusedSaveLeavesTheOldFile) {
  write("u.vti", "old");
  EXPECT_ERROR(save("u.vti", block_, {1, 2}), "2 values for a view of shape (4, 5, 6)");
  EXPECT_ERROR(save("u.vti", block_, 0), "a spacing is 0");
  EXPECT_ERROR(save("u.vti", Line()), "shape (0,) is empty");
  EXPECT_ERROR(save("u.h5", block_), "use .npy or .vti");
  EXPECT_ERROR(save("absent/u.npy", block_), "cannot write 'absent/u.npy': No such file");
  EXPECT_EQ(read("u.vti"), "old");

  std::ifstream reader("u.vti");
  save("u.vti", block_);
  EXPECT_EQ(std::string(std::istreambuf_iterator<char>(reader), {}), "old");
  EXPECT_EQ(listing(), "u.vti\n");
}

TEST_F(ViewSeries, GoesOnFromAnySnapshotAndStartsAgain) {
  {
    Series series("u.pvd");
    for (const int step : {0, 10, 20, 30}) series.save(counting<Line>(step, 3), step, 0.1 * step);
    EXPECT_THAT(steps_of("u.pvd"), ElementsAre(0, 10, 20, 30));
  }
  Series series("u.pvd");
  EXPECT_EQ(series.load(line_).step, 30);
  EXPECT_EQ(series.load(line_, 10).time, 1.0);
  EXPECT_THAT(on_host(line_), ElementsAre(10, 11, 12));
  series.save(line_, 15, 1.5);
  series.save(line_, 20, 2.5);
  EXPECT_THAT(steps_of("u.pvd"), ElementsAre(0, 10, 15, 20));
  EXPECT_EQ(listing(), "u.pvd u_000000.vti u_000010.vti u_000015.vti u_000020.vti\n");
  series.save(line_, 0, 0);
  EXPECT_EQ(series.saved().size(), 1U);
  EXPECT_EQ(listing(), "u.pvd u_000000.vti\n");
}

TEST_F(ViewSeries, GoesOnFromTheCommands) {
  save("f.npy", block_);
  succeed("ridgeline diffuse --input f.npy --steps 20 --snapshot-every 10 -o u.vti");
  Series series("u.pvd");
  EXPECT_EQ(series.load(block_).step, 20);
  EXPECT_EQ(on_host(block_), on_host(load<Block>("u.vti")));
  series.save(block_, 30, 1e3);
  EXPECT_EQ(listing(), "f.npy u.pvd u.vti u_00.vti u_10.vti u_20.vti u_30.vti\n");
}

TEST_F(ViewSeries, ReplacesNoOtherFile) {
  write("theirs.pvd", "<VTKFile/>");
  EXPECT_ERROR(Series("theirs.pvd"), "not a series of snapshots as ridgeline wrote it");
  EXPECT_ERROR(list_series("theirs.pvd"), "not a series of snapshots as ridgeline wrote it");

  Series series("u.pvd");
  EXPECT_ERROR(Series("u.pvd"), "another solve is writing");
  for (const int step : {0, 2, 3}) series.save(line_, step, step);
  write("u_000001.vti", "theirs");
  write("u_000002.vti", "changed");
  EXPECT_ERROR(series.save(line_, 1, 1), "u_000001.vti', which is not on record");
  EXPECT_ERROR(series.save(line_, 2, 2), "u_000002.vti', which is not on record");
  EXPECT_ERROR(series.load(line_, 2), "has changed since");
  EXPECT_EQ(series.load(line_).step, 3);
  series.save(line_, 0, 0);
  EXPECT_EQ(read("u_000001.vti") + read("u_000002.vti"), "theirschanged");
  EXPECT_FALSE(fs::exists("u_000003.vti"));
}

TEST_F(ViewSeries, RefusesBadArguments) {
  EXPECT_ERROR(Series("u.vti"), "must end in .pvd");
  EXPECT_ERROR(Series("u.pvd", -1), "a spacing is -1");
  EXPECT_ERROR(list_series("u.pvd"), "No such file");
  Series series("u.pvd", {1, 2});
  EXPECT_ERROR(series.load(plane_), "has no snapshots");
  series.save(plane_, 5, 1);
  EXPECT_ERROR(series.load(plane_, 4), "no snapshot of step 4; it has 1, from step 5 to 5");
  EXPECT_ERROR(series.save(plane_, -1, 0), "step -1");
  EXPECT_ERROR(series.save(plane_, 6, NAN), "time nan");
  EXPECT_ERROR(series.save(plane_, 6, 1), "times must rise");
  EXPECT_ERROR(series.save(block_, 0, 0), "2 values for a view of shape (4, 5, 6)");
  EXPECT_EQ(listing(), "u.pvd u_000005.vti\n");
}

TEST_F(ViewSeries, IgnoresTheProgramsLocale) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale(), new DecimalComma));
  Series("u.pvd", 0.25).save(line_, 1, 0.5);
  EXPECT_EQ(Series("u.pvd").load(line_).time, 0.5);
  std::locale::global(before);
}

}  // namespace
}  // namespace ridgeline::test

int main(int count, char** arguments) {
  testing::InitGoogleTest(&count, arguments);
  // Kokkos may print warnings as it starts, which CTest would take for the names of tests.
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  const Kokkos::ScopeGuard kokkos(count, arguments);
  return RUN_ALL_TESTS();
}
