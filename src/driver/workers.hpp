// Finds the workers and asks what they offer.
#pragma once

#include <string>
#include <vector>

#include "ridgeline/core/protocol.hpp"
#include "ridgeline/driver/process.hpp"

namespace ridgeline {

struct WorkerOptions {
  /// Workers built elsewhere, or directories of them. Their kernels come before ours.
  std::vector<std::string> extra;
  int device = 0;
  std::string launcher{};  ///< What starts ranks, in place of mpiexec.
};

struct Worker {
  std::string path;
  Plan plan;  ///< One that cannot start has only its back ends, each with the reason.
  std::string launcher{};
  bool uses_mpi = false;

  const Backend& backend(const std::string& name) const;
};

/// The path of this very program.
std::string own_command();
/// The path of one of our own programs, which lie at a fixed place relative to this one.
std::string own_program(const std::string& name);

/// Asks each worker that could serve `selection` for its plan. It stops at the first refusal, which
/// spares a bad size the time that a GPU takes to wake.
std::vector<Worker> consult_workers(const WorkerOptions& options, const Selection& selection);

/// Whether a selection of these has rows on several ranks.
bool needs_ranks(const std::vector<int>& ranks, const std::vector<std::string>& kernels);
/// Whether this ridgeline was built with MPI.
bool has_mpi_workers();

/// Each back end once: as the first worker that can run it describes it, or else with its absence.
std::vector<Backend> merged_backends(const std::vector<Worker>& workers);

/// What a worker needs in its environment to run rows. What the user has set is left alone.
Environment run_environment(const Backend& backend, std::optional<int> threads);

}  // namespace ridgeline
