#pragma once

#include "ridgeline/backends/common/device.hpp"
#include "ridgeline/benchmarks/harness/sampler.hpp"

namespace ridgeline {

/// The time that the device takes for what `work` queues.
template <class Work>
double seconds_of(Device& device, const Work& work) {
  device.fence();
  const double start = steady_seconds();
  work();
  device.fence();
  return steady_seconds() - start;
}

}  // namespace ridgeline
