#pragma once

#include "ridgeline/backends/host/traits.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
namespace ridgeline {

template <>
struct Traits<Kokkos::OpenMP> : HostTraits {
  static constexpr const char* name = "openmp";
  static int processors(const Kokkos::OpenMP& space) { return space.concurrency(); }
  static std::string device_key(const Kokkos::OpenMP& space) {
    return host_device_key(host_vector_bytes, processors(space));
  }
};

}  // namespace ridgeline
#endif
