#include <sstream>

#include "ridgeline/driver/simulate.hpp"
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using Cache = CommandTest;

const std::string lesson = "matmul --cache --precision f32 --variant naive,interchanged,tuned ";

TEST(Simulator, GetsAPowerOfTwoOfSets) {
  EXPECT_EQ(simulated_geometry({1, 48 << 10, 1, 12, 64}), "49152,12,64");
  EXPECT_EQ(simulated_geometry({3, 105 << 20, 1, 15, 64}), "109051904,26,64");
}

TEST(Simulator, CountsBecomeRatesAndTraffic) {
  std::istringstream file(
      "events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\ntotals: 9000 800 200 1 90 10 1 25\n");
  CacheFigures figures;
  read_callgrind(file, 64, figures);
  EXPECT_EQ(figures.l1_hit_rate, 0.9);
  EXPECT_EQ(figures.ll_hit_rate, 0.75);
  EXPECT_EQ(figures.l2_bytes, 6400);
  EXPECT_EQ(figures.dram_bytes, 1600);
  std::istringstream empty;
  EXPECT_THROW(read_callgrind(empty, 64, figures), std::runtime_error);
}

TEST(Simulator, FillsInOnlyWhatTheCountersLack) {
  CacheFigures counted, simulated;
  counted.source = CacheSource::measured;
  counted.l1_hit_rate = 0.9, counted.least_bytes = 1000;
  simulated.l1_hit_rate = 0.5, simulated.ll_hit_rate = 0.25, simulated.least_bytes = 10,
  simulated.dram_bytes = 20;
  const CacheFigures both = fill_in(counted, simulated);
  EXPECT_TRUE(both.last_level_simulated);
  EXPECT_EQ(both.l1_hit_rate, 0.9);
  EXPECT_EQ(both.ll_hit_rate, 0.25);
  EXPECT_EQ(both.dram_bytes, 2000);
}

TEST(Simulator, ASecondPassGivesL2AndACutProblemInCacheHasNoDramFigure) {
  const std::vector<CacheLevel> caches{
      {1, 100, 1, {}, {}}, {2, 1000, 1, {}, {}}, {3, 10000, 1, {}, {}}};
  Record row;
  row.size = {{{"n", 64}}};
  CacheFigures last, second;
  last.size = row.size, last.footprint = 5000, last.dram_bytes = 100;
  second.dram_bytes = 400, second.ll_hit_rate = 0.6;
  const CacheFigures whole = join_passes(last, second, row, caches);
  EXPECT_EQ(whole.l2_hit_rate, 0.6);
  EXPECT_EQ(whole.ll_hit_rate, 0.75);
  EXPECT_EQ(whole.dram_bytes, 100);
  last.size = Problem{{{"n", 16}}};
  const CacheFigures cut = join_passes(last, second, row, caches);
  EXPECT_EQ(cut.l2_hit_rate, 0.6);
  EXPECT_FALSE(cut.dram_bytes || cut.ll_hit_rate);
  EXPECT_TRUE(cut.reason);
}

TEST_F(Cache, TheLessonWorksOnACpuWithoutCounters) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "Valgrind cannot run a sanitized worker";
#endif
  if (shell("command -v valgrind").status != 0) GTEST_SKIP() << "no Valgrind";
  const std::vector<Record> rows =
      run(lesson + "--backend $SINGLE --size 48x512x512 --simulate").rows;
  for (int index = 0; index < 3; ++index) {
    const CacheFigures& cache = rows.at(index).cache.value();
    ASSERT_EQ(cache.source, CacheSource::simulated) << cache.reason.value_or("");
    EXPECT_EQ(cache.threads, 1);
    // From empty caches every operand comes from memory once; more would be the set-up leaking in.
    EXPECT_NEAR(cache.dram_bytes.value() / static_cast<double>(cache.least_bytes.value()), 1.25,
                0.3);
    EXPECT_TRUE(rows[index].roofline && cache.l2_hit_rate);
  }
  EXPECT_LT(rows[0].cache->l1_hit_rate, rows[1].cache->l1_hit_rate);
  EXPECT_GT(*rows[0].cache->l2_bytes, 8 * *rows[1].cache->l2_bytes);
  EXPECT_GT(*rows[1].cache->l2_bytes, 2 * *rows[2].cache->l2_bytes);
  EXPECT_GT(rows[0].cache->instructions_an_operation(), 1.0);
  EXPECT_LT(rows[2].cache->instructions_an_operation(), 0.5);
  EXPECT_EQ(rows[0].diagnosis.at(0).rule, "strided");
  EXPECT_THAT(read(".out"), HasSubstr("Simulated at 48x512x512, on 1 thread"));
}

TEST_F(Cache, WithoutValgrindTheTimingsStayAndTheRemedyIsNamed) {
  const Record row =
      run(lesson + "--backend $SINGLE --size 16 --simulate", 0, "PATH=\"$RIDGELINE_TESTS/../bin\"")
          .rows.at(0);
  EXPECT_EQ(row.status, Status::ok);
  EXPECT_EQ(row.cache->source, CacheSource::unavailable);
  EXPECT_THAT(row.cache->reason.value(), HasSubstr("install Valgrind"));
}

using GpuCache = Cache;

TEST_F(GpuCache, TheLessonWorks) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const std::vector<Record> rows = run(lesson + "--backend cuda --size 2048,32").rows;
  if (rows.at(0).cache->source != CacheSource::measured) GTEST_SKIP() << *rows[0].cache->reason;
  EXPECT_NE(rows[0].diagnosis.at(0).rule, "uncoalesced");
  EXPECT_GT(rows[1].cache->l1_bytes, rows[2].cache->l1_bytes);
  for (int index = 3; index < 6; ++index)
    EXPECT_EQ(rows.at(index).diagnosis.at(0).rule, "small-grid");
  const Record across = run(lesson + "--backend cuda --size 2048 --layout nt").rows.at(0);
  EXPECT_EQ(across.diagnosis.at(0).rule, "uncoalesced");
  EXPECT_GT(across.cache->l1_bytes, rows[0].cache->l1_bytes);
}

TEST_F(GpuCache, CountsAreSummedOverLaunches) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  const Record row = run("diffusion --cache --backend cuda --precision f32 --variant single-step "
                         "--size 384 --steps 5")
                         .rows.at(0);
  if (row.cache->source != CacheSource::measured) GTEST_SKIP() << *row.cache->reason;
  EXPECT_EQ(row.cache->launches, 5);
  EXPECT_NEAR(row.cache->dram_bytes.value() / static_cast<double>(row.bytes), 1.1, 0.2);
}

TEST_F(Cache, OncePrintsACommandThatRunsTheRow) {
  const Outcome outcome = shell(
      "ridgeline run matmul --once --backend $SINGLE --variant tuned --precision f32 --size 8 2>&1 "
      "|\n"
      "  sed -n 's/^For a debugger: //p' | bash");
  EXPECT_THAT(outcome.out, HasSubstr("\"status\":\"ok\""));
}

}  // namespace
}  // namespace ridgeline::test
