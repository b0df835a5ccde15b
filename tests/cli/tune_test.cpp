#include "ridgeline/kernels/tuning/file.hpp"
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

class Tune : public CommandTest {
 protected:
  std::vector<TuningEntry> tune(const std::string& kernel) const {
    EXPECT_EQ(shell("ridgeline tune " + kernel +
                    " --backend $SINGLE --precision f32 --size 64 --min-time 0.002")
                  .status,
              0);
    return read_tuning(path("tuning.json"));
  }
  std::string shape_used(const std::string& size = "60") const {
    return run("matmul --backend $SINGLE --precision f32 --variant tuned --size " + size)
        .rows.at(0)
        .shape.value();
  }
  /// Saves a winner that the defaults would not pick.
  std::vector<TuningEntry> rig() const {
    const std::string usual = shape_used();
    std::vector<TuningEntry> entries = tune("matmul");
    TuningEntry& entry = entries.at(0);
    entry.shape = entry.among.at(entry.among[0] == usual ? 1 : 0);
    write("tuning.json", tuning_json(entries));
    return entries;
  }
};

TEST_F(Tune, KeepsOtherWinnersAndReplacesItsOwn) {
  tune("matmul");
  tune("diffusion");
  const std::vector<TuningEntry> entries = tune("matmul");
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_EQ(entries[1].key.size_class, "64x64x64");
  EXPECT_THAT(entries[1].among, testing::Contains(entries[1].shape));
}

TEST_F(Tune, TheWinnerIsUsedOnItsOwnDeviceOnly) {
  std::vector<TuningEntry> entries = rig();
  EXPECT_EQ(shape_used(), entries[0].shape);
  entries[0].key.device = "another";
  write("tuning.json", tuning_json(entries));
  EXPECT_NE(shape_used(), entries[0].shape);
  EXPECT_THAT(read(".err"), testing::Not(HasSubstr("warning")));
}

TEST_F(Tune, AStaleOrDamagedFileGetsAWarningAndTheDefaults) {
  std::vector<TuningEntry> entries = rig();
  entries[0].among.emplace_back("gone");
  const std::vector<std::pair<std::string, std::string>> files{
      {tuning_json(entries), "stale"},
      {"{\"tuning_version\": 1, \"winn", "damaged"},
      {"{\"tuning_version\": 1, \"winners\": [{\"shape\": 3}]}", "damaged"},
      {"{\"tuning_version\": 2}", "version 2"}};
  for (const auto& [content, cause] : files) {
    write("tuning.json", content);
    EXPECT_NE(shape_used(), entries[0].shape);
    EXPECT_THAT(read(".err"), testing::AllOf(HasSubstr("warning"), HasSubstr(cause)));
  }
  EXPECT_EQ(tune("matmul").size(), 1U);
  EXPECT_EQ(read("tuning.json.old"), files.back().first);
}

TEST_F(Tune, SeveralAtOnceKeepEveryWinner) {
  shell(
      "for n in 2 4 8 16 32 64; do ridgeline tune matmul --backend $SINGLE --precision f32 --size "
      "$n --min-time 0.002 & done; wait");
  EXPECT_EQ(read_tuning(path("tuning.json")).size(), 6U);
  EXPECT_EQ(shell("ls").out, "tuning.json\n");
}

}  // namespace
}  // namespace ridgeline::test
