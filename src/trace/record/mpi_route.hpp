// Where a program's MPI calls go. The preloaded library links no MPI, which would take the place of
// the program's own. It loads the wrappers, which do, once it has seen that the two are the same.
#pragma once

namespace ridgeline::trace {

struct Route {
  void* function;  ///< In the program's MPI; null if that lacks it.
  void* wrapper;   ///< Takes `function` and its arguments; null if the call is not traced.
};

/// For a name such as MPI_Send or PMPI_Send.
Route route_of(const char* symbol);

}  // namespace ridgeline::trace
