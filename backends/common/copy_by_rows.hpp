// How one thread lays a part of a matrix out by rows, whatever its strides.
#pragma once

#include "ridgeline/backends/common/strided.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// Rows of `target` are `pitch` apart, and have room for whole packs.
template <class Pack, class T>
RIDGELINE_OUT_OF_LINE void copy_by_rows(const StridedMatrix<const T>& given, T* target,
                                        Index pitch) {
  const StridedMatrix<const T> source = given.item(0);  // a copy that no store can change
  constexpr int width = Pack::width;
  const auto rows = static_cast<int>(source.rows);
  const auto columns = static_cast<int>(source.columns);
  if (source.column_stride == 1) {
    for (int i = 0; i < rows; ++i, target += pitch) {
      const T* const row = source.at(i, 0);
      const T* const ahead = source.at(lesser(i + 4, rows - 1), 0);
      int j = 0;
      for (; j + width <= columns; j += width) {
        Pack::prefetch(ahead + j);
        Pack::load(row + j).store(target + j);
      }
      if (j < columns) Pack::load_first(row + j, columns - j).store(target + j);
    }
  } else if (source.row_stride == 1) {
    // Square by square, down the columns, and so along the source's memory.
    for (int j = 0; j < columns; j += width) {
      const Index ahead = lesser(width, greater(0, columns - j - width)) * source.column_stride;
      for (int i = 0; i < rows; i += width) {
        const int height = lesser(width, rows - i);
        Pack square[width];
        RIDGELINE_UNROLL
        for (int line = 0; line < width; ++line) {
          const T* const column =
              source.data + i + lesser(j + line, columns - 1) * source.column_stride;
          Pack::prefetch(column + ahead);
          square[line] = Pack::load_first(column, height);
        }
        Pack::transpose(square);
        RIDGELINE_UNROLL
        for (int line = 0; line < width; ++line) {
          if (line < height) square[line].store(target + (i + line) * pitch + j);
        }
      }
    }
  } else {
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns; ++j) target[i * pitch + j] = *source.at(i, j);
    }
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
