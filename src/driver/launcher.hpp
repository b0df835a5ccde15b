// Starts the worker for a request: by itself, or as the ranks of an MPI job.
#pragma once

#include "ridgeline/driver/workers.hpp"

namespace ridgeline {

/// Where a site's own mpiexec or srun has put this very process.
struct Launched {
  int rank = 0, ranks = 1;
};

Launched launched_as();

/// The same, also where the launcher gives its tasks no way to join an MPI job.
Launched started_as();

/// Whether all of a worker's ranks will be on this machine: no launcher or scheduler places them.
bool ranks_are_local(const Worker& worker);

struct Invocation {
  std::vector<std::string> command;
  Environment environment;
  bool is_launcher = false;
};

/// If this process is itself a rank other than 0 of the request's job, it becomes the worker, and
/// this does not return. Throws UsageError if it is in a job of another size.
Invocation invocation_of(const Worker& worker, const Request& request);

}  // namespace ridgeline
