// What a worker does: plan a selection, run rows on one back end, or run a task.
#pragma once

#include "ridgeline/benchmarks/harness/sampler.hpp"
#include "ridgeline/core/error.hpp"

namespace ridgeline {

void send_reply(const Reply& reply);

/// A task on the user's data, and all that its solver needs.
struct Solving {
  const Task& task;
  const Backend& backend;
  Device& device;
  std::function<void(const Progress&)> report;
};

/// What a worker with another `main` does in its own way.
struct Surroundings {
  std::function<void(const Reply&)> send = send_reply;
  std::function<std::unique_ptr<Device>(const Backend&, int device)> open = open_device;
  Clock clock = steady_seconds;
  /// Only Ridgeline's own workers take tasks.
  std::function<void(const Solving&)> solve{};
};

ExitStatus serve(const Request& request, const Surroundings& surroundings);

/// The whole of a worker's `main`: decodes the request for `act`, and reports what that throws.
int run_worker(int count, char** arguments, const std::function<ExitStatus(const Request&)>& act);

}  // namespace ridgeline
