#include "ridgeline/trace/record/mpi_ledger.hpp"

#include <map>
#include <mutex>
#include <numeric>

#include "ridgeline/trace/record/recorder.hpp"

namespace ridgeline::trace {
namespace {

using Shared = std::shared_ptr<const Communicator>;

struct Pending {
  Transfer transfer;
  bool persistent, active;
};

std::mutex ledger;
MPI_Group world = MPI_GROUP_NULL;
// Never destroyed: a program may finalise MPI from a destructor of its own. MPI may give a handle
// to another thread before its last user has closed it here, so one can be in twice.
auto& open_requests = *new std::multimap<MPI_Request, Pending>;

std::vector<int> world_ranks_of(MPI_Group group) {
  int size = 0;
  PMPI_Group_size(group, &size);
  std::vector<int> own(size);
  std::vector<int> ranks(size);
  std::iota(own.begin(), own.end(), 0);
  PMPI_Group_translate_ranks(group, size, own.data(), world, ranks.data());
  PMPI_Group_free(&group);
  return ranks;
}

std::uint32_t hash_of(const std::vector<int>& ranks) {
  return std::accumulate(ranks.begin(), ranks.end(), 1U, [](std::uint32_t sum, int rank) {
    return 1000003 * sum + static_cast<std::uint32_t>(rank);
  });
}

Communicator describe(MPI_Comm handle) {
  MPI_Group group = MPI_GROUP_NULL;
  PMPI_Comm_group(handle, &group);
  Communicator communicator{world_ranks_of(group), 0};
  communicator.channel = hash_of(communicator.world_ranks);
  int between_groups = 0;
  PMPI_Comm_test_inter(handle, &between_groups);
  if (between_groups != 0) {
    PMPI_Comm_remote_group(handle, &group);
    communicator.world_ranks = world_ranks_of(group);
    communicator.channel += hash_of(communicator.world_ranks);
  }
  return communicator;
}

/// Kept as an attribute of the communicator, so that it goes when that does.
Shared communicator_of(MPI_Comm handle) {
  if (handle == MPI_COMM_NULL || !has_world()) return std::make_shared<Communicator>();
  const std::lock_guard lock(ledger);
  static const int key = [] {
    const auto release = [](MPI_Comm /*owner*/, int /*key*/, void* value, void* /*state*/) {
      delete static_cast<Shared*>(value);
      return MPI_SUCCESS;
    };
    int made = 0;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &made, nullptr);
    return made;
  }();
  Shared* known = nullptr;
  int found = 0;
  PMPI_Comm_get_attr(handle, key, &known, &found);
  if (found == 0) {
    known = new Shared(std::make_shared<Communicator>(describe(handle)));
    PMPI_Comm_set_attr(handle, key, known);
  }
  return *known;
}

/// MPI_PROC_NULL, and ranks outside this world, make no message.
void record_message(Transfer transfer) {
  const std::vector<int>& ranks = transfer.communicator->world_ranks;
  Event& event = transfer.event;
  if (event.peer < 0 || event.peer >= static_cast<int>(ranks.size())) return;
  event.peer = ranks[event.peer];
  event.link = transfer.communicator->channel;
  if (event.peer >= 0) record(event);
}

auto first_entry(MPI_Request request) {
  const auto entry = open_requests.lower_bound(request);
  return entry != open_requests.end() && entry->first == request ? entry : open_requests.end();
}

}  // namespace

void set_world(MPI_Group group) {
  if (has_world()) PMPI_Group_free(&world);
  world = group;
}

bool has_world() {
  return world != MPI_GROUP_NULL;
}

Transfer sending(std::int64_t start, MPI_Count count, MPI_Datatype type, int destination, int tag,
                 MPI_Comm communicator) {
  MPI_Count bytes = 0;
#if MPI_VERSION >= 4
  if (count > 0) PMPI_Type_size_c(type, &bytes);
#else
  if (count > 0) PMPI_Type_size_x(type, &bytes);
#endif
  Event event{start, start, count * bytes, Kind::send};
  event.peer = destination;
  event.tag = tag;
  return {communicator_of(communicator), event};
}

Transfer receiving(std::int64_t start, int source, int tag, MPI_Comm communicator) {
  Event event{start, 0, 0, Kind::receive};
  event.peer = source;
  event.tag = tag;
  return {communicator_of(communicator), event};
}

void record_send(Transfer transfer) {
  record_message(std::move(transfer));
}

void record_receive(Transfer transfer, const MPI_Status& status) {
  int cancelled = 0;
  PMPI_Test_cancelled(&status, &cancelled);
  if (cancelled != 0) return;
  transfer.event.end = now();
  if (transfer.event.peer == MPI_ANY_SOURCE) transfer.event.peer = status.MPI_SOURCE;
  if (transfer.event.tag == MPI_ANY_TAG) transfer.event.tag = status.MPI_TAG;
  record_message(std::move(transfer));
}

void remember(MPI_Request request, const Transfer& transfer, bool persistent) {
  const std::lock_guard lock(ledger);
  open_requests.emplace(request, Pending{transfer, persistent, !persistent});
}

void start_request(std::int64_t start, MPI_Request request) {
  const std::lock_guard lock(ledger);
  const auto entry = first_entry(request);
  if (entry == open_requests.end()) return;
  Pending& pending = entry->second;
  pending.transfer.event.start = pending.transfer.event.end = start;
  if (pending.transfer.event.kind == Kind::send) return record_send(pending.transfer);
  pending.active = true;
}

void complete_request(MPI_Request request, const MPI_Status& status) {
  const std::lock_guard lock(ledger);
  const auto entry = first_entry(request);
  if (entry == open_requests.end() || !entry->second.active) return;
  record_receive(entry->second.transfer, status);
  entry->second.active = false;
  if (!entry->second.persistent) open_requests.erase(entry);
}

void forget(MPI_Request request) {
  const std::lock_guard lock(ledger);
  if (const auto entry = first_entry(request); entry != open_requests.end())
    open_requests.erase(entry);
}

}  // namespace ridgeline::trace
