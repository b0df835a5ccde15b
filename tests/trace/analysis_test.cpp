// The analysis, on recordings that the test writes with times of its own.
#include "ridgeline/trace/analyse/analysis.hpp"

#include <fstream>

#include "ridgeline/core/error.hpp"
#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

using trace::Event;
using trace::Kind;

constexpr std::int64_t second = 1'000'000'000;

Event span(Kind kind, std::int64_t start, std::int64_t end, std::uint32_t name = 1,
           std::uint32_t link = 0, int peer = 0) {
  return {start * second, end * second, 0, kind, name, 0, 1, link, peer};
}

class TraceAnalysis : public CommandTest {
 protected:
  /// A process that lives from second 100 to 200, on a clock that is `ahead` of rank 0's.
  void record(int rank, std::vector<Event> events, std::int64_t ahead = 0) const {
    trace::Header header{};
    header.magic = trace::events_magic;
    header.events = static_cast<std::int64_t>(events.size());
    header.start = (100 + ahead) * second;
    header.end = (200 + ahead) * second;
    header.clock = ahead;
    header.rank = rank;
    header.ranks = 3;
    std::ofstream file(path(std::to_string(rank) + ".events"));
    file.write(reinterpret_cast<const char*>(&header), sizeof header);
    for (Event& event : events) {
      event.start += ahead * second, event.end += ahead * second;
      file.write(reinterpret_cast<const char*>(&event), sizeof event);
    }
    write(std::to_string(rank) + ".names", std::string("\0label\0_Z4stepIfEvv\0", 20));
  }

  TraceSummary analysed() {
    recordings = trace::read_recordings(path(""));
    return trace::summarise(recordings, trace::match_and_align(recordings));
  }

  std::vector<trace::Recording> recordings;
};

TEST_F(TraceAnalysis, SplitsEachRankWithoutCountingAMomentTwice) {
  record(0, {span(Kind::kernel, 110, 130), span(Kind::gpu_kernel, 120, 140, 2, 9),
             span(Kind::mpi, 135, 160)});
  record(1, {span(Kind::kernel, 110, 120), span(Kind::mpi, 130, 190)});
  const TraceSummary summary = analysed();
  EXPECT_EQ(summary.ranks[0].kernels, 30);
  EXPECT_EQ(summary.ranks[0].mpi, 20);
  EXPECT_EQ(summary.ranks[0].serial, 50);
  EXPECT_DOUBLE_EQ(summary.imbalance(), 80.0 / 60 - 1);
}

TEST_F(TraceAnalysis, AGpuKernelTakesTheLabelOfTheLaunchThatQueuedIt) {
  record(0, {span(Kind::kernel, 110, 113), span(Kind::api, 111, 112, 1, 5),
             span(Kind::api, 114, 115, 1, 6), span(Kind::gpu_kernel, 120, 140, 2, 5),
             span(Kind::gpu_kernel, 140, 150, 2, 6)});
  const TraceSummary summary = analysed();
  ASSERT_EQ(summary.kernels.size(), 2);
  EXPECT_EQ(summary.kernels[0].name, "label");
  EXPECT_EQ(summary.kernels[0].seconds, 20);
  EXPECT_EQ(summary.kernels[1].name, "void step<float>()");
}

TEST_F(TraceAnalysis, SetsOtherMachinesClocksByMessagesOrByBarriers) {
  record(0, {span(Kind::send, 110, 110, 0, 0, 1), span(Kind::receive, 111, 122, 0, 0, 1),
             span(Kind::mpi, 150, 151, 1, 1)});
  record(1, {span(Kind::receive, 105, 112, 0, 0, 0), span(Kind::send, 120, 120, 0, 0, 0)}, 5000);
  record(2, {span(Kind::mpi, 150, 151, 1, 1)}, -70);
  const TraceSummary summary = analysed();
  EXPECT_EQ(summary.matrix.at(0).seconds, 2);
  EXPECT_EQ(summary.matrix.at(1).seconds, 2);
  for (const trace::Recording& recording : recordings) EXPECT_EQ(recording.first(), 100 * second);
}

TEST_F(TraceAnalysis, KeepsTheLongestSpansForTheTimelineAndCountsTheRest) {
  record(0, {span(Kind::kernel, 110, 111), span(Kind::kernel, 120, 129),
             span(Kind::kernel, 130, 132)});
  TraceSummary summary = analysed();
  trace::add_timeline(recordings, 1, summary);
  EXPECT_EQ(summary.hidden_spans, 2);
  EXPECT_EQ(summary.timeline.at(0).spans.at(0)[2], 9 * second);
}

TEST_F(TraceAnalysis, CountsACutFilesLostEventsAndRefusesAForeignOne) {
  record(0, {span(Kind::kernel, 110, 111), span(Kind::kernel, 120, 129)});
  shell("truncate -s -5 0.events");
  EXPECT_EQ(analysed().dropped, 1);
  write("1.events", "RLEVTS99" + std::string(200, 'x'));
  EXPECT_THROW(analysed(), UsageError);
}

}  // namespace
}  // namespace ridgeline::test
