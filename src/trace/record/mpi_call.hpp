// What the MPI wrappers share. Each records its call, and passes it to the library. Calls that MPI
// makes within one are not recorded.
#pragma once

#include <mpi.h>

#include <tuple>

#include "ridgeline/trace/record/mpi_macros.hpp"
#include "ridgeline/trace/record/recorder.hpp"

namespace ridgeline::trace {

inline thread_local bool is_in_mpi = false;

/// An MPI call, from its construction to the end of its scope.
class Call {
 public:
  explicit Call(const char* name) : event_(begin(Kind::mpi, name)) {}
  ~Call() { finish(event_); }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// Marks a call that no rank leaves before all have entered it, which bounds their clocks.
  void joins_all_ranks() const {
    if (event_ != nullptr) event_->link = 1;
  }

 private:
  Event* event_;
};

/// Records a call that only looked, and has returned. Fruitless ones in quick succession become
/// one event of each name.
void record_poll(const char* name, std::int64_t start, bool found);

/// The type of one of a function's parameters, so that a wrapper need not spell them out.
template <int Position, class... Parameters>
std::tuple_element_t<Position, std::tuple<Parameters...>> parameter(int (*function)(Parameters...));

template <class Tracer, class Function, class... Arguments>
int traced(const Tracer& tracer, const char* name, Function* call, Arguments... arguments) {
  if (is_in_mpi) return call(arguments...);
  struct Inside {
    Inside() { is_in_mpi = true; }
    ~Inside() { is_in_mpi = false; }
  } const inside;
  return tracer(name, call, arguments...);
}

}  // namespace ridgeline::trace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PARAMETER(f, n) , decltype(ridgeline::trace::parameter<n>(f)) a##n

/// Defines the wrapper of MPI_name, of `count` parameters, as `tracer(text, call, arguments...)`.
#define WRAP(name, count, tracer)                                                   \
  extern "C" int ridgeline_MPI_##name(                                              \
      decltype(&PMPI_##name) call EACH_##count(PARAMETER, PMPI_##name, NO_COMMA)) { \
    return traced(tracer, "MPI_" #name, call EACH_##count(ARGUMENT, _, NO_COMMA));  \
  }
// NOLINTEND(bugprone-macro-parentheses)
