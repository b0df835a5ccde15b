#include "ridgeline/trace/analyse/messages.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace ridgeline::trace {
namespace {

using Clock = std::uint64_t;

std::vector<Message> match(const std::vector<Recording>& recordings) {
  struct Route {
    std::vector<std::size_t> sends;
    std::vector<std::pair<std::int64_t, Point>> receives;  // by the time of their posting
  };
  std::map<std::tuple<std::uint64_t, std::uint32_t, int, int, int>, Route> routes;
  std::vector<Message> messages;
  for (std::uint32_t index = 0; index < recordings.size(); ++index) {
    const Header& header = recordings[index].header();
    recordings[index].each([&](const Event& event) {
      if (event.kind == Kind::send) {
        routes[{header.job, event.link, header.rank, event.peer, event.tag}].sends.push_back(
            messages.size());
        messages.push_back(
            {{event.start, index, event.thread}, {}, event.bytes, header.rank, event.peer});
      } else if (event.kind == Kind::receive) {
        routes[{header.job, event.link, event.peer, header.rank, event.tag}].receives.push_back(
            {event.start, {event.end, index, event.thread}});
      }
    });
  }
  for (auto& [key, route] : routes) {
    std::stable_sort(route.receives.begin(), route.receives.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    for (std::size_t nth = 0; nth < std::min(route.sends.size(), route.receives.size()); ++nth) {
      messages[route.sends[nth]].received = route.receives[nth].second;
    }
  }
  return messages;
}

/// For each ordered pair of clocks, the least time from a cause on one to its effect on the other.
class Delays {
 public:
  void note(Clock from, Clock to, std::int64_t delay) {
    if (from == to) return;
    std::int64_t& least = least_.try_emplace({from, to}, delay).first->second;
    least = std::min(least, delay);
  }

  /// What to add to each clock, spreading out from `root`.
  std::map<Clock, std::int64_t> corrections(Clock root) const {
    std::map<Clock, std::int64_t> known{{root, 0}};
    // Traffic both ways fixes a clock. One way only bounds it, and is the last resort.
    for (bool both_ways = true;;) {
      const std::size_t before = known.size();
      for (const auto& [pair, there] : least_) {
        const auto [from, to] = pair;
        const auto back = least_.find({to, from});
        if (known.count(from) == known.count(to) || both_ways != (back != least_.end())) continue;
        const std::int64_t lead =
            both_ways ? (back->second - there) / 2 : std::max<std::int64_t>(0, -there);
        known.count(from) > 0 ? known.emplace(to, known.at(from) + lead)
                              : known.emplace(from, known.at(to) - lead);
      }
      if (known.size() == before && !both_ways) return known;
      both_ways = known.size() > before;
    }
  }

 private:
  std::map<std::pair<Clock, Clock>, std::int64_t> least_;
};

/// A barrier is as good as a message each way between rank 0 and every other.
void note_barriers(const std::vector<Recording>& recordings, Delays& delays) {
  std::map<std::uint64_t, std::vector<const Recording*>> jobs;
  for (const Recording& recording : recordings) {
    if (recording.header().ranks > 1) jobs[recording.header().job].push_back(&recording);
  }
  for (const auto& job : jobs) {
    const std::vector<const Recording*>& ranks = job.second;
    if (static_cast<int>(ranks.size()) > ranks.front()->header().ranks)
      continue;  // jobs that we cannot tell apart
    const Clock root = ranks.front()->header().clock;
    std::vector<std::pair<std::int64_t, std::int64_t>> spans;
    for (const Recording* rank : ranks) {
      std::size_t nth = 0;
      rank->each([&](const Event& event) {
        if (event.kind != Kind::mpi || event.link != 1 || event.end == rank->last()) return;
        if (rank == ranks.front()) spans.emplace_back(event.start, event.end);
        if (nth >= spans.size()) return;
        delays.note(root, rank->header().clock, event.end - spans[nth].first);
        delays.note(rank->header().clock, root, spans[nth].second - event.start);
        ++nth;
      });
    }
  }
}

}  // namespace

std::vector<Message> match_and_align(std::vector<Recording>& recordings) {
  std::vector<Message> messages = match(recordings);
  const auto clock_at = [&](const Point& point) {
    return recordings[point.recording].header().clock;
  };
  const Clock root = recordings.front().header().clock;
  if (std::all_of(recordings.begin(), recordings.end(),
                  [&](const Recording& recording) { return recording.header().clock == root; })) {
    return messages;
  }

  Delays delays;
  note_barriers(recordings, delays);
  for (const Message& message : messages) {
    if (!message.received) continue;
    delays.note(clock_at(message.sent), clock_at(*message.received),
                message.received->time - message.sent.time);
  }
  std::map<Clock, std::int64_t> corrections = delays.corrections(root);
  for (Recording& recording : recordings) recording.shift += corrections[recording.header().clock];
  for (Message& message : messages) {
    message.sent.time += corrections[clock_at(message.sent)];
    if (message.received) message.received->time += corrections[clock_at(*message.received)];
  }
  return messages;
}

}  // namespace ridgeline::trace
