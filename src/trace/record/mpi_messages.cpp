// The point-to-point calls, and those that complete them.
#include <algorithm>

#include "ridgeline/trace/record/mpi_call.hpp"
#include "ridgeline/trace/record/mpi_ledger.hpp"

namespace ridgeline::trace {
namespace {

/// Runs `receive` with a status, whether or not the program wants one.
template <class Receive>
int blocking(MPI_Comm communicator, MPI_Status* wanted, const Receive& receive) {
  MPI_Status own{};
  MPI_Status* const status = wanted == MPI_STATUS_IGNORE ? &own : wanted;
  const Transfer transfer = receiving(communicator);
  const int result = receive(status);
  if (result == MPI_SUCCESS) record_receive(transfer, *status);
  return result;
}

int kept(int result, const MPI_Request* request, const Transfer& transfer, bool persistent) {
  if (result == MPI_SUCCESS) remember(*request, transfer, persistent);
  return result;
}

/// Requests as they were before a call that may complete and clear them, and their statuses.
class Completion {
 public:
  Completion(int count, const MPI_Request* requests, MPI_Status* wanted, bool ignored)
      : requests_(requests, requests + std::max(count, 0)),
        own_(ignored ? requests_.size() + 1 : 0),
        statuses_(ignored ? own_.data() : wanted) {}

  MPI_Status* statuses() const { return statuses_; }

  /// The first `count` statuses are those of the requests at `positions`, or with none, in order.
  int close(int result, int count, const int* positions = nullptr) const {
    for (int index = 0; result == MPI_SUCCESS && index < count; ++index) {
      const int position = positions != nullptr ? positions[index] : index;
      if (position != MPI_UNDEFINED) complete_request(requests_[position], statuses_[index]);
    }
    return result;
  }

 private:
  std::vector<MPI_Request> requests_;
  std::vector<MPI_Status> own_;
  MPI_Status* statuses_;
};

}  // namespace

#define SEND(name)                                                                       \
  int MPI_##name(const void* data, int count, MPI_Datatype type, int to, int tag,        \
                 MPI_Comm ranks) {                                                       \
    const Call call("MPI_" #name);                                                       \
    record_send(sending(count, type, to, tag, ranks));                                   \
    return PMPI_##name(data, count, type, to, tag, ranks);                               \
  }                                                                                      \
  int MPI_##name##_init(const void* data, int count, MPI_Datatype type, int to, int tag, \
                        MPI_Comm ranks, MPI_Request* request) {                          \
    return kept(PMPI_##name##_init(data, count, type, to, tag, ranks, request), request, \
                sending(count, type, to, tag, ranks), true);                             \
  }
#define START_SEND(name)                                                                          \
  int MPI_##name(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks, \
                 MPI_Request* request) {                                                          \
    const Call call("MPI_" #name);                                                                \
    record_send(sending(count, type, to, tag, ranks));                                            \
    return PMPI_##name(data, count, type, to, tag, ranks, request);                               \
  }

extern "C" {

SEND(Send)
SEND(Bsend)
SEND(Ssend)
SEND(Rsend)
START_SEND(Isend)
START_SEND(Ibsend)
START_SEND(Issend)
START_SEND(Irsend)

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm ranks,
             MPI_Status* wanted) {
  const Call call("MPI_Recv");
  return blocking(ranks, wanted, [&](MPI_Status* status) {
    return PMPI_Recv(data, count, type, from, tag, ranks, status);
  });
}

int MPI_Sendrecv(const void* out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void* in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm ranks,
                 MPI_Status* wanted) {
  const Call call("MPI_Sendrecv");
  record_send(sending(out_count, out_type, to, out_tag, ranks));
  return blocking(ranks, wanted, [&](MPI_Status* status) {
    return PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type, from, in_tag,
                         ranks, status);
  });
}

int MPI_Sendrecv_replace(void* data, int count, MPI_Datatype type, int to, int out_tag, int from,
                         int in_tag, MPI_Comm ranks, MPI_Status* wanted) {
  const Call call("MPI_Sendrecv_replace");
  record_send(sending(count, type, to, out_tag, ranks));
  return blocking(ranks, wanted, [&](MPI_Status* status) {
    return PMPI_Sendrecv_replace(data, count, type, to, out_tag, from, in_tag, ranks, status);
  });
}

