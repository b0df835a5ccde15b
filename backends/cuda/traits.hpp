// The CUDA back end: what it does otherwise than the generic one.
#pragma once

#include "ridgeline/backends/cuda/check.hpp"
#include "ridgeline/backends/cuda/half_tile.hpp"
#include "ridgeline/backends/cuda/planes.hpp"
#include "ridgeline/backends/cuda/product.hpp"
#include "ridgeline/backends/generic/traits.hpp"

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
inline constexpr bool has_tf32_tensor_cores = oldest_arch >= 80;
inline constexpr bool has_fp64_tensor_cores =
    oldest_arch == 80 || oldest_arch == 90 || oldest_arch == 100;

// Pack, threads, tile rows and packs, side.
template <class T>
using Direct = DirectProduct<Pack<T>, 256, 4, 1, 4>;

// Tile, block rows, columns and depth, stages, teams a multiprocessor, cost.
using Fp32Products =
    ShapeList<Direct<float>, Product<ScalarTile<float, 8, 8>, 64, 128, 16, 2, 3, 100>,
              Product<ScalarTile<float, 8, 8>, 128, 64, 16, 2, 3, 103>,
              Product<ScalarTile<float, 8, 4>, 64, 64, 16, 3, 4, 107>,
              Product<ScalarTile<float, 4, 4>, 32, 64, 16, 4, 4, 133>,
              Product<ScalarTile<float, 4, 4>, 16, 32, 16, 3, 16, 190>>;
using Fp64TensorProducts =
    ShapeList<Direct<double>, Product<TensorTile<double, 32, 64>, 64, 128, 8, 3, 2, 100>,
              Product<TensorTile<double, 64, 32>, 128, 64, 8, 3, 2, 106>,
              Product<TensorTile<double, 32, 32>, 64, 64, 8, 4, 3, 113>,
              Product<TensorTile<double, 16, 32>, 32, 64, 8, 4, 4, 165>,
              Product<TensorTile<double, 16, 16>, 32, 32, 8, 5, 6, 220>,
              Product<TensorTile<double, 16, 16>, 16, 16, 8, 3, 24, 400>>;
using Fp64ScalarProducts =
    ShapeList<Direct<double>, Product<ScalarTile<double, 8, 4>, 64, 64, 8, 3, 2, 100>>;
using Tf32Products = ShapeList<Product<TensorTile<float, 64, 32>, 128, 128, 16, 2, 1, 100>,
                               Product<TensorTile<float, 32, 32>, 64, 64, 16, 3, 3, 118>>;
using HalfProducts = ShapeList<Product<HalfTile<64, 32>, 128, 64, 16, 3, 2, 40>,
                               Product<HalfTile<32, 32>, 64, 64, 16, 4, 3, 55>>;

// Scalar, lanes along x, bands along y, rows a band, levels, teams a multiprocessor, cost.
using Fp32Planes = ShapeList<Planes<float, 16, 16, 4, 4, 1, 15>, Planes<float, 32, 8, 4, 4, 1, 15>>;
using Fp64Planes = ShapeList<Planes<double, 32, 8, 4, 4, 1, 15>>;

}  // namespace RIDGELINE_ISA
}  // namespace cuda

template <>
struct Traits<Kokkos::Cuda> : GenericTraits<Kokkos::Cuda> {
  static constexpr const char* name = "cuda";

  template <class T>
  using Pack = cuda::Pack<T>;

  template <class T>
  using ProductShapes =
      std::conditional_t<std::is_same_v<T, float>, cuda::Fp32Products,
                         std::conditional_t<cuda::has_fp64_tensor_cores, cuda::Fp64TensorProducts,
                                            cuda::Fp64ScalarProducts>>;
  using SplitProductShapes =
      std::conditional_t<cuda::has_tf32_tensor_cores, cuda::Tf32Products, ShapeList<>>;
  using HalfProductShapes =
      std::conditional_t<cuda::has_tf32_tensor_cores, cuda::HalfProducts, ShapeList<>>;
  template <class T, int Fields = 1>
  using PlaneShapes = std::conditional_t<
      (Fields > 1), ShapesIf<Fields == 2, cuda::Planes<T, 16, 14, 2, 3, 1, 15>>,
      std::conditional_t<std::is_same_v<T, float>, cuda::Fp32Planes, cuda::Fp64Planes>>;
  // A team is one warp, and so needs no barrier.
  template <class T, int Fields = 1>
  using LineShapes = ShapesIf<Fields <= 4, cuda::Planes<T, 32, 1, 1,
                                                        Fields == 1 && sizeof(T) == 4 ? 8
                                                        : Fields <= 2                 ? 4
                                                                                      : 2,
                                                        12, 10>>;

  // Only where the loop is meant to stay in L1: few items are resident at once, so any size would.
  static bool repeats_in_place(const Kokkos::Cuda& space, std::size_t bytes) {
    return bytes <= space.cuda_device_prop().sharedMemPerMultiprocessor * processors(space) / 4;
  }

  static int processors(const Kokkos::Cuda& space) {
    return space.cuda_device_prop().multiProcessorCount;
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
