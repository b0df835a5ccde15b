// The ceilings of messages between two ranks, from host memory. In a step of ping-pong a message
// goes there and back; in a step of ping-ping both ranks send at once.
#include <climits>

#include "ridgeline/core/error.hpp"
#include "ridgeline/workers/mpi/world.hpp"
#include "ridgeline/workers/tasks/engine.hpp"

namespace ridgeline {
namespace {

class Exchange final : public Workload {
 public:
  explicit Exchange(const Problem& problem)
      : steps_(problem.steps()), out_(problem["bytes"]), in_(out_.size()) {
    for (std::size_t at = 0; at < out_.size(); ++at) out_[at] = byte_of(rank_, at);
  }

  void ping_pong() {
    for (std::int64_t step = 0; step < steps_; ++step) {
      if (rank_ == 1) receive();
      MPI_Send(out_.data(), length(), MPI_BYTE, 1 - rank_, 0, MPI_COMM_WORLD);
      if (rank_ == 0) receive();
    }
  }

  void ping_ping() {
    for (std::int64_t step = 0; step < steps_; ++step) {
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Isend(out_.data(), length(), MPI_BYTE, 1 - rank_, 0, MPI_COMM_WORLD, &request);
      receive();
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
  }

  void reset() override { std::fill(in_.begin(), in_.end(), 0); }

  /// Its error is the number of bytes that are not the other rank's.
  Check check() override {
    double wrong = 0;
    for (std::size_t at = 0; at < in_.size(); ++at)
      wrong += in_[at] == byte_of(1 - rank_, at) ? 0 : 1;
    return worst_of({wrong, 0});
  }

  std::any arguments() override { return {}; }

 private:
  static unsigned char byte_of(int rank, std::size_t at) {
    return 1 + (at + 100 * static_cast<std::size_t>(rank)) % 251;
  }
  int length() const { return static_cast<int>(out_.size()); }
  void receive() {
    MPI_Recv(in_.data(), length(), MPI_BYTE, 1 - rank_, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  int rank_ = World::current().rank;
  std::int64_t steps_;
  std::vector<unsigned char> out_, in_;
};

/// A step takes as long as `legs` messages, one after the other.
bool add(const char* name, const char* summary, int legs, void (Exchange::*run)()) {
  Kernel kernel;
  kernel.name = name;
  kernel.summary = summary;
  kernel.axes = {"bytes"};
  kernel.is_ceiling = true;
  kernel.ceiling = Ceiling::messages;
  kernel.ranks = 2;
  kernel.cost = [legs](const Problem& problem, int /*word_bytes*/) -> Cost {
    const Count bytes = problem["bytes"];
    if (bytes.value() > INT_MAX) throw UsageError("a message takes at most 2147483647 bytes");
    return {0, bytes * legs * problem.steps(), 4 * bytes};
  };
  kernel.default_sizes = [](const Target& /*target*/) {
    std::vector<Size> sizes;
    for (std::int64_t bytes = 1; bytes <= 16 << 20; bytes *= 4) sizes.push_back({bytes});
    return sizes;
  };
  kernel.default_steps = [](const Size& /*size*/, const Target& /*target*/) { return 10; };
  const auto prepare = [run](Workload& workload, const std::string& /*shape*/) {
    return Prepared{
        [run, &workload] { return (static_cast<Exchange&>(workload).*run)(), Mapping{}; }};
  };
  const std::vector<EngineFacts> backends = engine_facts();  // Serial first, if this Kokkos has it
  if (backends.empty() || backends.front().kind == BackendKind::gpu) return true;
  kernel.implementations = {
      {backends.front().backend,
       Precision::f32,
       [](const Problem& problem) { return std::make_unique<Exchange>(problem); },
       {{"mpi", Role::ceiling, prepare}},
       {}}};
  Registry::global().add(std::move(kernel));
  return true;
}

[[maybe_unused]] const bool pings_registered =
    add("ping-pong", "a message there and back, between two ranks; only by name", 2,
        &Exchange::ping_pong) &&
    add("ping-ping", "a message each way at once, between two ranks; only by name", 1,
        &Exchange::ping_ping);

}  // namespace
}  // namespace ridgeline
