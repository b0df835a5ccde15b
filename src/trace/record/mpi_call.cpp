#include "ridgeline/trace/record/mpi_call.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>

namespace ridgeline::trace {

bool has_fortran_bindings() {
  static const bool has = dlsym(RTLD_DEFAULT, "mpi_init_") != nullptr;
  return has;
}

void* library_function(const char* name) {
  return dlsym(RTLD_NEXT, name);
}

void record_poll(const char* name, std::int64_t start, bool found) {
  constexpr std::int64_t longest_gap = 5000;  // beyond which the program did work of its own
  struct Streak {
    const char* name;
    Event* event;
  };
  // One for each kind of poll, since a loop may take several in turn.
  thread_local std::array<Streak, 12> streaks{};
  Streak& streak = *std::find_if(streaks.begin(), streaks.end() - 1, [&](const Streak& one) {
    return one.name == name || one.name == nullptr;
  });
  const std::int64_t end = now();
  if (!found && streak.name == name && streak.event != nullptr &&
      start - streak.event->end < longest_gap && streak.event->tag < 1'000'000'000) {
    streak.event->end = end;
    ++streak.event->tag;
    return;
  }
  Event* const event = record({start, end, 0, Kind::mpi, name_of(name)});
  streak = {name, found ? nullptr : event};
}

}  // namespace ridgeline::trace
