// Plain descriptions of a view's memory. The tuned kernels work on these, so that one compiled
// kernel serves every layout, transposed view and subview.
#pragma once

#include <cstdint>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// Whether `address`, and so every multiple of `Pack::width` elements from it, starts a whole pack.
template <class Pack>
bool starts_pack(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % sizeof(Pack) == 0;
}

/// A matrix, or the first of a stack of them.
template <class T>
struct StridedMatrix {
  T* data;
  Index rows, columns;
  Index row_stride, column_stride;
  Index item_stride = 0;

  RIDGELINE_INLINE T* at(Index row, Index column) const {
    return data + row * row_stride + column * column_stride;
  }
  RIDGELINE_INLINE StridedMatrix item(Index number) const {
    return {data + number * item_stride, rows, columns, row_stride, column_stride};
  }
  /// At most `height` by `width` values.
  RIDGELINE_INLINE StridedMatrix part(Index row, Index column, Index height, Index width) const {
    return {at(row, column), lesser(height, rows - row), lesser(width, columns - column),
            row_stride, column_stride};
  }
  RIDGELINE_INLINE StridedMatrix transposed() const {
    return {data, columns, rows, column_stride, row_stride, item_stride};
  }
  StridedMatrix<const T> read_only() const {
    return {data, rows, columns, row_stride, column_stride, item_stride};
  }

  /// The values of a stack of `items`, which may all be the same one.
  Index size(Index items) const { return rows * columns * (item_stride == 0 ? 1 : items); }

  /// Whether its rows can be read and written a pack at a time.
  template <class Pack>
  bool has_packs() const {
    return column_stride == 1 &&
           (!Pack::needs_alignment ||
            (starts_pack<Pack>(data) && (rows == 1 || row_stride % Pack::width == 0) &&
             columns % Pack::width == 0 && item_stride % Pack::width == 0));
  }
};

/// A grid whose x axis is contiguous.
template <class T>
struct PitchedGrid {
  T* data;
  Index row_pitch, plane_pitch;

  RIDGELINE_INLINE T* row(Index z, Index y) const { return data + z * plane_pitch + y * row_pitch; }
  PitchedGrid<const T> read_only() const { return {data, row_pitch, plane_pitch}; }

  template <class Pack>
  bool rows_start_packs() const {
    return starts_pack<Pack>(data) && row_pitch % Pack::width == 0 &&
           plane_pitch % Pack::width == 0;
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
