// No name steers the terminal, whichever command prints it.
#include "ridgeline/core/printable.hpp"
#include "ridgeline/core/results_file.hpp"
#include "ridgeline/tests/support/command.hpp"
#include "ridgeline/tests/support/fakes.hpp"

namespace ridgeline::test {
namespace {

using ControlCharacters = CommandTest;

TEST(Printable, EscapesControlsAndBrokenUtf8AndKeepsLetters) {
  EXPECT_EQ(printable("\x1b[2J\a\x7f"), R"(\x1b[2J\x07\x7f)");
  EXPECT_EQ(printable("\xc2\x9b \x9b \xe0\x80\x9b \xe2\x82"),
            R"(\xc2\x9b \x9b \xe0\x80\x9b \xe2\x82)");
  EXPECT_EQ(printable("größe 熱 🔥"), "größe 熱 🔥");
  EXPECT_EQ(printable("a\tb\r\nc"), "a b  c");
  EXPECT_EQ(printable("a\tb\r\nc", "\n"), "a b \nc");
}

TEST_F(ControlCharacters, AreEscapedByEveryCommand) {
  const std::string name = "bad\x1b[2J\a\x7f\xc2\x9b\rname";
  Record row = timed_row(name, "openmp", 1);
  row.kernel = name;
  row.warnings.emplace_back(Warning::Kind::other, name);
  Results results{{}, {row}};
  results.context.cpu = name;
  results.context.complete = false;
  write(name + ".json", results_json(results));
  write("name", name);
  write("worker", "#!/bin/sh\ncat name\n");
  for (const char* line :
       {R"(ridgeline "$N")",
        R"(ridgeline run "$N")",
        R"(ridgeline run "--$N")",
        R"(ridgeline run --json "$N/rows.json")",
        R"(ridgeline list --worker "$N")",
        "chmod +x worker; ridgeline devices --worker worker",
        R"(ridgeline report "$N")",
        R"(ridgeline report "$N.json")",
        R"(ridgeline report "$N.json" --format csv)",
        R"(ridgeline report "$N.json" --format markdown)",
        R"(ridgeline report "$N.json" --format gbench)",
        R"(ridgeline report "$N.json" --format html | grep -a 'id="data"')",
        R"(ridgeline compare "$N.json" "$N.json")",
        R"(ridgeline compare "$N.json" "$N.json" --format markdown)",
        R"(ridgeline compare "$N.json" "$N.json" --format json)",
        R"(ridgeline compare "./$N" "./$N" --interleave 1)",
        R"(ridgeline matmul "$N.npy" "$N.npy" -o c.npy)",
        R"(ridgeline diffuse --input "$N.npy")",
        R"(ridgeline trace -- "$N")",
        R"(ridgeline trace -o "$N.t" -- $RIDGELINE_TESTS/launches 1 0)",
        R"(RIDGELINE_TRACE_DIR="name/$N" ASAN_OPTIONS=verify_asan_link_order=0 \
           LD_PRELOAD=$(ridgeline trace --library) $RIDGELINE_TESTS/launches 1 0)",
        R"(RIDGELINE_TUNING="$N.tuning" ridgeline tune matmul --backend $SINGLE --precision f32 \
           --size 8 --min-time 0.001)"}) {
    const Outcome outcome = shell(std::string("N=$(cat name)\n") + line);
    const std::string shown = outcome.out + outcome.err;
    EXPECT_THAT(shown, testing::ContainsRegex(R"(bad\\+(x1b|u001b))")) << line;
    EXPECT_EQ(shown, printable(shown, "\n")) << line;
  }
}

}  // namespace
}  // namespace ridgeline::test
