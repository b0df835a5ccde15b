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

  stack = stack_of(a);
  Shape other = stack_of(b);
  if (stack.size() < other.size()) stack.swap(other);
  other.insert(other.begin(), stack.size() - other.size(), 1);
  for (std::size_t axis = 0; axis < stack.size(); ++axis) {
    if (stack[axis] == 1) stack[axis] = other[axis];
    if (other[axis] != 1 && other[axis] != stack[axis])
      refuse("their stacks must be equal along each axis, or 1 in one of them");
  }
  result = stack;
  if (has_rows) result.push_back(m);
  if (has_columns) result.push_back(n);
  try {
    items = count_of(stack);
  } catch (const std::overflow_error&) {
    refuse("their stacks make more than 2^63 products");
  }
}

bool is_one_matrix(const ArrayFile& operand) {
  const Shape stack = stack_of(operand);
  return std::all_of(stack.begin(), stack.end(), [](std::int64_t extent) { return extent == 1; });
}

template <class T>
void read_stack(const ArrayFile& operand, const Shape& stack, T* target) {
  Shape wanted = stack;
  wanted.insert(wanted.end(),
                operand.shape.begin() + static_cast<std::ptrdiff_t>(stack_of(operand).size()),
                operand.shape.end());
  const std::int64_t count = count_of(wanted);
  if (count == 0) return;
  if (operand.shape.size() <= 3 && count == count_of(operand.shape))
    return read_region(operand, whole_region(target, as_triple(operand.shape)));

  ArrayFile flat = operand;
  flat.shape = {count_of(operand.shape)};
  std::vector<T> values(flat.shape.front());
  read_region(flat, whole_region(values.data(), as_triple(flat.shape)));
  // Strides from the last axis back, with 0 along those that are broadcast.
  Shape strides(std::max(wanted.size(), operand.shape.size()));
  std::int64_t inner = 1;
  for (std::size_t back = 0; back < operand.shape.size(); ++back) {
    const std::int64_t extent = operand.shape.rbegin()[static_cast<std::ptrdiff_t>(back)];
    if (extent > 1)
      strides[back] = operand.fortran_order ? flat.shape.front() / inner / extent : inner;
    inner *= extent;
  }
  std::reverse(wanted.begin(), wanted.end());
  for (std::int64_t row = 0; row < count / wanted.front(); ++row) {
    std::int64_t start = 0, rest = row;
    for (std::size_t back = 1; back < wanted.size(); rest /= wanted[back++])
      start += rest % wanted[back] * strides[back];
    for (std::int64_t column = 0; column < wanted.front(); ++column)
      *target++ = values[start + column * strides.front()];
  }
}

template void read_stack(const ArrayFile&, const Shape&, float*);
template void read_stack(const ArrayFile&, const Shape&, double*);

}  // namespace ridgeline
