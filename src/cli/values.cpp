#include "ridgeline/cli/values.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ridgeline/core/error.hpp"

namespace ridgeline {

std::int64_t whole_between(const std::string& text, std::int64_t least, std::int64_t most) {
  try {
    const std::optional<std::int64_t> value = parse_whole(text);
    if (value && *value >= least && *value <= most) return *value;
  } catch (const std::overflow_error&) {  // NOLINT(bugprone-empty-catch)
  }
  throw UsageError(fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
}

double positive_number(const std::string& text, bool or_zero,
                       const std::map<std::string, double>& units) {
  char* end = nullptr;
  double value = std::strtod(text.c_str(), &end);
  const std::string unit = loose(end);
  if (!unit.empty()) value *= units.count(unit) > 0 ? units.at(unit) : NAN;
  if (end != text.c_str() && std::isfinite(value) && (value > 0 || (or_zero && value == 0)))
    return value;
  throw UsageError(
      fmt::format("'{}' is not {}a positive number{}", text, or_zero ? "0 or " : "",
                  unit[0] == ',' ? "; write a point for the decimals, and no commas" : ""));
}

Format format_among(const std::string& text, const std::map<std::string, Format>& formats) {
  const auto found = formats.find(loose(text) == "md" ? "markdown" : loose(text));
  if (found != formats.end()) return found->second;
  std::string names;
  for (const auto& [name, format] : formats) names += (names.empty() ? "" : ", ") + name;
  throw UsageError("unknown format '" + text + "'; choose from " + names);
}

}  // namespace ridgeline
