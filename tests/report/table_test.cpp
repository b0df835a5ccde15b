#include "ridgeline/report/terminal/table.hpp"

#include <gmock/gmock.h>

#include "ridgeline/report/analysis/analysis.hpp"
#include "ridgeline/report/terminal/summary.hpp"
#include "ridgeline/report/terminal/text.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

TEST(Ratios, CompareLikeWithLike) {
  std::vector<Record> rows{timed_row("tuned", "openmp", 1),    timed_row("native", "openmp", 2),
                           timed_row("vendor", "openmp", 0.5), timed_row("tuned", "serial", 3),
                           timed_row("vendor", "openmp", 0.1), timed_row("tuned", "cuda", 0.1)};
  rows[4].threads = 8;
  rows[5].size = {{{"m", 2000}, {"n", 1000}, {"k", 1000}}};
  rows[5].flops *= 2;
  const RowIndex index(rows);
  const Ratios cpu = index.ratios(rows[0]);
  EXPECT_DOUBLE_EQ(cpu.native.value().value, 2);
  EXPECT_DOUBLE_EQ(cpu.vendor.value().value, 0.5);
  EXPECT_DOUBLE_EQ(cpu.serial.value().value, 3);
  const Ratios gpu = index.ratios(rows[5]);
  EXPECT_FALSE(gpu.vendor);
  EXPECT_FALSE(gpu.serial);
}

TEST(Ratios, PairedOnesComeFirstAndTheOthersSaySo) {
  Results results{{},
                  {timed_row("tuned", "openmp", 1), timed_row("native", "openmp", 2),
                   timed_row("vendor", "openmp", 4), timed_row("tuned", "serial", 3)}};
  results.rows[0].ratios["native"] = {{1.5, 1.5 / 1.02, 1.5 * 1.02}, true};
  results.rows[0].ratios["vendor"] = {{4, 2, 8}, true};
  analyse(results);
  EXPECT_FALSE(results.rows[0].ratios.at("serial").paired);
  EXPECT_THAT(render_table(results),
              testing::AllOf(HasSubstr(" 1.50 ±2%"), HasSubstr(" 4.00?"), HasSubstr(" 3.00 ±11%"),
                             HasSubstr("apart: /native, /serial, /vendor.")));
}

TEST(Ratios, NeverRestOnAWrongRow) {
  std::vector<Record> rows{timed_row("tuned", "openmp", 1), timed_row("native", "openmp", 2)};
  rows[1].status = Status::wrong;
  EXPECT_FALSE(RowIndex(rows).ratios(rows[0]).native);
}

TEST(Table, MarksARowPastTheCeilingAndDoesNotClampIt) {
  Results results{{},
                  {timed_row("single-step", "cuda", 0.001), timed_row("ceiling", "cuda", 0.002)}};
  results.rows[0].cell_steps = 1000;
  results.rows[1].kernel = "copy";
  results.rows[1].ceiling = Ceiling::copy;
  results.rows[1].role = Role::ceiling;
  analyse(results);
  EXPECT_THAT(render_table(results), HasSubstr("passes the copy ceiling (2.00 times)"));
  EXPECT_DOUBLE_EQ(results.rows[0].gbytes_per_s.value(), 100);
}

TEST(Summary, NamesAWrongRowAndRestsNoFigureOnIt) {
  Results results{{}, {timed_row("tuned", "openmp", 1), timed_row("native", "openmp", 2)}};
  EXPECT_THAT(render_summary(results), HasSubstr("2.00 times the speed of plain OpenMP"));
  results.rows[1].status = Status::wrong;
  results.rows[1].reason = "too far off";
  EXPECT_THAT(render_summary(results), testing::AllOf(HasSubstr("wrong: too far off"),
                                                      testing::Not(HasSubstr("times the speed"))));
}

TEST(Summary, GivesASharedReasonForNoCacheFiguresOnce) {
  Results results{{}, {timed_row("tuned", "openmp", 1), timed_row("naive", "openmp", 2)}};
  for (Record& row : results.rows) {
    row.cache.emplace();
    row.cache->source = CacheSource::unavailable;
    row.cache->reason = "no Valgrind";
  }
  results.rows.push_back(results.rows[0]);
  results.rows.back().backend = "serial";
  EXPECT_THAT(render_summary(results),
              testing::ContainsRegex("No cache figures on [a-z]+ or [a-z]+: no Valgrind.\n\n"));
}

TEST(Table, AlignsByCharactersNotBytes) {
  TextTable table("rl");
  table.add({"1 ±2%", "a"});
  table.add({"12345", "b"});
  EXPECT_EQ(table.text(), "  1 ±2%  a\n  12345  b\n");
}

TEST(Table, NamesCannotSteerTheTerminal) {
  EXPECT_THAT(render_table({{}, {timed_row("a\x1b[2Jb", "cuda", 1)}}), HasSubstr("a\\x1b[2Jb"));
}

}  // namespace
}  // namespace ridgeline::test
