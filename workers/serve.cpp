#include "ridgeline/workers/serve.hpp"

#include <omp.h>

#include <algorithm>
#include <iostream>

#include "ridgeline/backends/common/runtime.hpp"
#include "ridgeline/backends/host/limits.hpp"
#include "ridgeline/benchmarks/harness/measure.hpp"
#include "ridgeline/benchmarks/harness/simulation.hpp"
#include "ridgeline/core/build_info.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/typed.hpp"
#include "ridgeline/workers/planner.hpp"

namespace ridgeline {
namespace {

/// Kokkos appends a traceback, or says that it has none.
std::string cause_of(const std::exception& fault) {
  if (dynamic_cast<const std::bad_alloc*>(&fault) != nullptr) return "out of memory";
  const std::string text = fault.what();
  return trimmed(text.substr(0, std::min(text.find("\nTraceback"), text.find("\nBacktrace"))));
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

/// The operands of the latest job, which the next one shares if it can.
class Stage {
 public:
  explicit Stage(Device& device) : device_(device) {}

  Workload& workload_for(const Implementation& implementation, const Job& job) {
    if (workload_ && job_.kernel == job.kernel && job_.precision == job.precision &&
        job_.size == job.size && is_managed(job_.memory) == is_managed(job.memory)) {
      return *workload_;
    }
    workload_.reset(nullptr);
    job_ = job;
    operands_ = {};
    if (is_managed(job.memory)) {
      operands_.allocate = [this](std::size_t bytes) {
        return device_.mover()->allocate(bytes, HostMemory::managed);
      };
    }
    OperandList::current = &operands_;
    workload_ = implementation.make(job.size);
    OperandList::current = nullptr;
    return *workload_;
  }

  const OperandList& operands() const { return operands_; }

 private:
  Device& device_;
  Job job_;
  OperandList operands_;
  std::unique_ptr<Workload> workload_;
};

/// Stops after a failed row, since a launch that threw can leave Kokkos unfit for the next one.
ExitStatus run_jobs(const Request& request, const std::vector<Kernel>& kernels,
                    const Backend& backend, Device& device, const Surroundings& surroundings) {
  Stage stage(device);
  const Bench bench{device, request.settings, surroundings.clock,
                    [&](bool started) {
                      surroundings.send({{}, started, {}});
                    },
                    &stage.operands()};
  const bool simulated = request.settings.pass == Pass::simulate;
  const auto counter_fault =
      request.settings.pass == Pass::count ? device.counter_fault() : std::nullopt;
  for (Job job : request.jobs) {
    const Kernel& kernel = named(kernels, job.kernel);
    if (simulated) job.size = shrink_for_simulation(kernel, job.size, word_bytes(job.precision));
    const Implementation& implementation = implementation_of(kernel, backend, job.precision);
    const Variant& variant = named(implementation.variants, job.variant);
    Record row = blank_row(kernel, variant, backend, request.threads, job);
    if (counter_fault) {
      row.cache = unavailable_figures(*counter_fault);
      surroundings.send({{}, {}, row});
      continue;
    }
    try {
      // The GPU may have less memory free than when the row was planned.
      if (const auto refusal = managed_refusal(row, backend)) throw std::runtime_error(*refusal);
      Workload& workload = stage.workload_for(implementation, job);
      if (simulated) {
        run_for_simulator(workload, variant, row);
      } else if (request.settings.pass == Pass::count) {
        run_for_counters(bench, workload, variant, row);
      } else {
        measure(bench, workload, variant, row);
      }
      if (variant.has_tile_shapes()) row.details["device"] = implementation.device_key();
    } catch (const std::exception& fault) {
      row.status = Status::failed;
      row.reason = cause_of(fault);
    }
    surroundings.send({{}, {}, row});
    if (row.status == Status::failed) return ExitStatus::failed;
  }
  return ExitStatus::fine;
}

}  // namespace

// The first newline ends whatever a kernel may have printed.
void send_reply(const Reply& reply) {
  std::cout << "\n" + encode(reply) + "\n" << std::flush;
}

ExitStatus serve(const Request& request, const Surroundings& surroundings) {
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
  if (request.plan) {
    surroundings.send(
        {make_plan(kernels, backends, *request.plan, read_limits().free_bytes), {}, {}});
    return ExitStatus::fine;
  }
  const Backend& backend = named(backends, request.backend);
  if (backend.absence) throw Error(ExitStatus::unavailable, *backend.absence);
  const std::unique_ptr<Device> device = surroundings.open(backend, request.device);
  if (!request.task) return run_jobs(request, kernels, backend, *device, surroundings);
  if (!surroundings.solve) throw UsageError("this worker takes no tasks");
  surroundings.solve({*request.task, backend, *device, [&](const Progress& progress) {
                        surroundings.send({{}, {}, {}, progress});
                      }});
  return ExitStatus::fine;
}

int run_worker(int count, char** arguments, const std::function<ExitStatus(const Request&)>& act) {
  omp_set_dynamic(0);  // a row runs on the threads that it names, and Kokkos counts on them all
  try {
    return static_cast<int>(act(decode_request(count == 2 ? arguments[1] : "")));
  } catch (const Error& fault) {
    std::cerr << fault.what() << '\n';
    return static_cast<int>(fault.status());
  } catch (const std::exception& fault) {
    std::cerr << cause_of(fault) << '\n';
    return static_cast<int>(ExitStatus::failed);
  }
}

}  // namespace ridgeline
