// This process as one of the ranks of an MPI job.
#pragma once

#include <mpi.h>

#include <string>
#include <vector>

#include "ridgeline/backends/common/device.hpp"
#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/core/decomposition.hpp"

namespace ridgeline {

struct World {
  /// The one that `main` fills in.
  static World& current();

  int rank = 0, size = 1;
  MPI_Comm machine = MPI_COMM_NULL;  ///< The ranks that share memory with this one.
  std::vector<int> neighbours;       ///< Those same ranks, in order, by their number in the job.
  std::vector<std::int64_t> grid;    ///< As the user gave it.
  Backend backend;
  Device* device = nullptr;  ///< Its fence waits for this rank alone.
  int device_sharers = 1;    ///< The ranks that use this rank's processor.

  std::optional<std::string> crowding;  ///< The warning, if the ranks' threads have to share cores.

  /// Whether halos can travel while a kernel runs: it runs on a GPU, or MPI moves messages
  /// unattended.
  bool overlaps = true;

  /// Whether halos go to this machine's ranks in shared memory, which spares MPI's copies.
  bool shares_halos = false;

  std::optional<int> local_rank_of(int of_rank) const;
  /// The runs of planes that a rank computes one after the other.
  std::vector<Box> slabs(const Decomposition& blocks, int of_rank, int depth) const {
    return overlaps ? blocks.slabs(of_rank, depth) : std::vector{blocks.block(of_rank)};
  }
  /// Whether MPI can send from and to the back end's memory.
  bool reaches_device() const;
  /// Throws unless every rank of this machine can have `bytes` at once.
  void require_room(std::int64_t bytes) const;
};

/// Whether a large message arrives while its sender stays out of MPI, as with RDMA or a single-copy
/// mechanism. Where it does not, a rank that computed with sends under way would stall its
/// neighbours for as long. All ranks must ask together.
bool messages_move_unattended(const World& world);

/// Rank 0's text, on every rank.
std::string broadcast(std::string text);
/// Every rank's text, in order, on every rank of `ranks`.
std::vector<std::string> gather(const std::string& own, MPI_Comm ranks = MPI_COMM_WORLD);
/// The worst of every rank's check.
Check worst_of(const Check& own);

}  // namespace ridgeline
