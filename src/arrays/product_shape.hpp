// The shape of a product of two arrays, by the rules of NumPy's matmul.
#pragma once

#include "ridgeline/arrays/array_file.hpp"
#include "ridgeline/core/problem.hpp"

namespace ridgeline {

/// An axis of a stack of products. Its strides count matrices, and are 0 where one is broadcast.
struct StackAxis {
  std::int64_t extent = 1, a_stride = 0, b_stride = 0, c_stride = 1;
};

/// A vector is a row on the left, and a column on the right. Axes before the last two make a stack
/// of matrices, and are broadcast.
struct ProductShape {
  /// Throws UsageError if they do not fit.
  ProductShape(const ArrayFile& a, const ArrayFile& b);

  /// Which of an operand's matrices goes into a matrix of the result. `stride` names the operand.
  std::int64_t matrix_for(std::int64_t product, std::int64_t StackAxis::*stride) const;
  StackAxis longest_axis() const;

  std::int64_t m, n, k, products = 1;
  std::vector<std::int64_t> result;
  /// From the fastest to the slowest. Neighbours that are broadcast alike are merged.
  std::vector<StackAxis> axes;
};

}  // namespace ridgeline
