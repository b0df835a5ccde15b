// Copies one grid to another, or swaps them.
#pragma once

#include "ridgeline/kernels/stencil/step.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class T>
struct CopyGrid {
  PitchedGrid<const T> in;
  PitchedGrid<T> out;
  GridExtents n;
  Index in_stride = 1, out_stride = 1;  // along x
  bool swaps = false;  // the input, which is then writable, gets the output's cells

  RIDGELINE_INLINE bool copies_rows() const { return in_stride == 1 && out_stride == 1 && !swaps; }
};

/// For a GPU: a thread takes a few cells far apart, in 32 bits where they suffice.
template <class T>
struct CopyCells {
  static constexpr int each = 4;
  CopyGrid<T> copy;
  Index cells, threads;

  template <class Integer>
  RIDGELINE_INLINE void run(Integer first) const {
    const Integer nx = copy.n.x, ny = copy.n.y;
    // All loads come before the stores, which might otherwise change them.
    const T* from[each];
    T *to[each], values[each], others[each];
    RIDGELINE_UNROLL
    for (int part = 0; part < each; ++part) {
      const Integer at = first + part * static_cast<Integer>(threads);
      if (at >= static_cast<Integer>(cells)) break;
      const Integer row = at / nx, x = at - row * nx, z = row / ny, y = row - z * ny;
      from[part] = copy.in.row(z, y) + x * copy.in_stride,
      to[part] = copy.out.row(z, y) + x * copy.out_stride;
      values[part] = *from[part], others[part] = copy.swaps ? *to[part] : 0;
    }
    RIDGELINE_UNROLL
    for (int part = 0; part < each; ++part) {
      if (first + part * static_cast<Integer>(threads) >= static_cast<Integer>(cells)) break;
      *to[part] = values[part];
      if (copy.swaps) *const_cast<T*>(from[part]) = others[part];
    }
  }
  KOKKOS_FUNCTION void operator()(Index thread) const {
    cells <= INT32_MAX ? run(static_cast<std::uint32_t>(thread)) : run(thread);
  }
};

/// For a CPU: an item is a strip of a row. Rows come first, as a transposed copy's share their
/// lines.
template <class T>
struct CopyStrips {
  static constexpr Index length = 4096;
  CopyGrid<T> copy;

  KOKKOS_FUNCTION void operator()(Index item) const {
    const CopyGrid<T> own = copy;  // which no store can change
    const Index rows = Index{own.n.y} * own.n.z, row = item % rows, first = item / rows * length;
    const T* const from = own.in.row(row / own.n.y, row % own.n.y);
    T* const to = own.out.row(row / own.n.y, row % own.n.y);
    const Index last = lesser<Index>(own.n.x, first + length);
    if (own.copies_rows()) {
      memcpy(to + first, from + first, (last - first) * sizeof(T));
      return;
    }
    for (Index x = first; x < last; ++x) {
      const T value = from[x * own.in_stride];
      if (own.swaps) const_cast<T*>(from)[x * own.in_stride] = to[x * own.out_stride];
      to[x * own.out_stride] = value;
    }
  }
};

template <class Space, class T>
RIDGELINE_SHARED void copy_grid(const Space& space, const CopyGrid<T>& copy) {
  const char* const label = "ridgeline::stencil::copy";
  const GridExtents& n = copy.n;
  if constexpr (is_host_space<Space>) {
    launch_range(label, space, ceil_div<Index>(n.x, CopyStrips<T>::length) * n.y * n.z,
                 CopyStrips<T>{copy});
  } else {
    const auto is_dense = [&](const auto& grid) {
      return (n.y == 1 || grid.row_pitch == n.x) &&
             (n.z == 1 || grid.plane_pitch == Index{n.x} * n.y);
    };
    if (copy.copies_rows() && is_dense(copy.in) && is_dense(copy.out))
      return Traits<Space>::library_copy(space, copy.out.data, copy.in.data, n.cells() * sizeof(T));
    const auto threads = ceil_div<Index>(n.cells(), CopyCells<T>::each);
    launch_range<typename Traits<Space>::ItemBounds>(label, space, threads,
                                                     CopyCells<T>{copy, n.cells(), threads});
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
