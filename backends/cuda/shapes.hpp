// The tile shapes that are compiled for each NVIDIA architecture. Any C++ compiler can read them,
// so that they can be planned for cards that are not at hand.
#pragma once

#include "ridgeline/backends/cuda/half_tile.hpp"
#include "ridgeline/backends/cuda/planes.hpp"
#include "ridgeline/backends/cuda/product.hpp"
#include "ridgeline/backends/generic/traits.hpp"

namespace ridgeline::cuda {
inline namespace RIDGELINE_ISA {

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

/// How many blocks fit on a multiprocessor of `card`, a cudaDeviceProp, registers aside.
template <class Card>
int resident_blocks(const Card& card, int threads, std::size_t scratch_bytes) {
  const std::size_t bytes = team_memory(scratch_bytes, threads) + card.reservedSharedMemPerBlock;
  return lesser(lesser(card.maxBlocksPerMultiProcessor, card.maxThreadsPerMultiProcessor / threads),
                static_cast<int>(card.sharedMemPerMultiprocessor / bytes));
}

/// `Arch` is a compute capability, such as 86.
template <int Arch>
struct Shapes {
  static constexpr bool has_tf32_tensor_cores = Arch >= 80;
  static constexpr bool has_fp64_tensor_cores = Arch == 80 || Arch == 90 || Arch == 100;

  template <class T>
  using ProductShapes = std::conditional_t<
      std::is_same_v<T, float>, Fp32Products,
      std::conditional_t<has_fp64_tensor_cores, Fp64TensorProducts, Fp64ScalarProducts>>;
  using SplitProductShapes = std::conditional_t<has_tf32_tensor_cores, Tf32Products, ShapeList<>>;
  using HalfProductShapes = std::conditional_t<has_tf32_tensor_cores, HalfProducts, ShapeList<>>;

  // A square tile has the least halo, and a wide one wastes less on some extents.
  template <class T, class Form>
  using PlaneShapes =
      std::conditional_t<Form::arguments == 1 && !Form::is_box && Form::radius == 1 &&
                             sizeof(T) == 4,
                         Planes<T, FusedTile<T, Form, 16, 16>, FusedTile<T, Form, 32, 8>>,
                         std::conditional_t<sizeof(T) == 8 && FusedTile<T, Form, 32, 8>::rows >= 3,
                                            Planes<T, FusedTile<T, Form, 32, 8>>,
                                            Planes<T, FusedTile<T, Form, 16, 16>>>>;
  // A team is one warp, and so needs no barrier.
  template <class T, class Form>
  using LineShapes = Planes<T, FusedLine<T, Form, 32>>;
  template <class T, class Form>
  using SingleStepShapes = Planes<T, SingleStepTile<T, Form, 32>>;
  template <class T, class Form>
  using SchemeShape = TeamPlanes<ShuffledSides, Pack<T>, SchemeTile<T, Form, 32>>;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::cuda
