// What every command that writes must do with its output.
#include <nlohmann/json.hpp>

#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Output : public CommandTest, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    CommandTest::SetUp();
    shell(
        "ridgeline diffuse --size 4x4x1 --steps 0 --backend $SINGLE -o .f.npy\n"
        "sed 's/(1, 4, 4)/(4, 4)   /' .f.npy > .m.npy; cp \"$DATA/version1.json\" .r.json");
  }
  /// The command, up to the name of its output.
  static std::string command() { return std::string("ridgeline ") + GetParam() + " "; }
  /// The first bytes that it writes.
  static std::string start() {
    const std::string name = GetParam();
    return name[0] != 'r' ? "\x93NUMPY" : name[1] == 'u' ? "{\"schema_version\"" : "kernel,variant";
  }
};

INSTANTIATE_TEST_SUITE_P(
    Commands, Output,
    testing::Values("run matmul --size 8 --variant tuned --backend $SINGLE --min-time 0.001 --json",
                    "report .r.json --format csv -o", "matmul .m.npy .m.npy --backend $SINGLE -o",
                    "diffuse --size 8 --backend $SINGLE -o"),
    [](const auto& test) { return std::string(test.param, std::strchr(test.param, ' ')); });

TEST_P(Output, StreamsAreWrittenThrough) {
  for (const char* name : {"-", "/dev/stdout", "/dev/fd/1", "log"}) {
    shell("echo earlier > log; { " + command() + name + "; echo later; } >> log");
    EXPECT_THAT(read("log"),
                testing::AllOf(StartsWith("earlier\n" + start()), testing::EndsWith("later\n"),
                               testing::Not(HasSubstr("GFLOP/s"))))
        << name;
  }
  EXPECT_THAT(shell(command() + "/dev/fd/3 3>&1 >/dev/null | cat").out, StartsWith(start()));
  EXPECT_THAT(shell("mkfifo pipe; " + command() + "pipe >/dev/null & cat pipe; wait").out,
              StartsWith(start()));
  EXPECT_EQ(shell("ls").out, "log\npipe\n");
}

TEST_P(Output, ADanglingLinkIsFollowedAndAnotherFormatRefused) {
  EXPECT_EQ(shell("mkdir far; ln -s far/result link; " + command() + "link && test -L link").status,
            0);
  EXPECT_THAT(read("far/result"), StartsWith(start()));
  for (const char* name : {"out.PDF", "out.html"}) {
    EXPECT_THAT(shell(command() + name).err, HasSubstr("names a format")) << name;
  }
  EXPECT_EQ(shell("ls").out, "far\nlink\n");
}

TEST_P(Output, IsSavedWhateverBecomesOfStderr) {
  for (const char* fate : {"2>/dev/full", "2>&-", "2>&1 | true"}) {
    shell("rm -f out; " + command() + "out " + fate);
    EXPECT_THAT(read("out"), StartsWith(start())) << fate;
    EXPECT_EQ(shell("ls -A | grep ridgeline").out, "") << fate;
  }
}

using Outputs = CommandTest;

TEST_F(Outputs, TheExtensionChoosesTheFormatInAnyCase) {
  shell(
      "for name in R.HTML r.Md r.json r.log; do ridgeline report \"$DATA/version1.json\" -o $name; "
      "done; ridgeline diffuse --size 4 -o F.VTI");
  EXPECT_THAT(read("R.HTML").substr(0, 20), StartsWith("<!DOCTYPE html>"));
  EXPECT_THAT(read("r.Md"), StartsWith("# Ridgeline"));
  EXPECT_TRUE(nlohmann::json::parse(read("r.json")).contains("benchmarks"));
  EXPECT_THAT(read("r.log"), StartsWith("CPU: "));
  EXPECT_THAT(read("F.VTI"), StartsWith("<?xml"));
}

TEST_F(Outputs, NoSignalThatCanBeCaughtLeavesLitter) {
  for (const char* signal : {"QUIT", "USR1", "ALRM", "XCPU", "ABRT"}) {
    const Outcome outcome =
        shell(std::string(
                  "set -m; ridgeline diffuse --size 16 --steps 1e12 --backend $SINGLE -o out.npy & "
                  "for i in $(seq 600); do [ -n \"$(ls)\" ] && break; sleep 0.05; done; ls | wc "
                  "-l; kill -") +
              signal + " $!; wait $!; kill -l $?; ls");
    EXPECT_EQ(outcome.out, std::string("1\n") + signal + "\n");
  }
}

TEST_F(Outputs, DeepOrWideJsonGetsAShortRefusal) {
  write("deep.json", "{\"schema_version\": 1, \"trace\": " + std::string(100'000, '['));
  write("summary.json", "{\"trace_version\": " + std::string(100'000, '['));
  std::string wide = "{";
  for (int key = 0; key < 200'000; ++key) wide += "\"" + std::to_string(key) + "\": 0, ";
  write("wide.json", wide);
  write(
      "long.json",
      R"({"schema_version": 1, "context": {}, "results": [{"kernel": "k", "variant": "v", "backend": "b", "precision": "p", "size": {"n": 1}, "status": ")" +
          std::string(1'000'000, 'x') + "\"}]}");
  for (const auto& [name, cause] :
       std::map<std::string, std::string>{{"deep.json", "limit of 64 levels"},
                                          {"summary.json", "limit of 64 levels"},
                                          {"wide.json", "limit of 1024 members"},
                                          {"long.json", "unknown value"},
                                          {"/dev/zero", "not JSON"}}) {
    for (const char* command : {"report ", "compare \"$DATA/version1.json\" "}) {
      const Outcome outcome = shell(std::string("ridgeline ") + command + name);
      EXPECT_EQ(outcome.status, 2) << name;
      EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(cause), testing::SizeIs(testing::Lt(500))));
    }
  }
  run("matmul --size 8 --variant tuned --backend $SINGLE", 0, "RIDGELINE_TUNING=deep.json");
  EXPECT_THAT(read(".err"), HasSubstr("limit of 64 levels"));
}

}  // namespace
}  // namespace ridgeline::test
