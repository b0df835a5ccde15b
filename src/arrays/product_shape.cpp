#include "ridgeline/arrays/product_shape.hpp"

#include <fmt/format.h>

#include <functional>
#include <numeric>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/core/error.hpp"

namespace ridgeline {
namespace {

using Shape = std::vector<std::int64_t>;

Shape stack_of(const ArrayFile& operand) {
  const Shape& shape = operand.shape;
  return {shape.begin(), shape.size() > 2 ? shape.end() - 2 : shape.begin()};
}

std::int64_t count_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), Count(1), std::multiplies<>()).value();
}

/// The stacks have as many axes as the result's, and are not empty.
std::vector<StackAxis> merged_axes(const Shape& a, const Shape& b) {
  std::vector<StackAxis> axes;
  std::int64_t a_inner = 1, b_inner = 1, c_inner = 1;
  for (std::size_t at = a.size(); at-- > 0;) {
    const StackAxis axis{std::max(a[at], b[at]), a[at] > 1 ? a_inner : 0, b[at] > 1 ? b_inner : 0,
                         c_inner};
    if (axis.extent == 1) continue;
    const auto broadcasts = [](const StackAxis& one) {
      return std::pair(one.a_stride == 0, one.b_stride == 0);
    };
    if (!axes.empty() && broadcasts(axes.back()) == broadcasts(axis)) {
      axes.back().extent *= axis.extent;
    } else {
      axes.push_back(axis);
    }
    a_inner *= a[at], b_inner *= b[at], c_inner *= axis.extent;
  }
  return axes;
}

}  // namespace

ProductShape::ProductShape(const ArrayFile& a, const ArrayFile& b) {
  for (const ArrayFile* operand : {&a, &b}) {
    if (!operand->shape.empty()) continue;
    throw UsageError(fmt::format(
        "'{}' has shape (); matmul takes vectors, matrices and stacks of them", operand->path));
  }
  const auto refuse = [&](const char* rule) {
    throw UsageError(fmt::format("the shapes do not match: '{}' is {} and '{}' is {}; {}", a.path,
                                 shape_text(a.shape), b.path, shape_text(b.shape), rule));
  };
  const bool has_rows = a.shape.size() > 1, has_columns = b.shape.size() > 1;
  m = has_rows ? a.shape.end()[-2] : 1;
  n = has_columns ? b.shape.back() : 1;
  k = a.shape.back();
  if (k != b.shape.end()[has_columns ? -2 : -1]) refuse("A needs as many columns as B has rows");

  Shape a_stack = stack_of(a), b_stack = stack_of(b);
  const std::size_t rank = std::max(a_stack.size(), b_stack.size());
  for (Shape* stack : {&a_stack, &b_stack}) stack->insert(stack->begin(), rank - stack->size(), 1);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    result.push_back(a_stack[axis] == 1 ? b_stack[axis] : a_stack[axis]);
    if (b_stack[axis] != 1 && b_stack[axis] != result.back())
      refuse("their stacks must be equal along each axis, or 1 in one of them");
  }
  try {
    products = count_of(result);
  } catch (const std::overflow_error&) {
    refuse("their stacks make more than 2^63 products");
  }
  if (products > 0) axes = merged_axes(a_stack, b_stack);
  if (has_rows) result.push_back(m);
  if (has_columns) result.push_back(n);
}

std::int64_t ProductShape::matrix_for(std::int64_t product, std::int64_t StackAxis::*stride) const {
  std::int64_t matrix = 0;
  for (const StackAxis& axis : axes) matrix += product / axis.c_stride % axis.extent * axis.*stride;
  return matrix;
}

StackAxis ProductShape::longest_axis() const {
  StackAxis longest;
  for (const StackAxis& axis : axes) {
    if (axis.extent > longest.extent) longest = axis;
  }
  return longest;
}

}  // namespace ridgeline
