#pragma once

#include "ridgeline/core/machine.hpp"

namespace ridgeline {

/// The CPUs that this process was started on.
Processor describe_cpu();

/// Those CPUs as a list, such as "0-3,8".
std::string allowed_cpus();
/// Whether any CPU of such a list is among them.
bool may_run_on(const std::string& cpus);
/// Them in `count` parts, as far apart as the caches and cores allow. Parts repeat if CPUs run out.
std::vector<std::string> share_cpus(int count);
/// Keeps the calling thread on one such part, where the system can.
void bind_thread(const std::string& cpus);

}  // namespace ridgeline
