#include "ridgeline/backends/common/runtime.hpp"

#include <array>

#include "ridgeline/backends/spaces.hpp"

namespace ridgeline {

struct Nothing {
  KOKKOS_FUNCTION void operator()(int /*item*/) const {}
};

struct ReadSector {
  static constexpr std::size_t words = 32 / sizeof(int);
  int* data;
  KOKKOS_FUNCTION void operator()(std::size_t sector) const {
    if (data[sector * words] == 0) data[sector * words] = 1;
  }
};

Runtime::Runtime(int device) {
  std::string program = "ridgeline";
  std::string quiet = "--kokkos-disable-warnings";
  std::string chosen = "--kokkos-device-id=" + std::to_string(device);
  std::array<char*, 4> arguments{program.data(), quiet.data(), chosen.data(), nullptr};
  int count = 3;
  Kokkos::initialize(count, arguments.data());
}

Runtime::~Runtime() {
  Kokkos::finalize();
}

void Runtime::launch_nothing(const std::string& backend) {
  for_each_worker_space([&](auto tag) {
    using Space = typename decltype(tag)::Type;
    if (backend != Traits<Space>::name) return;
    Kokkos::parallel_for("ridgeline::nothing",
                         Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(0, 1), Nothing{});
  });
}

void Runtime::read_all(int* words, std::size_t count) {
  Kokkos::parallel_for("ridgeline::evict", count / ReadSector::words, ReadSector{words});
}

bool Runtime::has_backend(const std::string& name) {
  bool found = false;
  for_each_worker_space(
      [&](auto space) { found |= name == Traits<typename decltype(space)::Type>::name; });
  return found;
}

std::string Runtime::kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

std::string Runtime::compiler() {
#if defined(__CUDACC__)
  return "nvcc " + std::to_string(__CUDACC_VER_MAJOR__) + "." +
         std::to_string(__CUDACC_VER_MINOR__);
#elif defined(__clang__)
  return "clang " __clang_version__;
#else
  return "gcc " __VERSION__;
#endif
}

std::string Runtime::isa() {
#if defined(KOKKOS_ENABLE_CUDA)
  return "sm_" + std::to_string(cuda::oldest_arch);
#elif defined(__AVX512F__)
  return "avx512";
#elif defined(__AVX2__)
  return "avx2";
#elif defined(__AVX__)
  return "avx";
#elif defined(__SSE2__)
  return "sse2";
#elif defined(__ARM_NEON)
  return "neon";
#else
  return "generic";
#endif
}

}  // namespace ridgeline
