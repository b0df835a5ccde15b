// Memory that all ranks of a machine can reach, and their GPUs too.
#pragma once

#include "ridgeline/workers/mpi/world.hpp"

namespace ridgeline {

class SharedMemory {
 public:
  /// Every rank of the machine must make one at the same time, and gives it `bytes` of its own.
  SharedMemory(const World& world, std::int64_t bytes);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  /// The part of a rank of this machine, by its rank in the whole job.
  void* part_of(int rank) const;
  /// Comes between writing and the message that tells of it, and between that and reading.
  void synchronise() const { MPI_Win_sync(window_); }

 private:
  const World& world_;
  MPI_Win window_ = MPI_WIN_NULL;
  std::shared_ptr<void> pin_;
};

}  // namespace ridgeline
