#pragma once

#include <cstdlib>
#include <new>

#include "ridgeline/backends/common/device.hpp"
#include "ridgeline/backends/cuda/check.hpp"

namespace ridgeline::cuda {

class GpuMover final : public Mover {
 public:
  explicit GpuMover(int device) : device_(device) {}

  std::shared_ptr<void> allocate(std::size_t bytes, HostMemory kind) override {
    void* memory = nullptr;
    if (kind == HostMemory::pinned) {
      check(cudaMallocHost(&memory, bytes), "allocating pinned memory");
      return {memory, cudaFreeHost};
    }
    if (kind == HostMemory::managed) {
      check(cudaMallocManaged(&memory, bytes), "allocating managed memory");
      return {memory, cudaFree};
    }
    if ((memory = std::malloc(bytes)) == nullptr) throw std::bad_alloc();
    return {memory, std::free};
  }

  std::shared_ptr<void> pin(void* memory, std::size_t bytes) override {
    check(cudaHostRegister(memory, bytes, cudaHostRegisterMapped), "pinning shared memory");
    return {memory, [](void* pinned) { cudaDeviceSynchronize(), cudaHostUnregister(pinned); }};
  }

  // A copy from pageable memory returns while its last part is still on the way.
  void copy(void* to, const void* from, std::size_t bytes) override {
    finish(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying between host and GPU");
  }

  void poison(void* on_gpu, std::size_t bytes) override {
    finish(cudaMemset(on_gpu, 0xff, bytes), "poisoning an operand");
  }

  void prefetch(void* managed, std::size_t bytes, bool to_gpu) override {
#if CUDART_VERSION >= 13000
    const cudaMemLocation place{to_gpu ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost,
                                device_};
    finish(cudaMemPrefetchAsync(managed, bytes, place, 0), "prefetching");
#else
    finish(cudaMemPrefetchAsync(managed, bytes, to_gpu ? device_ : cudaCpuDeviceId), "prefetching");
#endif
  }

 private:
  static void finish(cudaError_t status, const char* what) {
    check(status, what);
    check(cudaDeviceSynchronize(), what);
  }

  int device_;
};

}  // namespace ridgeline::cuda
