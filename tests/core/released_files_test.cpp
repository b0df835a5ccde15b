// Files that 0a31548 wrote.
#include <fstream>
#include <nlohmann/json.hpp>

#include "ridgeline/core/results_file.hpp"
#include "ridgeline/core/trace_summary.hpp"
#include "ridgeline/kernels/tuning/file.hpp"
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using ReleasedFiles = CommandTest;

const std::string folder = RIDGELINE_TEST_DATA "/../released/files/";

void expect_nothing_lost(const std::string& name, const std::string& rewritten) {
  const auto saved = nlohmann::json::parse(std::ifstream(folder + name)).flatten();
  const auto now = nlohmann::json::parse(rewritten).flatten();
  ASSERT_GT(saved.size(), 20U);
  for (const auto& item : saved.items()) EXPECT_EQ(now.at(item.key()), item.value()) << item.key();
}

TEST_F(ReleasedFiles, OpenWhole) {
  for (const char* name : {"results.json", "overrun.json"}) {
    expect_nothing_lost(name, results_json(read_results(folder + name)));
  }
  expect_nothing_lost("tuning.json", tuning_json(read_tuning(folder + "tuning.json")));
  expect_nothing_lost(
      "summary.json",
      trace_summary_json(std::get<TraceSummary>(read_saved(folder + "summary.json"))));
}

TEST_F(ReleasedFiles, ReadTheSameWithSortedKeys) {
  const auto sorted = [&](const std::string& file) {
    write("sorted.json", nlohmann::json::parse(std::ifstream(file)).dump(1));
    return path("sorted.json");
  };
  for (const std::string& file :
       {folder + "results.json", std::string(RIDGELINE_TEST_DATA "/cpu_lesson.json")}) {
    EXPECT_EQ(results_json(read_results(sorted(file))), results_json(read_results(file)));
  }
  EXPECT_EQ(tuning_json(read_tuning(sorted(folder + "tuning.json"))),
            tuning_json(read_tuning(folder + "tuning.json")));
  const std::string report =
      shell("ridgeline report \"$DATA/../released/files/summary.json\" | tail -n +2").out;
  EXPECT_THAT(report, HasSubstr("MPI_Isend"));
  sorted(folder + "summary.json");
  EXPECT_EQ(shell("ridgeline report sorted.json | tail -n +2").out, report);
  EXPECT_EQ(shell("cat sorted.json | ridgeline report /dev/stdin | tail -n +2").out, report);
  EXPECT_THAT(shell("ridgeline compare sorted.json sorted.json").err, HasSubstr("it is a trace"));
}

TEST_F(ReleasedFiles, ServeTheCommands) {
  shell("cp \"$DATA\"/../released/files/* .");
  EXPECT_THAT(shell("ridgeline report results.json summary.json").out,
              testing::AllOf(HasSubstr("diffusion, f32, 24x24x24"), HasSubstr("MPI_Isend")));
  EXPECT_EQ(shell("ridgeline compare results.json results.json").status, 0);

  const std::size_t winners = read_tuning(path("tuning.json")).size();
  shell(
      "ridgeline tune matmul --variant tuned --precision f32 --size 8 --backend openmp "
      "--min-time 0.002");
  EXPECT_EQ(read_tuning(path("tuning.json")).size(), winners + 1);
}

}  // namespace
}  // namespace ridgeline::test
