#include "ridgeline/workers/mpi/world.hpp"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "ridgeline/core/units.hpp"

namespace ridgeline {

World& World::current() {
  static World world;
  return world;
}

std::optional<int> World::local_rank_of(int of_rank) const {
  const auto found = std::find(neighbours.begin(), neighbours.end(), of_rank);
  if (found == neighbours.end()) return std::nullopt;
  return static_cast<int>(found - neighbours.begin());
}

bool World::reaches_device() const {
  if (!backend.is_gpu()) return true;
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  if (MPIX_Query_cuda_support() == 1) return true;
#endif
  const char* const cray = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return cray != nullptr && std::string(cray) == "1";
}

void World::require_room(std::int64_t bytes) const {
  const auto needed = static_cast<double>(bytes) * device_sharers;
  const auto free = static_cast<double>(backend.processor->free_bytes);
  if (needed <= free) return;
  throw std::runtime_error("the " + std::to_string(device_sharers) + " ranks on this " +
                           (backend.is_gpu() ? "GPU" : "machine") + " need " + bytes_text(needed) +
                           " of memory, but " + bytes_text(free) + " are free");
}

// Through PMPI, so that a trace's matrix holds only the halos.
bool messages_move_unattended(const World& world) {
  constexpr int length = 256 << 10;
  constexpr std::chrono::milliseconds absence{20};
  std::vector<char> bytes(length);
  int moved = 1;
  // The nearest rank, and one that is likely on another machine.
  for (const int peer : {world.rank ^ 1, world.size - 1 - world.rank}) {
    const bool paired = peer < world.size && peer != world.rank;
    MPI_Request request = MPI_REQUEST_NULL;
    if (paired) {  // libraries connect at the first message
      PMPI_Sendrecv_replace(bytes.data(), length, MPI_BYTE, peer, 0, peer, 0, MPI_COMM_WORLD,
                            MPI_STATUS_IGNORE);
    }
    if (paired && world.rank < peer) {
      PMPI_Isend(bytes.data(), length, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &request);
      std::this_thread::sleep_for(absence);
    } else if (paired) {
      PMPI_Irecv(bytes.data(), length, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &request);
      int done = 0;
      for (const auto end = std::chrono::steady_clock::now() + absence / 2;
           done == 0 && std::chrono::steady_clock::now() < end;) {
        PMPI_Test(&request, &done, MPI_STATUS_IGNORE);
      }
      moved &= done != 0 ? 1 : 0;
    }
    PMPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &moved, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  }
  return moved != 0;
}

std::string broadcast(std::string text) {
  auto length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, 0, MPI_COMM_WORLD);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, 0, MPI_COMM_WORLD);
  return text;
}

std::vector<std::string> gather(const std::string& own, MPI_Comm ranks) {
  int count = 0;
  MPI_Comm_size(ranks, &count);
  auto length = static_cast<int>(own.size());
  MPI_Allreduce(MPI_IN_PLACE, &length, 1, MPI_INT, MPI_MAX, ranks);
  const std::string padded = own + std::string(++length - own.size(), '\0');
  std::string all(static_cast<std::size_t>(count) * length, '\0');
  MPI_Allgather(padded.data(), length, MPI_CHAR, all.data(), length, MPI_CHAR, ranks);
  std::vector<std::string> texts;
  for (std::size_t at = 0; at < all.size(); at += length) texts.emplace_back(all.c_str() + at);
  return texts;
}

Check worst_of(const Check& own) {
  double error = std::isnan(own.error) ? HUGE_VAL : own.error;  // a maximum would lose a NaN
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return {error, own.tolerance};
}

}  // namespace ridgeline
