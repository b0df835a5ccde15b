#include <algorithm>
#include <map>
#include <queue>

#include "ridgeline/trace/analyse/analysis.hpp"

namespace ridgeline::trace {
namespace {

const char* mpi_group(const std::string& name) {
  const auto has = [&](std::initializer_list<const char*> parts) {
    return std::any_of(parts.begin(), parts.end(),
                       [&](const char* part) { return name.find(part) != std::string::npos; });
  };
  if (has({"Init", "Finalize", "_Comm_", "_Cart_", "_File_", "_Win_", "Put", "Get", "ccumulate",
           "Rput", "Rget", "Session", "comm_", "raph_", "_and_"}))
    return "MPI: other";
  if (has({"Wait", "Test", "robe"})) return "MPI: waiting";
  return has({"end", "ecv", "Start"}) ? "MPI: point to point" : "MPI: collective";
}

}  // namespace

void add_timeline(const std::vector<Recording>& recordings, std::size_t most,
                  TraceSummary& summary) {
  const std::int64_t origin = origin_of(recordings);
  const std::size_t share = std::max<std::size_t>(1, most / recordings.size());
  const auto longer = [](const Event& a, const Event& b) {
    return a.end - a.start > b.end - b.start;
  };
  std::map<std::tuple<Kind, std::string>, Track> tracks;
  for (const Recording& recording : recordings) {
    std::priority_queue<Event, std::vector<Event>, decltype(longer)> kept(longer);
    recording.each([&](const Event& event) {
      const Kind kind = event.kind;
      const bool is_region = kind == Kind::region && event.detail == 0;
      const bool is_copy = kind == Kind::gpu_copy || kind == Kind::copy;
      if (kind != Kind::kernel && kind != Kind::gpu_kernel && kind != Kind::mpi && !is_copy &&
          !is_region)
        return;
      if (kept.size() == share) {
        ++summary.hidden_spans;
        if (!longer(event, kept.top())) return;
        kept.pop();
      }
      kept.push(event);
    });
    for (; !kept.empty(); kept.pop()) {
      const Event& event = kept.top();
      Track& track = tracks[{event.kind, recording.name(event.name)}];
      track.name = recording.name(event.name);
      track.group = event.kind == Kind::mpi      ? mpi_group(track.name)
                    : event.kind == Kind::region ? "regions"
                    : event.kind == Kind::gpu_copy || event.kind == Kind::copy ? "copies"
                                                                               : "kernels";
      track.on_gpu = event.kind == Kind::gpu_kernel || event.kind == Kind::gpu_copy;
      track.spans.push_back(
          {recording.header().rank, event.start - origin, event.end - event.start});
    }
  }
  for (auto& [key, track] : tracks) summary.timeline.push_back(std::move(track));
}

}  // namespace ridgeline::trace
