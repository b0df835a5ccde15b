#include <nlohmann/json.hpp>

#include "ridgeline/core/results_file.hpp"
#include "ridgeline/tests/support/command.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Report = CommandTest;

// tests/data/version1.json was saved by the first release. It must never be written again.
TEST_F(Report, AVersionOneFileOpensWholeInEveryFormat) {
  const auto saved = nlohmann::json::parse(shell("cat \"$DATA/version1.json\"").out).flatten();
  const auto now =
      nlohmann::json::parse(results_json(read_results(RIDGELINE_TEST_DATA "/version1.json")))
          .flatten();
  for (const auto& item : saved.items()) EXPECT_EQ(now.at(item.key()), item.value()) << item.key();
  for (const char* format : {"table", "markdown", "csv", "gbench", "html"}) {
    const Outcome outcome =
        shell(std::string("ridgeline report \"$DATA/version1.json\" --format ") + format);
    EXPECT_EQ(outcome.status, 0) << format;
    EXPECT_NE(outcome.out.find("native-single-step"), std::string::npos) << format;
  }
}

TEST_F(Report, TheTableIsTheOneThatTheRunPrinted) {
  const Outcome live =
      shell("ridgeline run matmul --size 48 --backend $SINGLE --min-time 0.002 --json a.json");
  EXPECT_THAT(live.out, HasSubstr("interchanged"));
  EXPECT_EQ(shell("ridgeline report a.json").out, live.out);
}

TEST_F(Report, RowsWithOnlyTheRequiredFieldsHaveTheirAnswers) {
  const std::string row = R"({"kernel": "matmul", "backend": "openmp", "precision": "f32",
      "size": {"m": 8, "n": 8, "k": 8}, "threads": 2, "status": "ok", "flops": 1024, )";
  write("a.json", R"({"schema_version": 1, "context": {"cpu": "Chip"}, "results": [)" + row +
                      R"("variant": "tuned", "seconds": {"median": 4}},)" + row +
                      R"("variant": "vendor", "seconds": {"median": 3}}]})");
  EXPECT_THAT(
      shell("ridgeline report a.json -o a.md && cat a.md").out,
      AllOf(HasSubstr("| 0.75?, not paired |  | Chip, openmp:2 |"),
            Not(HasSubstr("| f32 | vendor |")), HasSubstr("    ridgeline run matmul --sweep")));
}

TEST_F(Report, ABadFileIsRefusedWithItsNameAndTheCause) {
  shell("head -c 3000 \"$DATA/version1.json\" > cut.json; mkdir folder.json; echo kept > out.md");
  write("foreign.json", R"({"context": {}, "benchmarks": []})");
  write("newer.json", R"({"schema_version": 2, "context": {}, "results": []})");
  write("odd.json", R"({"schema_version": 1, "context": {}, "results": [{"kernel": 7}]})");
  for (const auto& [name, cause] :
       std::map<std::string, std::string>{{"cut.json", "truncated"},
                                          {"foreign.json", "not a Ridgeline"},
                                          {"newer.json", "version 2"},
                                          {"odd.json", "row 1: 'kernel'"},
                                          {"folder.json", "directory"},
                                          {"absent.json", "No such"}}) {
    for (const char* command : {"report -o out.md", "compare"}) {
      const Outcome outcome =
          shell(std::string("ridgeline ") + command + " \"$DATA/version1.json\" " + name);
      EXPECT_EQ(outcome.status, 2) << name;
      EXPECT_THAT(outcome.err, AllOf(HasSubstr(name), HasSubstr(cause)));
    }
  }
  EXPECT_EQ(read("out.md"), "kept\n");
}

TEST_F(Report, NeverReplacesItsInputAndNoticesAFullDisk) {
  EXPECT_EQ(shell("cp \"$DATA/version1.json\" a.json; ridgeline report a.json -o ./a.json").status,
            2);
  EXPECT_EQ(shell("cmp a.json \"$DATA/version1.json\"").status, 0);
  EXPECT_NE(shell("ridgeline report a.json --format csv > /dev/full").status, 0);
}

TEST_F(Report, ShortOfMemoryItSaysSoAndKeepsTheOldOutput) {
  if (shell("ulimit -v 200000; ridgeline --version").status != 0)
    GTEST_SKIP() << "a sanitizer needs more address space";
  Results results;
  for (int size = 1; size <= 1500; ++size)
    results.rows.emplace_back(timed_row("tuned", "cuda", 1)).size.extents[0].second = size;
  write("a.json", results_json(results));
  for (const char* command : {"report a.json -o out.html", "report a.json -o out.txt",
                              "compare a.json a.json --format json"}) {
    int refusals = 0;
    // From the least in which the program starts, until it is enough.
    for (int mebibytes = 8;; mebibytes += 2) {
      const std::string limit = "ulimit -v " + std::to_string(1024 * mebibytes) + "; ridgeline ";
      if (refusals == 0 && shell(limit + "--version").status != 0) continue;
      const Outcome outcome = shell("echo old | tee out.html > out.txt; " + limit + command);
      if (outcome.status == 0) break;
      ASSERT_EQ(outcome.status, 1) << command << " in " << mebibytes << " MiB: " << outcome.err;
      ASSERT_THAT(outcome.err, HasSubstr("out of memory"));
      EXPECT_EQ(read("out.html") + read("out.txt"), "old\nold\n");
      ++refusals;
    }
    EXPECT_GT(refusals, 0) << command;
  }
}

TEST_F(Report, NamesStayTextInASpreadsheetAndInMarkdown) {
  write("a.json", results_json({{}, {timed_row("=cmd(\"x\",1)|<b>*", "cuda", 1)}}));
  EXPECT_THAT(shell("ridgeline report a.json --format csv").out,
              HasSubstr("\nmatmul,\"'=cmd(\"\"x\"\",1)|<b>*\",cuda,f32,1000x1000x1000,1,,1,"));
  EXPECT_THAT(shell("ridgeline report a.json --format markdown").out,
              AllOf(HasSubstr("1)\\|&lt;b>\\*"), Not(HasSubstr("<b>"))));
}

TEST_F(Report, GoogleBenchmarksCompareReadsGbench) {
  const std::string python = python_with("scipy");
  const std::string tool = "/usr/share/benchmark/compare.py";
  if (python.empty() || !std::filesystem::exists(tool)) GTEST_SKIP() << "no compare.py and SciPy";
  Record failed = timed_row("naive", "cuda", 1);
  failed.status = Status::failed;
  write("a.json", results_json({{}, {timed_row("tuned", "cuda", 1), failed}}));
  write("b.json", results_json({{}, {timed_row("tuned", "cuda", 1.25), failed}}));
  const Outcome outcome = shell(
      "for side in a b; do ridgeline report $side.json --format gbench -o g$side.json; done; " +
      python + " " + tool + " --no-color benchmarks ga.json gb.json");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(
      outcome.out,
      AllOf(testing::ContainsRegex("matmul/tuned/cuda/f32/1000x1000x1000_median +\\+0.2500"),
            HasSubstr("U Test"), Not(HasSubstr("naive"))));
}

}  // namespace
}  // namespace ridgeline::test
