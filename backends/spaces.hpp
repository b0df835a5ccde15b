// The execution spaces that a worker serves. A CUDA worker leaves the CPU to the host worker: host
// code that went through nvcc would not be a fair timing.
#pragma once

#include "ridgeline/backends/traits.hpp"
#include "ridgeline/core/machine.hpp"

#ifdef KOKKOS_ENABLE_SERIAL
#define RIDGELINE_WITH_SERIAL(apply) apply(Kokkos::Serial)
#else
#define RIDGELINE_WITH_SERIAL(apply)
#endif
// The simulator runs one thread, so a worker that is only for it needs one space.
#if defined(KOKKOS_ENABLE_OPENMP) && \
    !(defined(RIDGELINE_ONLY_SIMULATED) && defined(KOKKOS_ENABLE_SERIAL))
#define RIDGELINE_WITH_OPENMP(apply) apply(Kokkos::OpenMP)
#else
#define RIDGELINE_WITH_OPENMP(apply)
#endif

/// Applies a macro to each of them, for explicit instantiation.
#ifdef KOKKOS_ENABLE_CUDA
#define RIDGELINE_WORKER_SPACES(apply) apply(Kokkos::Cuda)
#else
#define RIDGELINE_WORKER_SPACES(apply) RIDGELINE_WITH_SERIAL(apply) RIDGELINE_WITH_OPENMP(apply)
#endif

namespace ridgeline {

template <class Space>
inline constexpr BackendKind backend_kind_of =
    is_host_space<Space> ? BackendKind::threaded : BackendKind::gpu;
#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr BackendKind backend_kind_of<Kokkos::Serial> = BackendKind::serial;
#endif

template <class T>
struct Tag {
  using Type = T;
};

/// Calls `visit(Tag<Space>{})`; an instance of a space could not be made before Kokkos starts.
template <class Visit>
void for_each_worker_space(const Visit& visit) {
#define RIDGELINE_VISIT(Space) visit(Tag<Space>{});
  RIDGELINE_WORKER_SPACES(RIDGELINE_VISIT)
#undef RIDGELINE_VISIT
}

}  // namespace ridgeline
