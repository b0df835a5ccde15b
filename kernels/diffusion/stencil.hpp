// One forward-Euler update of a cell, or of a pack of cells, from its six neighbours.
#pragma once

#include "ridgeline/backends/traits.hpp"

namespace ridgeline::detail {

struct GridExtents {
  int x, y, z;
  Index cells() const { return Index{x} * y * z; }
};

/// kappa dt / h^2 along each axis.
template <class T>
struct Rates {
  T x, y, z;
  bool uniform() const { return x == y && y == z; }
};

/// The update adds a multiple of differences to the cell. Seven rounded weights would not sum to
/// one, and in FP32 would visibly leak mass. Equal rates allow a shorter form, provided that
/// 6 f is never rounded on its own.
///
/// What arrives last is added last: west and east, out of a CPU's shuffles; or with `AboveLast`,
/// the plane that the level before has only just made.
template <bool Uniform, bool AboveLast = false, class T, class Value>
RIDGELINE_INLINE Value diffuse_cell(const Rates<T>& rates, const Value& centre, const Value& west,
                                    const Value& east, const Value& north, const Value& south,
                                    const Value& below, const Value& above) {
  if constexpr (Uniform && has_fused_multiply_add) {
    const Value sum = AboveLast ? (((west + east) + (north + south)) + below) + above
                                : ((north + south) + (below + above)) + (west + east);
    return centre + rates.x * (sum + T{-6} * centre);
  } else {
    const Value change = rates.x * ((west + east) + T{-2} * centre) +
                         rates.y * ((north + south) + T{-2} * centre) +
                         rates.z * ((below + T{-2} * centre) + above);
    return centre + change;
  }
}

template <class T>
struct StepOperands {
  PitchedGrid<const T> in;
  PitchedGrid<T> out;
  GridExtents extents;
  Rates<T> rates;
};

template <bool Uniform, class T>
RIDGELINE_INLINE void step_cell(const StepOperands<T>& step, int x, int y, int z) {
  const auto& [in, out, n, rates] = step;
  const T* const cell = in.row(z, y) + x;
  out.row(z, y)[x] = diffuse_cell<Uniform>(
      rates, *cell, cell[x > 0 ? -1 : 0], cell[x + 1 < n.x ? 1 : 0],
      cell[y > 0 ? -in.row_pitch : 0], cell[y + 1 < n.y ? in.row_pitch : 0],
      cell[z > 0 ? -in.plane_pitch : 0], cell[z + 1 < n.z ? in.plane_pitch : 0]);
}

/// Whether both grids can be read and written in whole, aligned packs.
template <class Pack, class T>
bool has_packs(const StepOperands<T>& step) {
  return step.extents.x % Pack::width == 0 && step.in.template rows_start_packs<Pack>() &&
         step.out.template rows_start_packs<Pack>();
}

/// Whether the output is too large to stay in cache, and can be stored past it.
template <class Backend, class Pack, class T>
bool should_stream(const StepOperands<T>& step, int sharers = 1) {
  return sharers * step.extents.cells() * Index{sizeof(T)} > Backend::streaming_bytes &&
         step.out.template rows_start_packs<Pack>();
}

}  // namespace ridgeline::detail
