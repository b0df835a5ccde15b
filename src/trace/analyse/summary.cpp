#include <algorithm>
#include <map>

#include "ridgeline/core/lists.hpp"
#include "ridgeline/trace/analyse/analysis.hpp"

namespace ridgeline::trace {
namespace {

using Span = std::pair<std::int64_t, std::int64_t>;
using Tallies = std::map<std::string, Tally>;

double seconds(std::int64_t nanoseconds) {
  return static_cast<double>(nanoseconds) / 1e9;
}

void add(Tally& tally, const Event& event) {
  const int calls = 1 + (event.kind == Kind::mpi ? event.tag : 0);
  const double time = seconds(event.end - event.start), each = time / calls;
  tally.least = tally.calls == 0 ? each : std::min(tally.least, each);
  tally.most = std::max(tally.most, each);
  tally.calls += calls;
  tally.seconds += time;
  tally.bytes += event.bytes;
  tally.unfinished += event.unfinished;
}

std::vector<Tally> longest_first(const Tallies& tallies) {
  std::vector<Tally> list;
  for (const auto& [name, tally] : tallies) list.emplace_back(tally).name = name;
  std::stable_sort(list.begin(), list.end(),
                   [](const Tally& a, const Tally& b) { return a.seconds > b.seconds; });
  return list;
}

/// The time within `window` that at least one of the spans covers.
std::int64_t covered(std::vector<Span>& spans, Span window) {
  std::sort(spans.begin(), spans.end());
  std::int64_t total = 0;
  for (const auto& [start, end] : spans) {
    const std::int64_t from = std::max(start, window.first);
    const std::int64_t to = std::min(end, window.second);
    if (to <= from) continue;
    total += to - from;
    window.first = to;
  }
  return total;
}

/// What one pass over a recording keeps for its split and its peaks.
struct Gathered {
  std::vector<Span> kernels, copies, mpi;
  std::map<std::uint32_t, std::vector<Span>> changes;  // of each space: when, and by how much

  void take(const Event& event) {
    if (event.kind == Kind::kernel || event.kind == Kind::gpu_kernel)
      kernels.emplace_back(event.start, event.end);
    if (event.kind == Kind::copy || event.kind == Kind::gpu_copy)
      copies.emplace_back(event.start, event.end);
    if (event.kind == Kind::mpi) mpi.emplace_back(event.start, event.end);
    if (event.kind == Kind::allocation) changes[event.name].emplace_back(event.start, event.bytes);
  }
};

/// A moment counts as a kernel's if any runs, on the host or the GPU; else as MPI's if a thread is
/// in MPI; else as a copy's; else as serial code.
void add_split(const Recording& recording, Gathered& gathered, bool is_alone, RankSplit& split) {
  const Header& header = recording.header();
  const Span window{header.mpi_start > 0 ? header.mpi_start + recording.shift : recording.first(),
                    header.mpi_end > 0 ? header.mpi_end + recording.shift : recording.last()};
  std::vector<Span>& spans = gathered.kernels;
  const std::int64_t kernels = covered(spans, window);
  // Beside those that do the work, a process that only looked at the GPU is not the rank.
  if (kernels == 0 && header.ranks == 0 && !is_alone) return;
  spans.insert(spans.end(), gathered.mpi.begin(), gathered.mpi.end());
  const std::int64_t busy = covered(spans, window);
  split.kernels += seconds(kernels);
  split.mpi += seconds(busy - kernels);
  spans.insert(spans.end(), gathered.copies.begin(), gathered.copies.end());
  const std::int64_t known = covered(spans, window);
  split.copies += seconds(known - busy);
  split.serial += seconds(window.second - window.first - known);
  split.died = split.died || recording.died();
}

void add_peaks(const Recording& recording, Gathered& gathered,
               std::map<std::string, std::int64_t>& peaks) {
  const auto raise = [&](const std::string& space, std::int64_t bytes) {
    if (bytes > 0) peaks[space] = std::max(peaks[space], bytes);
  };
  for (auto& [space, list] : gathered.changes) {
    std::sort(list.begin(), list.end());
    std::int64_t held = 0;
    for (const auto& [time, bytes] : list) raise(recording.name(space), held += bytes);
  }
  raise("host, resident", recording.header().peak_resident_bytes);
}

struct Totals {
  Tallies kernels, copies, api, mpi, regions;

  void take(const Recording& recording, const Event& event) {
    const std::string& name = recording.name(event.name);
    if (event.kind == Kind::kernel || event.kind == Kind::gpu_kernel) {
      Tally& tally = kernels[name];
      add(tally, event);
      if (event.detail > 0 && tally.geometries.size() < 4)
        add_once(tally.geometries, recording.name(event.detail));
    } else if (event.kind == Kind::region && event.detail == 0) {
      add(regions[name], event);
    } else if (event.kind == Kind::gpu_copy) {
      add(copies[name], event);
    } else if (event.kind == Kind::copy &&
               !(recording.has_gpu_records() && name.find("Cuda") != std::string::npos)) {
      add(copies["Kokkos " + name], event);
    } else if (event.kind == Kind::api || event.kind == Kind::mpi) {
      add((event.kind == Kind::api ? api : mpi)[name], event);
    }
  }
};

}  // namespace

std::int64_t origin_of(const std::vector<Recording>& recordings) {
  std::int64_t origin = recordings.front().first();
  for (const Recording& recording : recordings) origin = std::min(origin, recording.first());
  return origin;
}

TraceSummary summarise(const std::vector<Recording>& recordings,
                       const std::vector<Message>& messages) {
  TraceSummary summary;
  Totals totals;
  for (const Recording& recording : recordings) {
    const Header& header = recording.header();
    summary.events += header.events;
    summary.dropped += header.dropped;
    summary.world_size = std::max(summary.world_size, header.ranks);
    if (summary.ranks.empty() || summary.ranks.back().rank != header.rank) {
      summary.ranks.emplace_back().rank = header.rank;
    }
    Gathered gathered;
    recording.each([&](const Event& event) {
      gathered.take(event);
      totals.take(recording, event);
    });
    add_split(recording, gathered, recordings.size() == 1, summary.ranks.back());
    add_peaks(recording, gathered, summary.peak_bytes);
  }
  summary.kernels = longest_first(totals.kernels);
  summary.regions = longest_first(totals.regions);
  summary.copies = longest_first(totals.copies);
  summary.api_calls = longest_first(totals.api);
  summary.mpi_calls = longest_first(totals.mpi);

  std::map<std::pair<int, int>, Traffic> matrix;
  for (const Message& message : messages) {
    Traffic& cell =
        matrix.try_emplace({message.from, message.to}, Traffic{message.from, message.to})
            .first->second;
    ++cell.messages;
    cell.bytes += message.bytes;
    if (message.received) cell.seconds += seconds(message.received->time - message.sent.time);
    summary.unmatched += message.received ? 0 : 1;
  }
  for (const auto& [pair, cell] : matrix) summary.matrix.push_back(cell);
  return summary;
}

}  // namespace ridgeline::trace
