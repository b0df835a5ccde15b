// The CUDA back end: what it does otherwise than the generic one.
#pragma once

#include "ridgeline/backends/cuda/check.hpp"
#include "ridgeline/backends/cuda/shapes.hpp"

namespace ridgeline {
namespace cuda {
inline namespace RIDGELINE_ISA {

// The oldest architecture being compiled for, which the host and device passes both see.
#ifdef __CUDA_ARCH_LIST__
inline constexpr int compiled_archs[] = {__CUDA_ARCH_LIST__};
inline constexpr int oldest_arch = compiled_archs[0] / 10;
#else
inline constexpr int oldest_arch = 0;
#endif

}  // namespace RIDGELINE_ISA
}  // namespace cuda

template <>
struct Traits<Kokkos::Cuda> : GenericTraits<Kokkos::Cuda> {
  static constexpr const char* name = "cuda";

  template <class T>
  using Pack = cuda::Pack<T>;

  using Shapes = cuda::Shapes<cuda::oldest_arch>;
  template <class T>
  using ProductShapes = Shapes::ProductShapes<T>;
  using SplitProductShapes = Shapes::SplitProductShapes;
  using HalfProductShapes = Shapes::HalfProductShapes;
  template <class T, class Form>
  using PlaneShapes = Shapes::PlaneShapes<T, Form>;
  template <class T, class Form>
  using LineShapes = Shapes::LineShapes<T, Form>;
  template <class T, class Form>
  using SingleStepShapes = Shapes::SingleStepShapes<T, Form>;
  template <class T, class Form>
  using SchemeShape = Shapes::SchemeShape<T, Form>;

  // Only where the loop is meant to stay in L1: few items are resident at once, so any size would.
  static bool repeats_in_place(const Kokkos::Cuda& space, std::size_t bytes) {
    return bytes <= space.cuda_device_prop().sharedMemPerMultiprocessor * processors(space) / 4;
  }

  static int processors(const Kokkos::Cuda& space) {
    return space.cuda_device_prop().multiProcessorCount;
  }
  static int resident_teams(const Kokkos::Cuda& space, int threads, std::size_t bytes) {
    return cuda::resident_blocks(space.cuda_device_prop(), threads, bytes);
  }
  static std::string device_key(const Kokkos::Cuda& space) { return space.cuda_device_prop().name; }

  static void library_copy(const Kokkos::Cuda& space, void* target, const void* source,
                           std::size_t bytes) {
    cuda::check(
        cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToDevice, space.cuda_stream()),
        "copying on the GPU");
  }

  // Going through a shared-memory address tells the compiler which memory this is.
  template <class T, class Team>
  RIDGELINE_INLINE static T* scratch(const Team& team, std::size_t elements) {
    void* bytes = team.team_scratch(0).get_shmem(elements * sizeof(T) + scratch_alignment);
#ifdef __CUDA_ARCH__
    bytes = __cvta_shared_to_generic(round_up(__cvta_generic_to_shared(bytes), scratch_alignment));
#endif
    return static_cast<T*>(bytes);
  }

  template <class Team>
  RIDGELINE_INLINE static void barrier(const Team& /*team*/) {
    cuda::barrier();
  }
};

}  // namespace ridgeline
