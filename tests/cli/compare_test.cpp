#include <nlohmann/json.hpp>

#include "ridgeline/core/results_file.hpp"
#include "ridgeline/tests/support/command.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Compare : public CommandTest {
 protected:
  Outcome against(const Results& after, const std::string& options = "") const {
    write("old.json", results_json(before));
    write("new.json", results_json(after));
    return shell("ridgeline compare old.json new.json " + options);
  }

  Results before{{}, {timed_row("tuned", "cuda", 1), timed_row("naive", "cuda", 9)}};
};

TEST_F(Compare, ExitsThreeOnlyOnASlowdownAndOneOnARowThatBroke) {
  Results after = before;
  after.rows[0] = timed_row("tuned", "cuda", 0.5);
  EXPECT_EQ(against(after).status, 0);
  after.rows[1] = timed_row("naive", "cuda", 10.8);
  EXPECT_EQ(against(after).status, 3);
  EXPECT_EQ(against(after, "--threshold 25").status, 0);
  after.rows[0].status = Status::wrong;
  const Outcome outcome = against(after);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("broken: matmul tuned"), HasSubstr("+20.0%")));
  before = after;
  EXPECT_EQ(against(after).status, 0);
}

TEST_F(Compare, NamesMissingRowsAndDifferingMachines) {
  Results after{{}, {before.rows[0]}};
  before.context.gpu = "Old card";
  after.context.gpu = "New card";
  const Outcome outcome = against(after);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("missing: matmul naive"), HasSubstr("GPU: Old card -> New card")));
}

TEST_F(Compare, RefusesWhatCouldNeverFail) {
  const Outcome outcome = against({{}, {timed_row("tuned", "serial", 1)}});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("no row in common"));
  EXPECT_EQ(against(before, "--threshold nan").status, 2);
  EXPECT_EQ(against(before, "third.json").status, 2);
}

TEST_F(Compare, RepeatedRunsKeepEachRoundAndThePace) {
  const Results results = run("matmul --backend $SINGLE --variant tuned --size 32 --repeat 3");
  ASSERT_EQ(results.rows.size(), 2);
  const Timing& timing = results.rows[1].seconds.value();
  EXPECT_EQ(timing.rounds.size(), 3);
  EXPECT_EQ(timing.pace.size(), timing.samples.size() + 3);
}

TEST_F(Compare, InterleavesTwoPrograms) {
  write("quick.json", results_json(before));
  before.rows[0] = timed_row("tuned", "cuda", 1.2);
  write("slow.json", results_json(before));
  write("quick", "#!/bin/sh\nprintf '%s ' \"${0#./}:$4\" >>order; cp \"$0.json\" \"$3\"\n");
  const Outcome outcome = shell(
      "chmod +x quick; cp quick slow; "
      "ridgeline compare ./quick ./slow --interleave 3 --save a.json,b.json -- --cold");
  EXPECT_EQ(outcome.status, 3) << outcome.err;
  EXPECT_EQ(read("order"),
            "quick:--cold slow:--cold slow:--cold quick:--cold quick:--cold slow:--cold ");
  EXPECT_EQ(read_results(path("b.json")).rows.at(0).seconds->rounds.size(), 3);
  EXPECT_THAT(shell("ridgeline compare ridgeline ridgeline --interleave 2 -- nothing").err,
              HasSubstr("unknown kernel 'nothing'"));
}

TEST_F(Compare, ARowThatTimesOutIsSlowerAndStrictFailsAnyThatIsLost) {
  Results after = before;
  after.rows[0].status = Status::skipped;
  EXPECT_EQ(against(after).status, 0);
  EXPECT_EQ(against(after, "--strict").status, 1);
  after.rows[0].timed_out = true;
  after.rows[0].time_limit = 30;
  EXPECT_EQ(against(after).status, 3);
  after.rows[0].time_limit = 0.5;
  EXPECT_EQ(against(after).status, 1);
  EXPECT_EQ(against({{}, {before.rows[0]}}, "--strict").status, 1);
  EXPECT_EQ(against(before, "--strict").status, 0);
  EXPECT_TRUE(
      read_results(RIDGELINE_TEST_DATA "/../released/files/overrun.json").rows.at(1).timed_out);
}

TEST_F(Compare, FailsWhenItCannotTell) {
  Results after = before;
  after.context.complete = false;
  const Outcome outcome = against(after);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("the new run is incomplete"));
  after = before;
  for (Record& row : after.rows) row.status = Status::skipped;
  EXPECT_EQ(against(after).status, 1);
}

TEST_F(Compare, HasFormatsForPullRequestsAndPrograms) {
  const Results after{{}, {timed_row("tuned", "cuda", 2), timed_row("<b>|", "cuda", 1)}};
  EXPECT_THAT(against(after, "--format markdown").out,
              AllOf(HasSubstr("| +100.0% | 5% | slower |"), HasSubstr("added: matmul &lt;b>\\|")));
  const Outcome outcome = against(after, "--format json");
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(json.at("status"), 3);
  EXPECT_EQ(json.at("rows").at(0).at("change"), 1);
  EXPECT_TRUE(json.at("rows").at(1).at("new").is_null());
}

TEST_F(Compare, ARoundThatDiesOrHangsFailsWithTheCause) {
  write("whole.json", results_json(before));
  write("part.json", results_json({{}, {before.rows[0]}}));
  before.rows[1].status = Status::skipped;
  before.rows[1].timed_out = true;
  write("late.json", results_json(before));
  write("fine", "#!/bin/sh\ncp whole.json \"$3\"\n");
  write("dies", "#!/bin/sh\ncp part.json \"$3\"; echo planted; kill -SEGV $$\n");
  write("hangs",
        "#!/bin/sh\nif mkdir been; then cp whole.json \"$3\"; else cp late.json \"$3\"; fi\n");
  for (const auto& [name, cause] :
       {std::pair("dies", "(Segmentation fault): planted"),
        std::pair("hangs", "round 2, './hangs' hung on matmul naive")}) {
    const Outcome outcome =
        shell(std::string("chmod +x fine dies hangs; ridgeline compare ./fine ./") + name +
              " --interleave 3");
    EXPECT_EQ(outcome.status, 1) << name;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(Compare, InterleavesTwoFoldersOfWorkers) {
  const Outcome outcome = shell(
      "for side in a b; do mkdir $side; ln -s \"$FAULTY\" $side/ridgeline-worker-host; done\n"
      "ridgeline compare a b --interleave 2 --threshold 1e6 -- --variant first --backend $SINGLE "
      "--min-time 0.001");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("faulty first (serial|openmp:[0-9]+) f64 10"));
}

}  // namespace
}  // namespace ridgeline::test
