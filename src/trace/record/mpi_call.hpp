// What the MPI interposer's wrappers share. Each records its call, and passes it to the library.
//
// Fortran's bindings call the C functions, in some libraries by their PMPI names. So in a program
// that has those bindings, both names are wrapped, and only the outermost call is recorded.
#pragma once

#include <mpi.h>

#include <tuple>

#include "ridgeline/trace/record/mpi_macros.hpp"
#include "ridgeline/trace/record/recorder.hpp"

namespace ridgeline::trace {

inline thread_local bool is_in_mpi = false;

bool has_fortran_bindings();
/// The library's own function of that name.
void* library_function(const char* name);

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
#define PARAMETER(f, n) decltype(ridgeline::trace::parameter<n>(f)) a##n

/// Defines MPI_name, of `count` parameters, as `tracer(text, function, arguments...)`.
#define WRAP(name, count, tracer)                                                               \
  static auto* own_##name() {                                                                   \
    static auto* const call =                                                                   \
        reinterpret_cast<decltype(&PMPI_##name)>(library_function("PMPI_" #name));              \
    return call;                                                                                \
  }                                                                                             \
  extern "C" int MPI_##name(EACH_##count(PARAMETER, PMPI_##name, COMMA)) {                      \
    return traced(tracer, "MPI_" #name, own_##name() EACH_##count(ARGUMENT, _, NO_COMMA));      \
  }                                                                                             \
  extern "C" int PMPI_##name(EACH_##count(PARAMETER, MPI_##name, COMMA)) {                      \
    const auto pass_on = [](const char* /*text*/, auto* call, auto... all) {                    \
      return call(all...);                                                                      \
    };                                                                                          \
    return has_fortran_bindings()                                                               \
               ? traced(tracer, "MPI_" #name, own_##name() EACH_##count(ARGUMENT, _, NO_COMMA)) \
               : pass_on("", own_##name() EACH_##count(ARGUMENT, _, NO_COMMA));                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
