// Turns point-to-point calls into send and receive events, in world ranks.
#pragma once

#include <mpi.h>

#include <memory>
#include <vector>

#include "ridgeline/trace/record/events.hpp"

namespace ridgeline::trace {

struct Communicator {
  std::vector<int> world_ranks;  ///< Of those that its messages go to.
  std::uint32_t channel;         ///< The same on every member; a duplicate shares it.
};

/// A send or a receive that has yet to happen.
struct Transfer {
  std::shared_ptr<const Communicator> communicator;  ///< It may be freed meanwhile.
  Event event;
};

/// The group whose ranks the trace speaks of. It frees the one before.
void set_world(MPI_Group group);
bool has_world();

/// For a call that began at `start`, and that MPI has accepted.
Transfer sending(std::int64_t start, MPI_Count count, MPI_Datatype type, int destination, int tag,
                 MPI_Comm communicator);
Transfer receiving(std::int64_t start, int source, int tag, MPI_Comm communicator);

void record_send(Transfer transfer);
void record_receive(Transfer transfer, const MPI_Status& status);

/// Remembers a request: a receive that has been posted, or either kind if it is persistent.
void remember(MPI_Request request, const Transfer& transfer, bool persistent);
void start_request(std::int64_t start, MPI_Request request);
/// `request` is the handle as it was before the call that completed it.
void complete_request(MPI_Request request, const MPI_Status& status);
void forget(MPI_Request request);

}  // namespace ridgeline::trace
