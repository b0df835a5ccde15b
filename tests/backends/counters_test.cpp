// Software events stand in for cache events, which virtual machines seldom have.
#include "ridgeline/backends/host/counters.hpp"

#include <gmock/gmock.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "ridgeline/backends/cuda/counter_faults.hpp"

namespace ridgeline {
namespace {

using testing::HasSubstr;

TEST(CpuCounters, SumOverEveryThreadAndOnlyDuringTheRun) {
  constexpr int threads = 3;
  constexpr long pages = 400;
  const auto touch_pages = [&] {
#pragma omp parallel num_threads(threads)
    {
      const long page = sysconf(_SC_PAGESIZE);
      void* const memory =
          mmap(nullptr, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      madvise(memory, pages * page, MADV_NOHUGEPAGE);
      for (long at = 0; at < pages; ++at) static_cast<volatile char*>(memory)[at * page] = 1;
      munmap(memory, pages * page);
    }
  };
  touch_pages();
  const PerfCounts counts =
      count_events({{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}, {PERF_TYPE_SOFTWARE, 9999}},
                   touch_pages, touch_pages);
  if (!counts.totals[0]) GTEST_SKIP() << "perf_event_open: " << std::strerror(counts.fault);
  EXPECT_GE(*counts.totals[0], threads * pages);
  EXPECT_LT(*counts.totals[0], 1.5 * threads * pages);
  EXPECT_FALSE(counts.totals[1]);
}

TEST(CpuCounters, ScaleForTheTimeThatTheyRan) {
  EXPECT_EQ(scale_for_multiplexing(100, 40, 10), 400);
  EXPECT_EQ(scale_for_multiplexing(0, 0, 0), 0);
  EXPECT_FALSE(scale_for_multiplexing(0, 40, 0));
}

TEST(CpuCounters, GiveFiguresForOneRun) {
  const CacheFigures figures = cache_figures({{2000, 500, 100, 25}}, 64, 2);
  EXPECT_EQ(figures.source, CacheSource::measured);
  EXPECT_EQ(figures.l1_hit_rate, 0.75);
  EXPECT_EQ(figures.l2_bytes, 16000);
  EXPECT_EQ(figures.ll_hit_rate, 0.75);
  EXPECT_EQ(figures.dram_bytes, 800);
  const CacheFigures partial = cache_figures({{2000, 500, std::nullopt, std::nullopt}}, 64, 1);
  EXPECT_FALSE(partial.dram_bytes);
  EXPECT_THAT(partial.reason.value_or(""), HasSubstr("last cache level"));
}

TEST(Counters, ThatAreDeniedComeWithTheRemedy) {
  const CacheFigures denied = cache_figures({std::vector<std::optional<double>>(4), EACCES}, 64, 1);
  EXPECT_EQ(denied.source, CacheSource::unavailable);
  EXPECT_THAT(denied.reason.value(), HasSubstr("perf_event_paranoid"));
  EXPECT_EQ(cache_figures({{0, 0, 0, 0}}, 64, 1).source, CacheSource::unavailable);
  EXPECT_THAT(
      cuda::explain_counter_fault("call", "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES"),
      testing::AllOf(HasSubstr("denied"), HasSubstr("NVreg_RestrictProfilingToAdminUsers=0")));
}

}  // namespace
}  // namespace ridgeline
