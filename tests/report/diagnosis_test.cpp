// Each rule both ways, on figures recorded from an H100 and from a simulated CPU.
#include "ridgeline/report/analysis/diagnosis.hpp"

#include <gmock/gmock.h>

#include "ridgeline/core/results_file.hpp"
#include "ridgeline/report/analysis/analysis.hpp"
#include "ridgeline/report/formats/formats.hpp"
#include "ridgeline/report/terminal/table.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

struct Recorded {
  Record row;
  Processor processor;

  std::vector<std::string> rules() const {
    std::vector<std::string> names;
    for (const Finding& finding : diagnose(row, &processor)) names.push_back(finding.rule);
    return names;
  }
};

/// The FP32 matmul row of a variant with `m` rows.
Recorded recorded(const std::string& file, const std::string& variant, std::int64_t m) {
  const Results results = read_results(RIDGELINE_TEST_DATA "/" + file + ".json");
  for (const Record& row : results.rows) {
    if (row.kernel == "matmul" && row.variant == variant && row.size["m"] == m) {
      return {row, *results.context.processor(row.backend)};
    }
  }
  throw std::logic_error("no such recorded row");
}

Recorded gpu(const std::string& variant, std::int64_t m = 4096) {
  return recorded("gpu_lesson", variant, m);
}
Recorded cpu(const std::string& variant) {
  return recorded("cpu_lesson", variant, 768);
}

TEST(Diagnosis, UncoalescedAccess) {
  EXPECT_THAT(gpu("naive").rules(), Contains("uncoalesced"));
  EXPECT_THAT(gpu("interchanged").rules(), Not(Contains("uncoalesced")));
  // Wide loads touch many sectors too, but use them.
  Recorded wide = gpu("tuned");
  wide.row.roofline->share = 0.1;
  ASSERT_GT(wide.row.cache->sectors_per_request, 4);
  EXPECT_THAT(wide.rules(), Not(Contains("uncoalesced")));
}

TEST(Diagnosis, StridedAccess) {
  EXPECT_THAT(cpu("naive").rules(), ElementsAre("strided"));
  EXPECT_THAT(cpu("interchanged").rules(), Not(Contains("strided")));
}

TEST(Diagnosis, ExcessTraffic) {
  for (const auto& source : {cpu("interchanged"), gpu("interchanged")}) {
    EXPECT_THAT(source.rules(), Contains("excess-traffic"));
  }
  for (Recorded tiled : {cpu("tuned"), gpu("tuned")}) {
    tiled.row.roofline->share = 0.6;
    EXPECT_THAT(tiled.rules(), Not(Contains("excess-traffic")));
  }
}

TEST(Diagnosis, SmallGridAndLaunchBound) {
  EXPECT_THAT(gpu("tuned", 32).rules(), ElementsAre("small-grid", "launch-bound"));
  EXPECT_THAT(gpu("naive").rules(),
              testing::AllOf(Not(Contains("small-grid")), Not(Contains("launch-bound"))));
}

TEST(Diagnosis, SpillsAndLowOccupancy) {
  Recorded source = gpu("interchanged");
  EXPECT_THAT(source.rules(),
              testing::AllOf(Not(Contains("spills")), Not(Contains("low-occupancy"))));
  source.row.cache->launch->local_bytes = 120;
  source.row.cache->occupancy = 0.125;
  EXPECT_THAT(source.rules(), testing::IsSupersetOf({"spills", "low-occupancy"}));
}

TEST(Diagnosis, MoreThreadsThanCores) {
  Recorded source = cpu("tuned");
  source.row.threads = source.processor.cores;
  EXPECT_THAT(source.rules(), Not(Contains("oversubscribed")));
  source.row.threads = source.processor.cores + 1;
  EXPECT_THAT(source.rules(), Contains("oversubscribed"));
}

TEST(Diagnosis, AtTheRoofOrUnexplained) {
  Recorded source = cpu("tuned");
  source.row.roofline->share = 0.9;
  EXPECT_THAT(source.rules(), ElementsAre("at-roof"));
  source.row.roofline->share = 0.72;
  EXPECT_THAT(diagnose(source.row, nullptr).at(0).text, testing::StartsWith("At 72% of"));
  source.row.roofline->share = 0.3;
  EXPECT_THAT(source.rules(), ElementsAre("unexplained"));
}

