#include "ridgeline/trace/record/mpi_call.hpp"

#include <array>

namespace ridgeline::trace {
namespace {

/// A thread's fruitless polls with nothing between them. A loop may take several kinds in turn, so
/// each kind has one event. These lie end to end, each as long as its calls and the gaps before
/// them.
class Streak {
 public:
  void add(const char* name, std::int64_t start, std::int64_t end) {
    if (!goes_on_at(start)) kinds_ = 0, end_ = start;
    std::size_t kind = 0;
    while (kind < kinds_ && names_[kind] != name) ++kind;
    if (kind < kinds_) {
      lengthen(kind, end - end_);
    } else if (Event* const event = record({end_, end, 0, Kind::mpi, name_of(name)})) {
      names_[kind] = name;
      events_[kinds_++] = event;
    } else {
      kinds_ = 0;
    }
    end_ = end;
    activity_ = thread_activity();
  }

 private:
  static constexpr std::size_t most_kinds = 12;
  static constexpr std::int32_t most_polls = 1'000'000'000;
  static constexpr std::int64_t longest_gap = 5000;  // beyond which the program did work of its own

  bool goes_on_at(std::int64_t start) const {
    return kinds_ > 0 && kinds_ < most_kinds && start - end_ < longest_gap &&
           activity_ == thread_activity();
  }

  void lengthen(std::size_t kind, std::int64_t length) {
    for (std::size_t later = kinds_ - 1; later > kind; --later) {
      events_[later]->end += length;
      events_[later]->start += length;
    }
    events_[kind]->end += length;
    if (++events_[kind]->tag == most_polls) kinds_ = 0;
  }

  std::array<const char*, most_kinds> names_{};
  std::array<Event*, most_kinds> events_{};
  std::size_t kinds_ = 0;
  std::int64_t end_ = 0;
  std::uint64_t activity_ = 0;
};

}  // namespace

void record_poll(const char* name, std::int64_t start, bool found) {
  thread_local Streak streak;
  const std::int64_t end = now();
  if (found) {
    record({start, end, 0, Kind::mpi, name_of(name)});
  } else {
    streak.add(name, start, end);
  }
}

}  // namespace ridgeline::trace
