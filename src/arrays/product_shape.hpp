// The shape of a product of two arrays, by the rules of NumPy's matmul.
#pragma once

#include "ridgeline/arrays/array_file.hpp"
#include "ridgeline/core/problem.hpp"

namespace ridgeline {

/// A vector is a row on the left, and a column on the right. Axes before the last two make a stack
/// of matrices, and are broadcast.
struct ProductShape {
  /// Throws UsageError if they do not fit.
  ProductShape(const ArrayFile& a, const ArrayFile& b);

  std::int64_t m, n, k, items = 1;
  std::vector<std::int64_t> stack, result;
};

/// Whether an operand is one matrix, which serves the whole stack.
bool is_one_matrix(const ArrayFile& operand);

/// Reads an operand by rows, as one matrix for each item of `stack`.
template <class T>
void read_stack(const ArrayFile& operand, const std::vector<std::int64_t>& stack, T* target);

}  // namespace ridgeline
