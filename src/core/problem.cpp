#include "ridgeline/core/problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/typed.hpp"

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

bool Problem::has_equal_sides() const {
  const std::vector<std::int64_t> all = sides();
  return std::adjacent_find(all.begin(), all.end(), std::not_equal_to()) == all.end();
}

std::string Problem::form() const {
  return (layout == "nn" ? "" : ", " + layout) +
         (batch == 1 ? "" : fmt::format(", batch {}", batch));
}

std::string Problem::text() const {
  const std::vector<std::int64_t> lengths = sides();
  std::string result = fmt::format("{}", fmt::join(lengths, "x"));
  if (lengths.size() < extents.size()) {
    result += fmt::format(", {} step{}", steps(), steps() == 1 ? "" : "s");
  }
  return result + form();
}

std::vector<std::int64_t> parse_size(const std::string& text) {
  std::vector<std::int64_t> size;
  std::string plain = text;
  constexpr std::string_view times = "\xc3\x97";  // the multiplication sign
  for (std::size_t at = 0; (at = plain.find(times)) != std::string::npos;)
    plain.replace(at, times.size(), "x");
  for (std::size_t start = 0; start <= plain.size();) {
    const std::size_t end = std::min(plain.find_first_of("xX*", start), plain.size());
    std::optional<std::int64_t> extent;
    try {
      extent = parse_whole(plain.substr(start, end - start));
    } catch (const std::overflow_error&) {
      throw UsageError(fmt::format("size '{}' overflows a 64-bit count", text));
    }
    if (!extent) {
      throw UsageError(fmt::format(
          "size '{}' is malformed; write whole numbers, as in 512 or 500x300x700", text));
    }
    if (*extent <= 0) {
      throw UsageError(
          fmt::format("size '{}' has extent {}; each must be positive", text, *extent));
    }
    size.push_back(*extent);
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
