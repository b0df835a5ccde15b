#pragma once

#include <string>

namespace ridgeline::cuda {

/// What to tell the user when CUPTI answers `call` with the error called `name`.
inline std::string explain_counter_fault(const std::string& call, const std::string& name) {
  if (name == "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES" ||
      name == "CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES") {
    return "GPU counters are denied; run as root (in a container, with CAP_SYS_ADMIN), or load the "
           "nvidia module with NVreg_RestrictProfilingToAdminUsers=0";
  }
  return "GPU counters are unavailable (" + call + ": " + name +
         "); another profiler may hold them, or the driver may be older than the toolkit, or it "
         "may "
         "need NVreg_RestrictProfilingToAdminUsers=0";
}

}  // namespace ridgeline::cuda
