#include "ridgeline/core/results_file.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/tests/support/command.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

using ResultsFile = CommandTest;

TEST_F(ResultsFile, ComesBackAsItWasWritten) {
  Results results{{}, {timed_row("tuned", "openmp", 0.5)}};
  results.context.backends = {fake_backend("openmp")};
  write("a.json", results_json(results));
  EXPECT_EQ(results_json(read_results(path("a.json"))), read("a.json"));
}

TEST_F(ResultsFile, KeepsTheOrderOfAnyKernelsAxesUnderSortedKeys) {
  Record row = timed_row("tuned", "openmp", 0.5);
  row.kernel = "own";
  row.size = {{{"width", 3}, {"height", 5}, {"steps", 7}}};
  write("a.json", nlohmann::json::parse(results_json({{}, {row}})).dump());
  EXPECT_EQ(read_results(path("a.json")).rows.at(0).size.text(), "3x5, 7 steps");
}

TEST_F(ResultsFile, IsStrictJsonWithNullForWhatIsNotKnown) {
  Record row = timed_row("bad \xff name\n", "cuda", 0.5);
  row.error = NAN;
  const auto json = nlohmann::json::parse(results_json({{}, {row}}));
  EXPECT_EQ(json.at("schema_version"), 1);
  for (const char* key : {"error", "threads", "reason", "gcells_per_s"}) {
    EXPECT_TRUE(json.at("results").at(0).at(key).is_null()) << key;
  }
  EXPECT_TRUE(json.at("context").at("gpu").is_null());
}

TEST_F(ResultsFile, IsReplacedThroughALinkWithItsPermissions) {
  shell("echo old > real; chmod 600 real; ln -s real link");
  OutputFile(path("link")).replace("new");
  EXPECT_EQ(shell("stat -c '%a ' real | tr -d '\\n'; cat real; test -L link && ls | wc -l").out,
            "600 new2\n");
}

TEST(Statistics, MedianAndNoiseIgnoreAnOutlier) {
  const Timing timing = summarise({2, 100, 1, 4, 3}, 1);
  EXPECT_EQ(timing.median, 3);
  EXPECT_EQ(timing.min, 1);
  EXPECT_DOUBLE_EQ(timing.noise.value(), 1.0 / 3);
  EXPECT_EQ(summarise({1, 2}, 1).median, 1.5);
}

}  // namespace
}  // namespace ridgeline::test
