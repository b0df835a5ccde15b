// Host-side helpers of the hand-written kernels.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

namespace ridgeline::native {

using Long = std::int64_t;

inline void check(cudaError_t status, const char* what) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string(what) + ": " + cudaGetErrorString(status));
  }
}

inline int attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  check(cudaDeviceGetAttribute(&value, which, device), "cudaDeviceGetAttribute");
  return value;
}

inline int multiprocessors() {
  static const int count = attribute(cudaDevAttrMultiProcessorCount);
  return count;
}

__host__ __device__ constexpr Long divide_up(Long value, Long divisor) {
  return (value + divisor - 1) / divisor;
}

/// Blocks of 256 threads for a grid-stride loop: a multiple of the multiprocessors.
inline unsigned striding_grid(Long iterations) {
  const Long each = std::min<Long>(32, divide_up(iterations, Long{256} * multiprocessors()));
  return static_cast<unsigned>(each * multiprocessors());
}

/// Lets a kernel use `bytes` of shared memory, or says that this GPU has less.
template <class Kernel>
bool allow_shared_memory(Kernel kernel, int bytes) {
  if (bytes > attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)) return false;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "raising the shared-memory limit");
  return true;
}

template <class T>
std::shared_ptr<T> allocate(Long count) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "cudaMalloc");
  return std::shared_ptr<T>(memory, cudaFree);
}

/// `Count` values that move in one instruction.
template <class T, int Count = 16 / sizeof(T)>
struct alignas(Count * sizeof(T)) Vector {
  static constexpr int count = Count;
  T at[Count];
};

}  // namespace ridgeline::native
