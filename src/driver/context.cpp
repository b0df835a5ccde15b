#include "ridgeline/driver/context.hpp"

#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <ctime>

#include "ridgeline/core/build_info.hpp"

namespace ridgeline {

Context describe_run(const Schedule& schedule, const std::vector<std::string>& command_line) {
  Context context;
  context.version = version();
  context.date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  context.command = command_line;
  context.seed = input_seed;
  context.backends = schedule.backends;
  utsname system{};
  if (uname(&system) == 0) {
    context.system = fmt::format("{} {} {}", system.sysname, system.release, system.machine);
  }

  for (Backend& backend : context.backends) {
    if (backend.absence) continue;
    (backend.is_gpu() ? context.gpu : context.cpu) = backend.processor->name;
    if (context.build.compiler.empty()) context.build = backend.build;
    // The thread counts differ from row to row, and are recorded there.
    const auto threads = backend.is_gpu() ? std::nullopt : std::optional(1);
    backend.environment = run_environment(backend, threads);
    for (auto item = backend.environment.begin(); item != backend.environment.end();) {
      const bool is_count = item->first.find("NUM_THREADS") != std::string::npos;
      item = is_count ? backend.environment.erase(item) : std::next(item);
    }
  }
  // By name, so that nothing private ends up in a file that gets shared.
  for (const char* name :
       {"OMP_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES", "OMP_WAIT_POLICY", "OMP_DYNAMIC",
        "OMP_THREAD_LIMIT", "GOMP_CPU_AFFINITY", "GOMP_SPINCOUNT", "KMP_AFFINITY",
        "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OPENBLAS_THREAD_TIMEOUT", "MKL_THREADING_LAYER",
        "MKL_ENABLE_INSTRUCTIONS", "BLIS_ARCH_TYPE", "CUDA_VISIBLE_DEVICES", "CUDA_LAUNCH_BLOCKING",
        "NVIDIA_TF32_OVERRIDE", "RIDGELINE_TUNING"}) {
    if (const char* value = std::getenv(name)) context.environment[name] = value;
  }
  return context;
}

}  // namespace ridgeline
