// The point-to-point calls, and those that complete them. A message is recorded once MPI has
// accepted it.
#include <algorithm>

#include "ridgeline/trace/record/mpi_call.hpp"
#include "ridgeline/trace/record/mpi_ledger.hpp"

namespace ridgeline::trace {
namespace {

/// Times `call`, and if it succeeds calls `then` with the time at which it began.
template <class Function, class Then>
int accepted(const char* name, const Function& call, const Then& then) {
  const Call span(name);
  const std::int64_t start = now();
  const int result = call();
  if (result == MPI_SUCCESS) then(start);
  return result;
}

/// A status, whether or not the program wants one.
struct Status {
  MPI_Status* wanted;
  MPI_Status own{};

  MPI_Status* get() { return wanted == MPI_STATUS_IGNORE ? &own : wanted; }
};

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

// `rest` is a request, or nothing.
const auto send = [](const char* name, auto* call, const void* data, auto count, MPI_Datatype type,
                     int to, int tag, MPI_Comm ranks, auto... rest) {
  return accepted(
      name, [&] { return call(data, count, type, to, tag, ranks, rest...); },
      [&](std::int64_t start) { record_send(sending(start, count, type, to, tag, ranks)); });
};

const auto set_up_send = [](const char* name, auto* call, const void* data, auto count,
                            MPI_Datatype type, int to, int tag, MPI_Comm ranks,
                            MPI_Request* request) {
  return accepted(
      name, [&] { return call(data, count, type, to, tag, ranks, request); },
      [&](std::int64_t start) {
        remember(*request, sending(start, count, type, to, tag, ranks), true);
      });
};

/// `call(last)` ends in a status if it blocks, and in a request if not. `sent` records its send.
template <class Function, class Last, class Sent>
int take(const char* name, const Function& call, int from, int tag, MPI_Comm ranks, Last* last,
         const Sent& sent, bool persistent = false) {
  if constexpr (std::is_same_v<Last, MPI_Status>) {
    Status status{last};
    return accepted(
        name, [&] { return call(status.get()); },
        [&](std::int64_t start) {
          sent(start);
          record_receive(receiving(start, from, tag, ranks), *status.get());
        });
  } else {
    return accepted(
        name, [&] { return call(last); },
        [&](std::int64_t start) {
          sent(start);
          remember(*last, receiving(start, from, tag, ranks), persistent);
        });
  }
}

void nothing_sent(std::int64_t /*start*/) {}

template <bool Persistent>
const auto receive = [](const char* name, auto* call, void* data, auto count, MPI_Datatype type,
                        int from, int tag, MPI_Comm ranks, auto* last) {
  return take(
      name, [&](auto* own) { return call(data, count, type, from, tag, ranks, own); }, from, tag,
      ranks, last, nothing_sent, Persistent);
};

const auto exchange = [](const char* name, auto* call, const void* out, auto out_count,
                         MPI_Datatype out_type, int to, int out_tag, void* in, auto in_count,
                         MPI_Datatype in_type, int from, int in_tag, MPI_Comm ranks, auto* last) {
  return take(
      name,
      [&](auto* own) {
        return call(out, out_count, out_type, to, out_tag, in, in_count, in_type, from, in_tag,
                    ranks, own);
      },
      from, in_tag, ranks, last,
      [&](std::int64_t start) {
        record_send(sending(start, out_count, out_type, to, out_tag, ranks));
      });
};

const auto replace = [](const char* name, auto* call, void* data, auto count, MPI_Datatype type,
                        int to, int out_tag, int from, int in_tag, MPI_Comm ranks, auto* last) {
  return take(
      name,
      [&](auto* own) { return call(data, count, type, to, out_tag, from, in_tag, ranks, own); },
      from, in_tag, ranks, last,
      [&](std::int64_t start) { record_send(sending(start, count, type, to, out_tag, ranks)); });
};

// A matched probe is where its message is taken, so it stands for the receive.
const auto match = [](const char* name, auto* call, int from, int tag, MPI_Comm ranks,
                      MPI_Message* message, MPI_Status* status) {
  return take(
      name, [&](MPI_Status* own) { return call(from, tag, ranks, message, own); }, from, tag, ranks,
      status, nothing_sent);
};

const auto start_one = [](const char* name, auto* call, MPI_Request* request) {
  return accepted(
      name, [&] { return call(request); },
      [&](std::int64_t start) { start_request(start, *request); });
};

const auto start_all = [](const char* name, auto* call, int count, MPI_Request* requests) {
  return accepted(
      name, [&] { return call(count, requests); },
      [&](std::int64_t start) {
        for (int index = 0; index < count; ++index) start_request(start, requests[index]);
      });
};

const auto release = [](const char* /*name*/, auto* call, MPI_Request* request) {
  forget(*request);
  return call(request);
};

const auto wait_one = [](const char* name, auto* call, MPI_Request* request, MPI_Status* status) {
  const Call span(name);
  const Completion completion(1, request, status, status == MPI_STATUS_IGNORE);
  return completion.close(call(request, completion.statuses()), 1);
};

const auto wait_all = [](const char* name, auto* call, int count, MPI_Request* requests,
                         MPI_Status* statuses) {
  const Call span(name);
  const Completion completion(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
  return completion.close(call(count, requests, completion.statuses()), count);
};

const auto wait_any = [](const char* name, auto* call, int count, MPI_Request* requests,
                         int* position, MPI_Status* status) {
  const Call span(name);
  const Completion completion(count, requests, status, status == MPI_STATUS_IGNORE);
  return completion.close(call(count, requests, position, completion.statuses()), 1, position);
};

const auto wait_some = [](const char* name, auto* call, int count, MPI_Request* requests, int* done,
                          int* positions, MPI_Status* statuses) {
  const Call span(name);
  const Completion completion(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
  const int result = call(count, requests, done, positions, completion.statuses());
  return completion.close(result, *done, positions);
};

/// `call` sets `found`.
template <class Function>
int polled(const char* name, const int* found, const Function& call) {
  const std::int64_t start = now();
  const int result = call();
  record_poll(name, start, result != MPI_SUCCESS || *found > 0);
  return result;
}

const auto test_one = [](const char* name, auto* call, MPI_Request* request, int* done,
                         MPI_Status* status) {
  return polled(name, done, [&] {
    const Completion completion(1, request, status, status == MPI_STATUS_IGNORE);
    const int result = call(request, done, completion.statuses());
    return completion.close(result, *done != 0 ? 1 : 0);
  });
};

const auto test_all = [](const char* name, auto* call, int count, MPI_Request* requests, int* done,
                         MPI_Status* statuses) {
  return polled(name, done, [&] {
    const Completion completion(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
    const int result = call(count, requests, done, completion.statuses());
    return completion.close(result, *done != 0 ? count : 0);
  });
};

const auto test_any = [](const char* name, auto* call, int count, MPI_Request* requests,
                         int* position, int* done, MPI_Status* status) {
  return polled(name, done, [&] {
    const Completion completion(count, requests, status, status == MPI_STATUS_IGNORE);
    return completion.close(call(count, requests, position, done, completion.statuses()), 1,
                            position);
  });
};

const auto test_some = [](const char* name, auto* call, int count, MPI_Request* requests, int* done,
                          int* positions, MPI_Status* statuses) {
  return polled(name, done, [&] {
    const Completion completion(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
    const int result = call(count, requests, done, positions, completion.statuses());
    return completion.close(result, *done, positions);
  });
};

const auto test_window = [](const char* name, auto* call, MPI_Win window, int* done) {
  return polled(name, done, [&] { return call(window, done); });
};

const auto peek = [](const char* name, auto* call, MPI_Request request, int* done,
                     MPI_Status* status) {
  return polled(name, done, [&] { return call(request, done, status); });
};

const auto probe = [](const char* name, auto* call, int from, int tag, MPI_Comm ranks, int* found,
                      MPI_Status* status) {
  return polled(name, found, [&] { return call(from, tag, ranks, found, status); });
};

const auto try_to_match = [](const char* name, auto* call, int from, int tag, MPI_Comm ranks,
                             int* found, MPI_Message* message, MPI_Status* wanted) {
  return polled(name, found, [&] {
    Status status{wanted};
    const int result = call(from, tag, ranks, found, message, status.get());
    if (result == MPI_SUCCESS && *found != 0)
      record_receive(receiving(now(), from, tag, ranks), *status.get());
    return result;
  });
};

}  // namespace

#include "ridgeline/trace/record/mpi_messages.inc"

}  // namespace ridgeline::trace
