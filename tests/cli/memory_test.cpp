#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using MemoryModes = CommandTest;

TEST_F(MemoryModes, TheCpuHasItsOneRowAndAnUnknownModeIsRefused) {
  EXPECT_EQ(run("diffusion --memory --size 16 --precision f32 --backend openmp").rows.size(), 1);
  EXPECT_EQ(run("--memory diffusion matmul --size 16 --backend openmp").rows.size(), 4);
  EXPECT_EQ(run("--memory once-pinned,resident matmul --size 16 --backend $SINGLE").rows.size(), 2);
  const Outcome outcome = shell("ridgeline run --memory swapped");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("step-pinned"));
}

// The managed modes are left out on purpose: tests may share their GPU.
using GpuMemoryModes = MemoryModes;

TEST_F(GpuMemoryModes, EachIsCorrectAndCountsItsCopies) {
  if (!has_gpu()) GTEST_SKIP() << "no GPU";
  std::vector<std::string> copies;
  for (const Record& row :
       run("matmul diffusion --size 40x30x20 --steps 5 --precision f32 --backend cuda --memory")
           .rows) {
    EXPECT_EQ(row.status, Status::ok) << row.label();
    const Transfers parts = row.transfers.value_or(Transfers{});
    copies.push_back(std::to_string(parts.to_gpu.count) + " " + std::to_string(parts.to_gpu.bytes) +
                     " " + std::to_string(parts.to_host.bytes));
  }
  EXPECT_THAT(copies,
              testing::ElementsAre("0 0 0", "2 5600 4800", "2 5600 4800", "0 0 0", "1 96000 96000",
                                   "1 96000 96000", "5 480000 480000", "5 480000 480000"));
}

}  // namespace
}  // namespace ridgeline::test
