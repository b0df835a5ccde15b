// A GPU's performance counters, by CUPTI in this process.
#pragma once

#include <functional>

#include "ridgeline/core/cache_figures.hpp"

namespace ridgeline::cuda {

/// Counts one run, all of its launches together. The hardware holds few counters at once, so `run`
/// is called several times, each after `prepare`, which sets the caches up. Both must wait for
/// their work. If counters cannot be had, the figures say why and what to do.
CacheFigures count_gpu_caches(int device, const std::function<void()>& prepare,
                              const std::function<void()>& run);

}  // namespace ridgeline::cuda
