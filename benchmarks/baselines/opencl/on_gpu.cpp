#include <cuda_runtime.h>

#include <cstring>
#include <stdexcept>

#include "ridgeline/benchmarks/baselines/opencl/place.hpp"

namespace ridgeline::opencl {

BackendKind our_place() {
  return Runs::on_gpu;
}
const char* const missing_device_advice = "this GPU; try OCL_ICD_FILENAMES=libnvidia-opencl.so.1";

bool is_our_processor(cl_device_id device) {
  constexpr cl_device_info uuid_query = 0x106A;  // of the extension cl_khr_device_uuid
  cudaUUID_t uuid{};
  int current = 0;
  cudaDeviceProp properties{};
  return clGetDeviceInfo(device, uuid_query, sizeof uuid, &uuid, nullptr) == CL_SUCCESS &&
         cudaGetDevice(&current) == cudaSuccess &&
         cudaGetDeviceProperties(&properties, current) == cudaSuccess &&
         std::memcmp(&uuid, &properties.uuid, sizeof uuid) == 0;
}

void with_our_cores(const std::function<void()>& start) {
  start();
}

void copy_operand(void* to, const void* from, std::size_t bytes) {
  const cudaError_t status = cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("copying for OpenCL: ") + cudaGetErrorString(status));
}

}  // namespace ridgeline::opencl
