// The library under callers that Kokkos itself does not serve well.
#include <gmock/gmock.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <thread>

#include "ridgeline/tests/support/arrays.hpp"

namespace ridgeline::test {
namespace {

/// A product and a solve, with what each choice makes of them for a single caller.
class Callers : public testing::Test {
 protected:
  Callers() {
    const auto square = [&](bool random) {
      return arena_.add<2>({120, 120}, Layout::right, random);
    };
    const auto cube = [&](bool random) {
      return arena_.add<3>({24, 40, 48}, Layout::right, random);
    };
    product_ = {square(true), square(true), square(false)};
    solve_ = {cube(true), cube(false), 0.5, 0.25, {1, 1, 1}, 6};
    for (const char* kernel : {"matmul", "diffusion"}) {
      for (const Choice& choice : choices<double>(kernel)) {
        Call& call = calls_.emplace_back(Call{kernel == std::string("matmul"), choice, {}});
        call.expected = result_of(call);
      }
    }
  }

  /// Only calls for which `may_refuse` holds may throw.
  void expect_right(const std::function<bool(const Choice&)>& may_refuse) const {
    for (const Call& call : calls_) {
      try {
        const std::vector<double> memory = result_of(call);
        const auto agree = [](double a, double b) {
          return std::isnan(b) ? std::isnan(a) : std::abs(a - b) < 1e-12;
        };
        EXPECT_TRUE(std::equal(memory.begin(), memory.end(), call.expected.begin(), agree))
            << text(call.choice);
      } catch (const std::runtime_error& fault) {
        EXPECT_TRUE(may_refuse(call.choice)) << text(call.choice) << ": " << fault.what();
      }
    }
  }

  static bool never(const Choice& /*choice*/) { return false; }
  static bool needs_the_pool(const Choice& choice) {
    return choice.backend == "threads" ||
           (choice.backend == "openmp" && choice.variant != "tuned" && choice.variant != "naive");
  }

 private:
  struct Call {
    bool is_product;
    Choice choice;
    std::vector<double> expected;
  };

  std::vector<double> result_of(const Call& call) const {
    std::vector<double> memory = arena_.memory;
    call.is_product ? run(call.choice, product_, memory) : run(call.choice, solve_, memory);
    return memory;
  }

  Arena<double> arena_;
  MatmulCall product_;
  DiffusionCall solve_{};
  std::vector<Call> calls_;
};

TEST_F(Callers, SeveralThreadsAtOnce) {
  std::vector<std::thread> threads(3);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int round = 0; round < 5; ++round) expect_right(needs_the_pool);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

#ifdef _OPENMP
TEST_F(Callers, InsideAParallelRegion) {
#pragma omp parallel num_threads(2)
  expect_right([](const Choice& choice) {
    return needs_the_pool(choice) || (choice.backend == "openmp" && kokkos_major_version() >= 5);
  });
}

// The tests run on more threads than small machines have cores, which dynamic teams never get.
TEST_F(Callers, WithDynamicTeams) {
  omp_set_dynamic(1);
  expect_right(never);
  EXPECT_TRUE(omp_get_dynamic());
  omp_set_dynamic(0);
}

TEST_F(Callers, WithParallelRegionsSwitchedOff) {
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  expect_right([](const Choice& choice) { return choice.backend == "openmp"; });
  omp_set_max_active_levels(levels);
}
#endif

}  // namespace
}  // namespace ridgeline::test
