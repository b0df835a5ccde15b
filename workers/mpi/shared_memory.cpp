#include "ridgeline/workers/mpi/shared_memory.hpp"

#include <exception>
#include <stdexcept>

#include "ridgeline/core/units.hpp"

namespace ridgeline {

SharedMemory::SharedMemory(const World& world, std::int64_t bytes) : world_(world) {
  constexpr std::int64_t line = 128;
  bytes = (bytes / line + 1) * line;
  std::int64_t total = 0;
  MPI_Allreduce(&bytes, &total, 1, MPI_INT64_T, MPI_SUM, world.machine);
  void* own = nullptr;
  MPI_Comm_set_errhandler(world.machine, MPI_ERRORS_RETURN);
  const int status =
      MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, world.machine, &own, &window_);
  MPI_Comm_set_errhandler(world.machine, MPI_ERRORS_ARE_FATAL);
  if (status != MPI_SUCCESS) {
    throw std::runtime_error("MPI cannot share " + bytes_text(static_cast<double>(total)) +
                             " for the halos; enlarge /dev/shm, or set RIDGELINE_SHARED_HALOS=0");
  }
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window_);
  // The parts follow each other.
  if (Mover* const mover = world.device->mover())
    pin_ = mover->pin(part_of(world.neighbours.front()), total);
}

// A rank that has failed must not wait for the others; it is about to end them.
SharedMemory::~SharedMemory() {
  if (std::uncaught_exceptions() > 0) return;
  pin_.reset();
  MPI_Win_unlock_all(window_);
  MPI_Win_free(&window_);
}

void* SharedMemory::part_of(int rank) const {
  MPI_Aint bytes = 0;
  int unit = 0;
  void* start = nullptr;
  MPI_Win_shared_query(window_, world_.local_rank_of(rank).value(), &bytes, &unit, &start);
  return start;
}

}  // namespace ridgeline
