// A GPU as a device.
#include "ridgeline/backends/common/device.hpp"

#include <fmt/format.h>
#include <nvtx3/nvToolsExt.h>

#include "ridgeline/backends/common/runtime.hpp"
#include "ridgeline/backends/cuda/check.hpp"
#include "ridgeline/backends/cuda/counters.hpp"
#include "ridgeline/backends/cuda/mover.hpp"

namespace ridgeline {
namespace {

using cuda::check;

Processor describe_gpu(int device) {
  const int count = device_count();
  if (device >= count) {
    throw std::runtime_error(
        fmt::format("there is no device {}; this machine has {}, numbered from 0", device, count));
  }
  cudaDeviceProp facts{};
  check(cudaGetDeviceProperties(&facts, device), "reading the GPU's properties");
  const int built_for = std::stoi(Runtime::isa().substr(3));
  if (built_for / 10 != facts.major || built_for % 10 > facts.minor) {
    throw std::runtime_error(
        fmt::format("the worker was built for sm_{}, but {} needs RIDGELINE_CUDA_ARCH={}{}",
                    built_for, facts.name, facts.major, facts.minor));
  }
  std::size_t free = 0;
  std::size_t total = 0;
  int driver = 0;
  check(cudaSetDevice(device), "selecting the GPU");
  check(cudaMemGetInfo(&free, &total), "reading the GPU's memory");
  check(cudaDriverGetVersion(&driver), "reading the driver's version");

  Processor gpu;
  gpu.name = facts.name;
  gpu.cores = facts.multiProcessorCount;
  gpu.threads = gpu.cores * facts.maxThreadsPerMultiProcessor;
  // L1 shares its memory with shared memory, whose limit is the nearest size that CUDA reports.
  gpu.caches = {
      {1, static_cast<std::int64_t>(facts.sharedMemPerMultiprocessor), gpu.cores, {}, 128},
      {2, facts.l2CacheSize, 1, {}, 128}};
  gpu.memory_bytes = static_cast<std::int64_t>(total);
  gpu.free_bytes = static_cast<std::int64_t>(free);
  gpu.compute_capability = fmt::format("{}.{}", facts.major, facts.minor);
  gpu.warp_size = facts.warpSize;
  gpu.driver = fmt::format("CUDA {}.{}", driver / 1000, driver % 1000 / 10);
  return gpu;
}

class CudaDevice final : public Device {
 public:
  CudaDevice(const Processor& gpu, int device)
      : device_(device),
        junk_bytes_(3 * static_cast<std::size_t>(gpu.caches.back().bytes)),
        runtime_(device) {
    // Kokkos 3.4 shrinks L1 for the whole device. Its own kernels choose again, but the baselines
    // would be left with it.
    check(cudaDeviceSetCacheConfig(cudaFuncCachePreferNone), "restoring the default L1 size");
  }

  void fence() override {
    check(cudaGetLastError(), "launching a kernel");
    check(cudaDeviceSynchronize(), "running a kernel");
  }

  void evict_caches() override {
    if (!junk_) {
      void* memory = nullptr;
      check(cudaMalloc(&memory, junk_bytes_), "allocating the eviction buffer");
      junk_.reset(memory);
    }
    check(cudaMemsetAsync(junk_.get(), 1, junk_bytes_), "evicting the caches");
    // Reading leaves clean lines, so the next run does not pay to write ours back.
    Runtime::read_all(static_cast<int*>(junk_.get()), junk_bytes_ / sizeof(int));
  }

  Mover* mover() override { return &mover_; }

  void launch_nothing() override { Runtime::launch_nothing("cuda"); }

  CacheFigures count(const std::function<void()>& prepare, const std::function<void()>& run,
                     double /*seconds*/) override {
    return cuda::count_gpu_caches(device_, prepare, run);
  }

  void begin_range(const std::string& name) override { nvtxRangePushA(name.c_str()); }
  void end_range() override { nvtxRangePop(); }

 private:
  int device_;
  std::size_t junk_bytes_;
  Runtime runtime_;
  cuda::GpuMover mover_{device_};
  std::unique_ptr<void, cudaError_t (*)(void*)> junk_{nullptr, cudaFree};
};

}  // namespace

std::vector<Backend> describe_backends(int device) {
  Backend backend;
  backend.name = "cuda";
  backend.kind = BackendKind::gpu;
  try {
    backend.processor = describe_gpu(device);
  } catch (const std::runtime_error& fault) {
    backend.absence = fault.what();
  }
  return {backend};
}

int device_count() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "no usable GPU");
  return count;
}

std::string device_identity(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "asking for the GPU's UUID");
  std::string text;
  for (const char byte : properties.uuid.bytes) text += std::to_string(byte) + " ";
  return text;
}

std::unique_ptr<Device> open_device(const Backend& backend, int device) {
  return std::make_unique<CudaDevice>(backend.processor.value(), device);
}

}  // namespace ridgeline