// A matched probe is where its message is taken, so it stands for the receive.
int MPI_Mprobe(int from, int tag, MPI_Comm ranks, MPI_Message* message, MPI_Status* wanted) {
  const Call call("MPI_Mprobe");
  return blocking(ranks, wanted, [&](MPI_Status* status) {
    return PMPI_Mprobe(from, tag, ranks, message, status);
  });
}

int MPI_Improbe(int from, int tag, MPI_Comm ranks, int* found, MPI_Message* message,
                MPI_Status* wanted) {
  const Call call("MPI_Improbe");
  MPI_Status own{};
  MPI_Status* const status = wanted == MPI_STATUS_IGNORE ? &own : wanted;
  const int result = PMPI_Improbe(from, tag, ranks, found, message, status);
  if (result == MPI_SUCCESS && *found != 0) record_receive(receiving(ranks), *status);
  return result;
}

int MPI_Mrecv(void* data, int count, MPI_Datatype type, MPI_Message* message, MPI_Status* status) {
  const Call call("MPI_Mrecv");
  return PMPI_Mrecv(data, count, type, message, status);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  const Call call("MPI_Irecv");
  return kept(PMPI_Irecv(data, count, type, from, tag, ranks, request), request, receiving(ranks),
              false);
}

int MPI_Recv_init(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm ranks,
                  MPI_Request* request) {
  return kept(PMPI_Recv_init(data, count, type, from, tag, ranks, request), request,
              receiving(ranks), true);
}

int MPI_Start(MPI_Request* request) {
  const Call call("MPI_Start");
  start_request(*request);
  return PMPI_Start(request);
}

int MPI_Startall(int count, MPI_Request* requests) {
  const Call call("MPI_Startall");
  for (int index = 0; index < count; ++index) start_request(requests[index]);
  return PMPI_Startall(count, requests);
}

int MPI_Request_free(MPI_Request* request) {
  forget(*request);
  return PMPI_Request_free(request);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  const Call call("MPI_Wait");
  const Completion completion(1, request, status, status == MPI_STATUS_IGNORE);
  return completion.close(PMPI_Wait(request, completion.statuses()), 1);
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  const Call call("MPI_Waitall");
  const Completion completion(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
  return completion.close(PMPI_Waitall(count, requests, completion.statuses()), count);
}

int MPI_Waitany(int count, MPI_Request* requests, int* position, MPI_Status* status) {
  const Call call("MPI_Waitany");
  const Completion completion(count, requests, status, status == MPI_STATUS_IGNORE);
  return completion.close(PMPI_Waitany(count, requests, position, completion.statuses()), 1,
                          position);
}

int MPI_Waitsome(int count, MPI_Request* requests, int* done, int* positions,
                 MPI_Status* statuses) {
  const Call call("MPI_Waitsome");
  const Completion completion(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
  const int result = PMPI_Waitsome(count, requests, done, positions, completion.statuses());
  return completion.close(result, *done, positions);
}

int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
  const Call call("MPI_Test");
  const Completion completion(1, request, status, status == MPI_STATUS_IGNORE);
  const int result = PMPI_Test(request, done, completion.statuses());
  return completion.close(result, *done != 0 ? 1 : 0);
}

int MPI_Testall(int count, MPI_Request* requests, int* done, MPI_Status* statuses) {
  const Call call("MPI_Testall");
  const Completion completion(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
  const int result = PMPI_Testall(count, requests, done, completion.statuses());
  return completion.close(result, *done != 0 ? count : 0);
}

int MPI_Testany(int count, MPI_Request* requests, int* position, int* done, MPI_Status* status) {
  const Call call("MPI_Testany");
  const Completion completion(count, requests, status, status == MPI_STATUS_IGNORE);
  return completion.close(PMPI_Testany(count, requests, position, done, completion.statuses()), 1,
                          position);
}

int MPI_Testsome(int count, MPI_Request* requests, int* done, int* positions,
                 MPI_Status* statuses) {
  const Call call("MPI_Testsome");
  const Completion completion(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
  const int result = PMPI_Testsome(count, requests, done, positions, completion.statuses());
  return completion.close(result, *done, positions);
}

}  // extern "C"

}  // namespace ridgeline::trace
