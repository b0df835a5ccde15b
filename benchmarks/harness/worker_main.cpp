// A worker: plans a selection, or runs rows on one back end and streams their records.
#include <algorithm>
#include <iostream>

#include "ridgeline/backends/common/host_facts.hpp"
#include "ridgeline/backends/common/runtime.hpp"
#include "ridgeline/benchmarks/harness/measure.hpp"
#include "ridgeline/benchmarks/harness/planner.hpp"
#include "ridgeline/benchmarks/harness/simulation.hpp"
#include "ridgeline/core/build_info.hpp"
#include "ridgeline/core/error.hpp"

namespace ridgeline {
namespace {

// The first newline ends whatever a kernel may have printed.
void send(const Reply& reply) {
  std::cout << "\n" + encode(reply) + "\n" << std::flush;
}

template <class Item, class Match>
const Item& find(const std::vector<Item>& items, const std::string& what, const Match& match) {
  const auto found = std::find_if(items.begin(), items.end(), match);
  if (found == items.end()) throw UsageError("this worker has no " + what);
  return *found;
}

template <class Item>
const Item& named(const std::vector<Item>& items, const std::string& name) {
  return find(items, name, [&](const Item& item) { return item.name == name; });
}

const Implementation& implementation_of(const Kernel& kernel, const Backend& backend,
                                        const std::string& precision) {
  return find(kernel.implementations, precision, [&](const Implementation& candidate) {
    return candidate.backend == backend.name && candidate.precision == precision;
  });
}

ExitStatus run_task(const Task& task, const std::vector<Kernel>& kernels, const Backend& backend,
                    Device& device) {
  const auto& variants =
      implementation_of(named(kernels, task.kernel), backend, task.precision).variants;
  Registry::global().solver(
      {task, backend, named(variants, task.variant), device, [](const Progress& progress) {
         send({{}, {}, {}, progress});
       }});
  return ExitStatus::fine;
}

/// Stops after a failed row, since a launch that threw can leave Kokkos unfit for the next one.
ExitStatus run_jobs(const Request& request, const std::vector<Kernel>& kernels,
                    const Backend& backend) {
  if (backend.absence) throw Error(ExitStatus::unavailable, *backend.absence);
  const std::unique_ptr<Device> device = open_device(backend, request.device);
  if (request.task) return run_task(*request.task, kernels, backend, *device);
  const Bench bench{*device, request.settings, steady_seconds, [](bool started) {
                      send({{}, started, {}});
                    }};
  std::unique_ptr<Workload> workload;
  std::optional<Job> previous;
  const bool simulated = request.settings.pass == Pass::simulate;
  for (Job job : request.jobs) {
    const Kernel& kernel = named(kernels, job.kernel);
    if (simulated) job.size = shrink_for_simulation(kernel, job.size, word_bytes(job.precision));
    const Implementation& implementation = implementation_of(kernel, backend, job.precision);
    const Variant& variant = named(implementation.variants, job.variant);
    Record row = blank_row(kernel, variant, backend, request.threads, job);
    try {
      if (!previous || previous->kernel != job.kernel || previous->precision != job.precision ||
          previous->size != job.size) {
        workload.reset(nullptr);
        workload = implementation.make(job.size);
      }
      previous = job;
      if (simulated) {
        run_for_simulator(*workload, variant, row);
      } else if (request.settings.pass == Pass::count) {
        run_for_counters(bench, *workload, variant, row);
      } else {
        measure(bench, *workload, variant, row);
      }
      if (variant.has_tile_shapes()) row.details["device"] = implementation.device_key();
    } catch (const std::exception& fault) {
      row.status = Status::failed;
      row.reason = fault.what();
    }
    send({{}, {}, row});
    if (row.status == Status::failed) return ExitStatus::failed;
  }
  return ExitStatus::fine;
}

ExitStatus serve(const Request& request) {
  const std::vector<Kernel> kernels = Registry::global().kernels();
  std::vector<Backend> backends = describe_backends(request.device);
  for (Backend& backend : backends) {
    backend.build = {Runtime::kokkos_version(),
                     Runtime::compiler(),
                     Runtime::isa(),
                     built_commit(),
                     built_dirty(),
                     build_type()};
    backend.environment = Registry::global().variables();
  }
  if (!request.plan) return run_jobs(request, kernels, named(backends, request.backend));
  send({make_plan(kernels, backends, *request.plan, free_host_bytes()), {}, {}});
  return ExitStatus::fine;
}

}  // namespace
}  // namespace ridgeline

int main(int count, char** arguments) {
  using namespace ridgeline;  // NOLINT(google-build-using-namespace)
  try {
    return static_cast<int>(serve(decode_request(count == 2 ? arguments[1] : "")));
  } catch (const Error& fault) {
    std::cerr << fault.what() << '\n';
    return static_cast<int>(fault.status());
  } catch (const std::exception& fault) {
    std::cerr << fault.what() << '\n';
    return static_cast<int>(ExitStatus::failed);
  }
}
