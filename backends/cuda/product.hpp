// CUDA's shape of matrix product: the generic one, with copies that go on in the background.
#pragma once

#include "ridgeline/backends/cuda/product_tiles.hpp"
#include "ridgeline/backends/generic/team_product.hpp"

namespace ridgeline::cuda {
inline namespace RIDGELINE_ISA {

struct AsyncCopies {
  static constexpr int most_stages = 8;

  template <class T, int Width>
  struct Piece {
    RIDGELINE_INLINE void start(T* target, const T* source, bool wanted) {
      copy_or_clear<Width>(target, source, wanted);
    }
    RIDGELINE_INLINE void land(T* /*target*/) const {}
  };

  RIDGELINE_INLINE static void commit() { commit_copies(); }
  template <int Pending>
  RIDGELINE_INLINE static void await() {
    await_copies<Pending>();
  }
};

template <class Tile, int Rows, int Columns, int Depth, int Stages, int Teams, int CostPercent>
using Product = TeamProduct<AsyncCopies, Tile, Rows, Columns, Depth, Stages, Teams, CostPercent>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::cuda
