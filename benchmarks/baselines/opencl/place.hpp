// What differs between OpenCL beside CUDA and beside OpenMP. Each kind of worker links its own.
#pragma once

#include <functional>

#include "ridgeline/benchmarks/baselines/opencl/session.hpp"
#include "ridgeline/benchmarks/harness/baseline.hpp"

namespace ridgeline::opencl {

BackendKind our_place();
extern const char* const missing_device_advice;

/// Whether it is the very processor that the worker's other rows run on.
bool is_our_processor(cl_device_id device);
/// Calls `start`, so that any threads that it starts get the worker's cores.
void with_our_cores(const std::function<void()>& start);
/// Between the host's memory and the worker's own, either way.
void copy_operand(void* to, const void* from, std::size_t bytes);

}  // namespace ridgeline::opencl
