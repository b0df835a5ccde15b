#pragma once

#include "ridgeline/backends/host/traits.hpp"

#ifdef KOKKOS_ENABLE_SERIAL
namespace ridgeline {

template <>
struct Traits<Kokkos::Serial> : HostTraits {
  static constexpr const char* name = "serial";
  static int processors(const Kokkos::Serial& /*space*/) { return 1; }
  static std::string device_key(const Kokkos::Serial& /*space*/) {
    return host_device_key(host_vector_bytes, 1);
  }
};

}  // namespace ridgeline
#endif
