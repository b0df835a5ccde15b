#include "ridgeline/core/problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <string_view>

#include "ridgeline/core/error.hpp"

namespace ridgeline {

std::int64_t Problem::operator[](const std::string& axis) const {
  for (const auto& [name, extent] : extents) {
    if (name == axis) return extent;
  }
  throw std::out_of_range("the problem has no axis '" + axis + "'");
}

std::int64_t Problem::steps() const {
  return !extents.empty() && extents.back().first == "steps" ? extents.back().second : 1;
}

std::vector<std::int64_t> Problem::sides() const {
  std::vector<std::int64_t> result;
  for (const auto& [name, extent] : extents) {
    if (name != "steps") result.push_back(extent);
  }
  return result;
}

std::string Problem::text() const {
  const std::vector<std::int64_t> lengths = sides();
  std::string result = fmt::format("{}", fmt::join(lengths, "x"));
  if (lengths.size() < extents.size()) {
    result += fmt::format(", {} step{}", steps(), steps() == 1 ? "" : "s");
  }
  return result;
}

std::vector<std::int64_t> parse_size(const std::string& text) {
  std::vector<std::int64_t> size;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of("xX", start), text.size());
    std::int64_t extent = 0;
    const auto [stop, fault] = std::from_chars(text.data() + start, text.data() + end, extent);
    if (fault == std::errc::result_out_of_range) {
      throw UsageError(fmt::format("size '{}' overflows a 64-bit count", text));
    }
    if (fault != std::errc() || stop != text.data() + end) {
      throw UsageError(fmt::format(
          "size '{}' is malformed; write whole numbers, as in 512 or 500x300x700", text));
    }
    if (extent <= 0) {
      throw UsageError(fmt::format("size '{}' has extent {}; each must be positive", text, extent));
    }
    size.push_back(extent);
    start = end + 1;
  }
  return size;
}

Problem make_problem(const std::string& kernel, const std::vector<std::string>& axes,
                     const std::vector<std::int64_t>& size, std::int64_t steps) {
  if (size.size() != 1 && size.size() != axes.size()) {
    throw UsageError(fmt::format(
        "{}: size {} has {} extents; give one number{}", kernel, fmt::join(size, "x"), size.size(),
        axes.size() > 1 ? fmt::format(", or {} for {}", axes.size(), fmt::join(axes, ", ")) : ""));
  }
  Problem problem;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    problem.extents.emplace_back(axes[axis], size[size.size() == 1 ? 0 : axis]);
  }
  if (steps > 0) problem.extents.emplace_back("steps", steps);
  return problem;
}

Count operator+(Count a, Count b) {
  if (__builtin_add_overflow(a.value_, b.value_, &a.value_)) throw std::overflow_error("sum");
  return a;
}

Count operator*(Count a, Count b) {
  if (__builtin_mul_overflow(a.value_, b.value_, &a.value_)) throw std::overflow_error("product");
  return a;
}

}  // namespace ridgeline
