#include "ridgeline/workers/serve.hpp"

#include <omp.h>

#include <algorithm>
#include <iostream>

#include "ridgeline/backends/common/runtime.hpp"
#include "ridgeline/backends/host/limits.hpp"
#include "ridgeline/core/build_info.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/workers/jobs.hpp"
#include "ridgeline/workers/planner.hpp"

namespace ridgeline {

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
  const auto chosen = std::find_if(backends.begin(), backends.end(),
                                   [&](const Backend& one) { return one.name == request.backend; });
  if (chosen == backends.end()) throw UsageError("this worker has no " + request.backend);
  const Backend& backend = *chosen;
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
