#include "ridgeline/core/typed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/notes.hpp"

namespace ridgeline {
namespace {

constexpr const char* digits = "0123456789";

}  // namespace

std::string trimmed(const std::string& text) {
  constexpr const char* blanks = " \t\r\n";
  const std::string start = text.substr(0, text.find_last_not_of(blanks) + 1);
  return start.substr(std::min(start.size(), start.find_first_not_of(blanks)));
}

std::string loose(const std::string& name) {
  std::string text = trimmed(name);
  for (char& letter : text) {
    letter =
        letter == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
}

std::string spelled_as(const std::string& name, const std::vector<std::string>& known) {
  if (contains(known, name)) return name;
  for (const std::string& candidate : known) {
    if (loose(candidate) == loose(name)) return candidate;
  }
  return name;
}

Precision precision_named(const std::string& name) {
  if (contains<std::string>({"f32", "fp32", "float32", "float", "single"}, loose(name)))
    return Precision::f32;
  if (contains<std::string>({"f64", "fp64", "float64", "double"}, loose(name)))
    return Precision::f64;
  throw UsageError("unknown precision '" + name + "'; choose from f32, f64");
}

std::optional<std::int64_t> parse_whole(const std::string& text) {
  const std::string number = trimmed(text);
  // Without an exponent, the point in 1.000 may be a thousands separator.
  const bool has_exponent = number.find_first_of("eE") != std::string::npos;
  if (number.empty() ||
      number.find_first_not_of(has_exponent ? "0123456789+-.eE" : "0123456789+-") !=
          std::string::npos) {
    return std::nullopt;
  }
  char* end = nullptr;
  const long double value = std::strtold(number.c_str(), &end);
  if (*end != '\0' || value != std::floor(value)) return std::nullopt;
  if (std::abs(value) >= 0x1p63L) throw std::overflow_error(number);
  return static_cast<std::int64_t>(value);
}

std::optional<double> parse_real(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return end != text.c_str() && trimmed(end).empty() ? std::optional(value) : std::nullopt;
}

std::vector<std::string> split_list(const std::string& text) {
  std::vector<std::string> items;
  std::istringstream list(text);
  for (std::string item; std::getline(list, item, ',');) {
    if (!trimmed(item).empty()) items.push_back(trimmed(item));
  }
  if (items.empty()) throw UsageError("'" + text + "' names nothing");
  return items;
}

std::vector<std::string> split_numbers(const std::string& text) {
  for (std::size_t comma = 0; (comma = text.find(',', comma + 1)) != std::string::npos;) {
    const std::size_t first = text.find_last_not_of(digits, comma - 1) + 1;
    const std::string before = text.substr(first, comma - first);
    const std::string after =
        text.substr(comma + 1, text.find_first_not_of(digits, comma + 1) - comma - 1);
    if (before.empty() || before.size() > 3 || before[0] == '0' || after.size() != 3) continue;
    const int joined = std::stoi(before + after);
    if (after[0] == '0') {
      throw UsageError(
          fmt::format("'{}' is ambiguous: commas separate the items of a list; write {}, or {},{}",
                      text, joined, before, std::stoi(after)));
    }
    if ((joined & (joined - 1)) == 0) {
      warn(fmt::format("'{},{}' is taken as {} and {}; for one number, write {}", before, after,
                       before, after, joined));
    }
  }
  return split_list(text);
}

}  // namespace ridgeline
