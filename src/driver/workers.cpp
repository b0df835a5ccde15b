#include "ridgeline/driver/workers.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include "ridgeline/core/lists.hpp"
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "ridgeline/core/build_info.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/typed.hpp"
#include "ridgeline/driver/error_log.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

constexpr double planning_seconds = 120;

/// Throws std::runtime_error with the worker's error output if it gives no plan.
Plan ask(const std::string& path, const WorkerOptions& options, const Selection& selection) {
  Request request;
  request.device = options.device;
  request.plan = selection;
  // Unbound, the worker sees every CPU that we may use.
  Process process({path, encode(request)},
                  {{"OMP_PROC_BIND", "false"}, {"OPENBLAS_NUM_THREADS", "1"}});
  ErrorLog error_log;
  while (const auto line = process.read_line(planning_seconds)) {
    const std::optional<Reply> reply = decode_reply(*line);
    if (reply && reply->plan) return *reply->plan;
    error_log.add(*line);
  }
  if (!process.at_end()) throw std::runtime_error("the worker did not answer");
  const std::string ending = process.wait().value_or("gave no answer");
  if (error_log.cause().find("libcuda.so") != std::string::npos) {
    throw std::runtime_error("no NVIDIA driver is installed (libcuda.so cannot be loaded)");
  }
  throw std::runtime_error(error_log.cause("the worker " + ending));
}

struct WorkerKind {
  std::string program;
  std::vector<std::pair<std::string, BackendKind>> backends;
  bool uses_mpi;
  std::string absence{};  ///< Why it was not built.
};

WorkerKind host_worker(bool uses_mpi) {
  return {uses_mpi ? "ridgeline-worker-host-mpi" : "ridgeline-worker-host",
          {{"serial", BackendKind::serial}, {"openmp", BackendKind::threaded}},
          uses_mpi};
}

WorkerKind cuda_worker(bool uses_mpi, const std::string& absence) {
  return {uses_mpi ? "ridgeline-worker-cuda-mpi" : "ridgeline-worker-cuda",
          {{"cuda", BackendKind::gpu}},
          uses_mpi,
          absence};
}

/// One of a set of workers. If it cannot start, its back ends are absent, with the reason.
Worker worker_in(const fs::path& directory, const WorkerKind& kind, const WorkerOptions& options,
                 const Selection& selection) {
  Worker worker{(directory / kind.program).string(), {}, options.launcher, kind.uses_mpi};
  try {
    if (!kind.absence.empty()) throw std::runtime_error(kind.absence);
    worker.plan = ask(worker.path, options, selection);
  } catch (const std::runtime_error& fault) {
    for (const auto& [name, runs_on] : kind.backends)
      worker.plan.backends.push_back({name, fault.what(), {}, {}, {}, runs_on});
  }
  return worker;
}

bool is_set(const std::string& variable) {
  return std::getenv(variable.c_str()) != nullptr;
}

}  // namespace

const Backend& Worker::backend(const std::string& name) const {
  return *std::find_if(plan.backends.begin(), plan.backends.end(),
                       [&](const Backend& candidate) { return candidate.name == name; });
}

std::string own_command() {
#ifdef __APPLE__
  std::string self(4096, '\0');
  auto length = static_cast<std::uint32_t>(self.size());
  _NSGetExecutablePath(self.data(), &length);
#else
  const std::string self = "/proc/self/exe";
#endif
  return fs::canonical(self.c_str());
}

std::string own_program(const std::string& name) {
  return fs::path(own_command()).parent_path().parent_path() / "libexec/ridgeline" / name;
}

std::vector<Worker> consult_workers(const WorkerOptions& options, const Selection& selection) {
  std::vector<Worker> workers;
  const auto consult = [&](const fs::path& directory, const WorkerKind& kind) {
    const auto is_wanted = [&](const auto& backend) {
      return selection.backends.empty() || contains(selection.backends, backend.first);
    };
    if (std::none_of(kind.backends.begin(), kind.backends.end(), is_wanted)) return;
    if (std::none_of(workers.begin(), workers.end(),
                     [](const Worker& worker) { return worker.plan.refusal; })) {
      workers.push_back(worker_in(directory, kind, options, selection));
    }
  };
  for (const std::string& name : options.extra) {
    try {
      const fs::path path = fs::absolute(name);
      const fs::path program = is_directory(path) ? path / host_worker(false).program : path;
      workers.push_back({program.string(), ask(program.string(), options, selection)});
      const WorkerKind gpu = cuda_worker(false, "");
      if (exists(path / gpu.program)) consult(path, gpu);
    } catch (const std::runtime_error& fault) {
      throw UsageError("--worker '" + name +
                       "' is not a worker that can run here: " + fault.what());
    }
  }
  const fs::path own = fs::path(own_program("")).parent_path();
  consult(own, host_worker(false));
  consult(own, cuda_worker(false, cuda_absence()));
  if (needs_ranks(selection.ranks, selection.kernels)) {
    if (!has_mpi_workers()) {
      throw Error(
          ExitStatus::unavailable,
          "this ridgeline was built without MPI; install it, and configure with RIDGELINE_MPI=ON");
    }
    consult(own, host_worker(true));
    consult(own, cuda_worker(true, cuda_absence()));
  }
  return workers;
}

bool needs_ranks(const std::vector<int>& ranks, const std::vector<std::string>& kernels) {
  return std::any_of(ranks.begin(), ranks.end(), [](int count) { return count > 1; }) ||
         std::any_of(kernels.begin(), kernels.end(), [](const std::string& name) {
           return contains<std::string>({"ping-pong", "ping-ping"}, loose(name));
         });
}

bool has_mpi_workers() {
  return fs::exists(own_program(host_worker(true).program));
}

std::vector<Backend> merged_backends(const std::vector<Worker>& workers) {
  std::vector<Backend> merged;
  for (const Worker& worker : workers) {
    for (const Backend& backend : worker.plan.backends) {
      const auto known = std::find_if(merged.begin(), merged.end(), [&](const Backend& other) {
        return other.name == backend.name;
      });
      if (known == merged.end()) {
        merged.push_back(backend);
      } else if (known->absence && !backend.absence) {
        *known = backend;
      }
    }
  }
  return merged;
}

Environment run_environment(const Backend& backend, std::optional<int> threads) {
  Environment environment;
  for (const auto& [name, value] : backend.environment) {
    if (!is_set(name)) environment[name] = value;
  }
  if (!threads) return environment;
  for (const char* name : {"OMP_NUM_THREADS", "KOKKOS_NUM_THREADS", "OPENBLAS_NUM_THREADS",
                           "MKL_NUM_THREADS", "BLIS_NUM_THREADS"}) {
    environment[name] = std::to_string(*threads);
  }
  if (!is_set("OMP_PROC_BIND") && !is_set("GOMP_CPU_AFFINITY") && !is_set("KMP_AFFINITY")) {
    environment["OMP_PROC_BIND"] = "spread";
    if (!is_set("OMP_PLACES")) {
      environment["OMP_PLACES"] = *threads <= backend.processor->cores ? "cores" : "threads";
    }
  }
  return environment;
}

}  // namespace ridgeline
