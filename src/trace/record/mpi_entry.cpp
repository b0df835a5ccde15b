// The MPI functions of the preloaded library. The program's MPI need not be the one whose header
// this is built with, and its handles may be ints or pointers. So each argument is passed on as a
// whole word, which is what any integer or pointer takes in a call on 64-bit Linux.
#include <cstdint>

#include "ridgeline/trace/record/mpi_macros.hpp"
#include "ridgeline/trace/record/mpi_route.hpp"

namespace ridgeline::trace {
namespace {

using Word = std::uint64_t;
static_assert(sizeof(void*) == sizeof(Word), "the MPI tracer needs a 64-bit system");

template <class... Words>
int follow(const Route& route, Words... words) {
  if (route.function == nullptr) return MPI_ERR_OTHER;
  if (route.wrapper == nullptr)
    return reinterpret_cast<int (*)(Words...)>(route.function)(words...);
  return reinterpret_cast<int (*)(void*, Words...)>(route.wrapper)(route.function, words...);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WORD(f, n) Word a##n
#define ENTRY(symbol, count)                                     \
  int enter_##symbol(EACH_##count(WORD, _, COMMA)) asm(#symbol); \
  int enter_##symbol(EACH_##count(WORD, _, COMMA)) {             \
    static const Route route = route_of(#symbol);                \
    return follow(route EACH_##count(ARGUMENT, _, NO_COMMA));    \
  }
#define WRAP(name, count, tracer) ENTRY(MPI_##name, count) ENTRY(PMPI_##name, count)
// NOLINTEND(bugprone-macro-parentheses)

#include "ridgeline/trace/record/mpi_calls.inc"
#include "ridgeline/trace/record/mpi_messages.inc"

}  // namespace ridgeline::trace
