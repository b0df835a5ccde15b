#include <fmt/format.h>

#include <array>
#include <fstream>
#include <map>
#include <set>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/json.hpp"
#include "ridgeline/trace/analyse/analysis.hpp"

namespace ridgeline::trace {
namespace {

// A GPU's streams get lanes above every thread's number.
constexpr std::int64_t stream_lanes = 1'000'000'000;

/// Streams the events, of which there may be more than fit in memory as text.
class Writer {
 public:
  Writer(const std::filesystem::path& path, std::int64_t origin) : file_(path), origin_(origin) {
    file_ << R"({"displayTimeUnit":"ms","traceEvents":[)";
  }

  void add(char phase, int rank, std::int64_t lane, const std::string& fields) {
    file_ << fmt::format(R"({}{{"ph":"{}","pid":{},"tid":{},{}}})", separator_, phase, rank, lane,
                         fields);
    separator_ = ",\n";
  }

  static std::string microseconds(std::int64_t nanoseconds) {
    return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
  }
  std::string moment(std::int64_t time) const {
    return R"("ts":)" + microseconds(std::max<std::int64_t>(0, time - origin_));
  }

  bool finish() {
    file_ << "\n]}\n";
    file_.close();
    return !file_.fail();
  }

 private:
  std::ofstream file_;
  std::int64_t origin_;
  const char* separator_ = "\n";
};

void write_spans(const Recording& recording, Writer& writer) {
  constexpr std::array<const char*, static_cast<std::size_t>(Kind::count)> categories{
      "kernel", "region", "copy", nullptr, "cuda", "kernel", "copy", "mpi", nullptr, nullptr};
  const int rank = recording.header().rank;
  std::map<std::uint32_t, std::string> texts;
  const auto quoted = [&](std::uint32_t name) -> const std::string& {
    std::string& text = texts[name];
    return text.empty() ? text = json_text(recording.name(name)) : text;
  };
  std::set<std::uint32_t> streams;
  recording.each([&](const Event& event) {
    const char* const category = categories.at(static_cast<std::size_t>(event.kind));
    if (category == nullptr) return;
    const bool on_gpu = event.kind == Kind::gpu_kernel || event.kind == Kind::gpu_copy;
    if (on_gpu) streams.insert(event.thread);
    const std::string arguments =
        event.bytes > 0    ? fmt::format(R"(,"args":{{"bytes":{}}})", event.bytes)
        : event.detail > 0 ? R"(,"args":{"launch":)" + quoted(event.detail) + "}"
                           : "";
    writer.add('X', rank, event.thread + (on_gpu ? stream_lanes : 0),
               fmt::format(R"("cat":"{}","name":{},{},"dur":{}{})", category, quoted(event.name),
                           writer.moment(event.start),
                           Writer::microseconds(event.end - event.start), arguments));
  });
  for (const std::uint32_t stream : streams) {
    writer.add('M', rank, stream + stream_lanes,
               fmt::format(R"("name":"thread_name","args":{{"name":"GPU stream {}"}})", stream));
  }
}

}  // namespace

void write_chrome_trace(const std::vector<Recording>& recordings,
                        const std::vector<Message>& messages, const std::filesystem::path& path) {
  Writer writer(path, origin_of(recordings));
  std::set<int> ranks;
  for (const Recording& recording : recordings) {
    const int rank = recording.header().rank;
    if (ranks.insert(rank).second) {
      writer.add('M', rank, 0,
                 fmt::format(R"("name":"process_name","args":{{"name":"rank {}"}})", rank));
    }
    write_spans(recording, writer);
  }
  std::int64_t id = 0;
  for (const Message& message : messages) {
    if (!message.received) continue;
    const std::string flow = fmt::format(R"("cat":"mpi","name":"message","id":{},)", ++id);
    writer.add('s', message.from, message.sent.thread,
               flow + writer.moment(message.sent.time) +
                   fmt::format(R"(,"args":{{"bytes":{}}})", message.bytes));
    writer.add('f', message.to, message.received->thread,
               flow + writer.moment(message.received->time) + R"(,"bp":"e")");
  }
  if (!writer.finish()) throw UsageError("cannot write the merged trace; the disk may be full");
}

}  // namespace ridgeline::trace
