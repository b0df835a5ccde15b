// A worker that is one rank of an MPI job. All ranks go through the harness in step: they read rank
// 0's clock, so they make the same decisions, and a fence waits for them all.
#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "ridgeline/backends/host/facts.hpp"
#include "ridgeline/workers/mpi/diffusion.hpp"
#include "ridgeline/workers/mpi/world.hpp"

namespace ridgeline {
namespace {

class AllRanks final : public Device {
 public:
  explicit AllRanks(std::unique_ptr<Device> own) : own_(std::move(own)) {}

  void fence() override {
    own_->fence();
    MPI_Barrier(MPI_COMM_WORLD);
  }
  void evict_caches() override { own_->evict_caches(); }
  bool run_pace_loop() override { return own_->run_pace_loop(); }
  void launch_nothing() override { own_->launch_nothing(); }
  void begin_range(const std::string& name) override { own_->begin_range(name); }
  void end_range() override { own_->end_range(); }

  std::optional<std::string> affinity() const override {
    std::string text;
    for (const std::string& part : gather(own_->affinity().value_or(""))) {
      text += (text.empty() || part.empty() ? "" : " | ") + part;
    }
    return text.empty() ? std::nullopt : std::optional(text);
  }

  CacheFigures count(const std::function<void()>& /*prepare*/, const std::function<void()>& /*run*/,
                     double /*seconds*/) override {
    return unavailable_figures("rows on several ranks are not counted");
  }

 private:
  std::unique_ptr<Device> own_;
};

/// The others may be waiting for this rank, so it ends them all.
void abort_job() {
  MPI_Abort(MPI_COMM_WORLD, static_cast<int>(ExitStatus::failed));
}

/// Ranks that the launcher left on the same CPUs share them out, a part for each thread.
void take_cores(int threads, int local_rank, World& world) {
  omp_set_num_threads(threads);
  const std::string own = allowed_cpus();
  const std::vector<std::string> all = gather(own, world.machine);
  const auto sharers = static_cast<int>(std::count(all.begin(), all.end(), own));
  const auto place = static_cast<int>(std::count(all.begin(), all.begin() + local_rank, own));
  world.crowding = crowding(describe_cpu(), sharers * threads);
  if (omp_get_proc_bind() != omp_proc_bind_false) return;  // the user's binding
  const std::vector<std::string> parts = share_cpus(sharers * threads);
#pragma omp parallel
  bind_thread(parts.at(place * threads + omp_get_thread_num()));
}

std::optional<bool> setting_of_first_rank(const char* variable) {
  const char* const own = std::getenv(variable);
  const std::string text = broadcast(own != nullptr ? own : "");
  return text.empty() ? std::nullopt : std::optional(text != "0");
}

ExitStatus serve_as_rank(Request request) {
  World& world = World::current();
  MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world.size);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &world.machine);
  for (const std::string& rank : gather(std::to_string(world.rank), world.machine))
    world.neighbours.push_back(std::stoi(rank));
  const int local_rank = world.local_rank_of(world.rank).value();

  request = decode_request(broadcast(encode(request)));
  if (request.ranks != world.size) {
    throw std::runtime_error(
        "it is in a job of " + std::to_string(world.size) + " ranks, not " +
        std::to_string(request.ranks) +
        "; the launcher may belong to another MPI than the one that Ridgeline was built with");
  }
  world.grid = request.settings.grid;
  const int devices = device_count();
  request.device = (request.device + local_rank) % devices;
  const std::vector<std::string> used = gather(device_identity(request.device), world.machine);
  world.device_sharers =
      static_cast<int>(std::count(used.begin(), used.end(), used.at(local_rank)));
  if (request.threads) take_cores(*request.threads, local_rank, world);

  Surroundings surroundings;
  surroundings.solve = run_task_on_ranks;
  surroundings.send = [&](const Reply& reply) {
    const bool failed = reply.row && reply.row->status == Status::failed;
    if (world.rank == 0 || failed) send_reply(reply);
    if (failed) abort_job();
  };
  surroundings.open = [&](const Backend& backend, int device) {
    std::unique_ptr<Device> own = open_device(backend, device);
    world.backend = backend;
    world.device = own.get();
    const std::optional<bool> overlap = setting_of_first_rank("RIDGELINE_OVERLAP");
    world.overlaps = overlap ? *overlap : backend.is_gpu() || messages_move_unattended(world);
    int staged = world.reaches_device() ? 0 : 1;
    MPI_Allreduce(MPI_IN_PLACE, &staged, 1, MPI_INT, MPI_MAX, world.machine);
    world.shares_halos = setting_of_first_rank("RIDGELINE_SHARED_HALOS").value_or(staged != 0);
    MPI_Barrier(MPI_COMM_WORLD);  // all have read the free memory before any takes it
    return std::make_unique<AllRanks>(std::move(own));
  };
  surroundings.clock = [] {
    double now = steady_seconds();
    MPI_Bcast(&now, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return now;
  };
  return serve(request, surroundings);
}

}  // namespace
}  // namespace ridgeline

int main(int count, char** arguments) {
  using namespace ridgeline;  // NOLINT(google-build-using-namespace)
  return run_worker(count, arguments, [](const Request& request) {
    if (request.plan) return serve(request, {});
    int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
    try {
      const ExitStatus status = serve_as_rank(request);
      MPI_Finalize();
      return status;
    } catch (const std::exception& fault) {
      std::cerr << "rank " + std::to_string(World::current().rank) + ": " + fault.what() + "\n";
      abort_job();
      return ExitStatus::failed;
    }
  });
}
