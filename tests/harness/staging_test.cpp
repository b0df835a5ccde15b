// The memory modes on a GPU that is only host memory and a clock.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "ridgeline/benchmarks/harness/measure.hpp"
#include "ridgeline/report/analysis/diagnosis.hpp"
#include "ridgeline/tests/support/fakes.hpp"
#include "ridgeline/workers/planner.hpp"

namespace ridgeline::test {
namespace {

using testing::HasSubstr;

class FakeGpu : public FakeDevice, public Mover {
 public:
  const void *lost_from = nullptr, *lost_to = nullptr;  // planted faults
  std::vector<HostMemory> kinds;
  int prefetches_to_gpu = 0;

  Mover* mover() override { return this; }
  std::shared_ptr<void> allocate(std::size_t bytes, HostMemory kind) override {
    kinds.push_back(kind);
    return {std::calloc(bytes, 1), std::free};
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    now += 0.03;
    if (to != lost_to && from != lost_from) std::memcpy(to, from, bytes);
  }
  void poison(void* data, std::size_t bytes) override { std::memset(data, 0xff, bytes); }
  void prefetch(void* /*data*/, std::size_t /*bytes*/, bool to_gpu) override {
    now += 0.02;
    prefetches_to_gpu += to_gpu ? 1 : 0;
  }
};

/// Each of its four steps adds 1, and takes 10 ms.
class Shuttling : public testing::Test, public Workload {
 protected:
  void reset() override { out = NAN; }
  Check check() override { return {std::abs(out - 11), 0}; }
  std::any arguments() override { return {}; }
  void set_steps(std::int64_t count) override { steps = count; }

  Record measured(Memory mode) {
    const auto input = std::make_shared<Operand>(Operand{&in, sizeof in, true, false});
    const auto output = std::make_shared<Operand>(Operand{&out, sizeof out, false, true});
    const OperandList list{{input, output}, {}};
    const auto run = [&] {
      out = in + static_cast<double>(steps);
      gpu.queued += 0.01 * static_cast<double>(steps);
      return Mapping{};
    };
    Record row;
    row.size = {{{"n", 1}, {"steps", 4}}};
    row.memory = mode;
    Bench bench{gpu, {}, [&] { return gpu.now; }};
    bench.operands = &list;
    measure(bench, *this,
            {"fake", Role::portable, [&](Workload&, const std::string&) { return Prepared{run}; }},
            row);
    return row;
  }

  FakeGpu gpu;
  double in = 7, out = 0;
  std::int64_t steps = 4;
};

TEST_F(Shuttling, OnceEachWaySplitsKernelFromCopies) {
  const Record row = measured(Memory::once_pinned);
  ASSERT_EQ(row.status, Status::ok);
  EXPECT_NEAR(row.seconds->median, 0.10, 1e-9);
  EXPECT_NEAR(row.transfers->kernel_seconds, 0.04, 1e-9);
  EXPECT_NEAR(row.transfers->to_host.seconds, 0.03, 1e-9);
  EXPECT_EQ(row.transfers->to_gpu.count, 1);
  EXPECT_THAT(gpu.kinds, testing::ElementsAre(HostMemory::pinned, HostMemory::pinned));
  EXPECT_THAT(diagnose(row, nullptr).at(0).text, HasSubstr("Transfers dominate, at 60%"));
}

TEST_F(Shuttling, EveryStepFeedsItsOutputBackAndLeavesTheWorkloadAsItWas) {
  const Record row = measured(Memory::step_pageable);
  ASSERT_EQ(row.status, Status::ok);
  EXPECT_NEAR(row.seconds->median, 4 * 0.07, 1e-9);
  EXPECT_EQ(row.transfers->to_host.count, 4);
  EXPECT_EQ(row.transfers->to_gpu.bytes, 32);
  EXPECT_EQ(measured(Memory::resident).status, Status::ok);
}

TEST_F(Shuttling, ALostCopyEitherWayIsWrong) {
  gpu.lost_from = &out;
  EXPECT_EQ(measured(Memory::once_pageable).status, Status::wrong);
  gpu.lost_from = nullptr;
  gpu.lost_to = &in;
  EXPECT_EQ(measured(Memory::once_pageable).status, Status::wrong);
}

TEST_F(Shuttling, ManagedPagesStartOnTheHostOutsideTheTime) {
  EXPECT_NEAR(measured(Memory::managed).seconds->median, 0.04, 1e-9);
  EXPECT_EQ(gpu.prefetches_to_gpu, 0);
  const Record row = measured(Memory::managed_prefetch);
  EXPECT_NEAR(row.seconds->median, 0.04 + 3 * 0.02, 1e-9);
  EXPECT_EQ(row.transfers->to_gpu.count, 2);
}

Plan plan(const std::string& kernel, std::vector<Memory> modes, std::int64_t free_bytes) {
  Selection selection;
  selection.kernels = {kernel};
  selection.precisions = {Precision::f32};
  selection.sizes = {{100}};
  selection.memory = std::move(modes);
  Backend gpu = fake_backend("cuda");
  gpu.processor->free_bytes = free_bytes;
  std::vector<Kernel> kernels = Registry::global().kernels();
  for (Kernel& each : kernels) {
    each.implementations.resize(1);
    each.implementations[0].backend = "cuda";
  }
  return make_plan(kernels, {gpu}, selection, INT64_MAX);
}

TEST(MemoryPlan, RefusesManagedMemoryAboveHalfOfWhatIsFree) {
  EXPECT_EQ(plan("matmul", {Memory::managed}, 240'000).rows.size(), 1);
  EXPECT_THAT(plan("matmul", {Memory::managed}, 239'999).refusal.value_or(""),
              HasSubstr("over half"));
  EXPECT_EQ(plan("matmul", {Memory::once_pinned}, 239'999).rows.size(), 1);
}

TEST(MemoryPlan, CopiesEveryStepOnlyWhereThereAreSteps) {
  const std::vector<Memory> modes{Memory::resident, Memory::step_pinned};
  EXPECT_EQ(plan("matmul", modes, 1 << 30).rows.size(), 1);
  EXPECT_EQ(plan("diffusion", modes, 1 << 30).rows.size(), 2);
}

}  // namespace
}  // namespace ridgeline::test