TEST(Diagnosis, NotVectorisedOnlyWhereTheInstructionsShowIt) {
  Recorded source = cpu("tuned");
  source.row.roofline->share = 0.3;
  CacheFigures& cache = source.row.cache.value();
  cache.instructions = 0.2 * static_cast<double>(cache.executed_flops.value());
  EXPECT_THAT(diagnose(source.row, nullptr).at(0).text, Not(testing::HasSubstr("ectoris")));
  cache.instructions = 10 * *cache.instructions;
  EXPECT_THAT(source.rules(), ElementsAre("not-vectorised"));
}

/// A row of 2 GFLOP and 100 MB, beside ceilings of 100 GB/s, 1000 GFLOP/s and a tensor 4000
/// GFLOP/s.
template <class Change>
Record under_ceilings(double seconds, const Change& change) {
  Results results{{},
                  {timed_row("tuned", "cuda", seconds), timed_row("ceiling", "cuda", 1e-3),
                   timed_row("fma", "cuda", 2e-3), timed_row("tensor", "cuda", 5e-4)}};
  for (int index = 1; index < 4; ++index) {
    results.rows[index].kernel = index == 1 ? "triad" : "peak";
    results.rows[index].ceiling = index == 1 ? Ceiling::triad : Ceiling::arithmetic;
    results.rows[index].role = Role::ceiling;
  }
  results.rows[3].units = Units::tensor;
  change(results.rows[0]);
  analyse(results);
  return results.rows[0];
}

TEST(Roofline, NamesTheHighestLimit) {
  const Roofline plain = under_ceilings(4e-3, [](Record&) {}).roofline.value();
  EXPECT_EQ(plain.bound, "arithmetic");
  EXPECT_DOUBLE_EQ(plain.intensity, 20);
  EXPECT_DOUBLE_EQ(plain.share, 0.5);
  const Roofline tensor =
      under_ceilings(1.25e-3, [](Record& row) { row.units = Units::tensor; }).roofline.value();
  EXPECT_EQ(tensor.bound, "memory");
  EXPECT_DOUBLE_EQ(tensor.share, 0.8);
  EXPECT_EQ(under_ceilings(4e-3, [](Record& row) { row.launching_seconds = 3e-3; }).roofline->bound,
            "launch latency");
  EXPECT_FALSE(under_ceilings(4e-3, [](Record& row) { row.fits_in = "L2"; }).roofline);
}

TEST(Roofline, NamesNoBoundFarUnderEveryRoof) {
  const Record slow = under_ceilings(50e-3, [](Record& row) { row.units = Units::tensor; });
  EXPECT_DOUBLE_EQ(slow.roofline->share, 0.02);
  EXPECT_THAT(results_json({{}, {slow}}), testing::HasSubstr(R"("bound":null)"));
  EXPECT_EQ(
      under_ceilings(50e-3, [](Record& row) { row.launching_seconds = 3e-3; }).roofline->bound, "");
  EXPECT_EQ(
      under_ceilings(50e-3, [](Record& row) { row.launching_seconds = 40e-3; }).roofline->bound,
      "launch latency");
}

TEST(Roofline, NoReportRepeatsSuchABoundFromAStoredFile) {
  for (const auto& [variant, is_bound] : {std::pair("naive", false), std::pair("tuned", true)}) {
    const Results results{{}, {gpu(variant).row}};
    ASSERT_EQ(results.rows[0].roofline->bound, "arithmetic");
    const ResultSet result_set({{"stored", results}});
    const auto has = [](const std::string& text, const char* part) {
      return text.find(part) != std::string::npos;
    };
    EXPECT_EQ(has(render_table(results, true), "bound by"), is_bound);
    EXPECT_EQ(has(render_csv(result_set), ",arithmetic,"), is_bound);
    EXPECT_EQ(has(render_html(result_set), R"("bound":"arithmetic")"), is_bound);
  }
}

TEST(Roofline, ARowPastItIsExplainedAndNotClamped) {
  const Record row = under_ceilings(1e-3, [](Record&) {});
  EXPECT_DOUBLE_EQ(row.roofline->share, 2);
  EXPECT_THAT(row.warnings, ElementsAre(testing::HasSubstr("passes its roof")));
}

}  // namespace
}  // namespace ridgeline::test
