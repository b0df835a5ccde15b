#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace ridgeline::cuda {

inline void check(cudaError_t status, const char* what) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string(what) + ": " + cudaGetErrorString(status));
  }
}

}  // namespace ridgeline::cuda
