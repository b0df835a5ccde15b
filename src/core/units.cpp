#include "ridgeline/core/units.hpp"

#include <fmt/format.h>

#include <cmath>
#include <initializer_list>

namespace ridgeline {
namespace {

std::string scaled(double value, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= step - 0.5 && unit + 1 != units.end(); ++unit) value /= step;
  return (value == std::floor(value) ? fmt::format("{:.0f}", value) : number_text(value)) + " " +
         *unit;
}

}  // namespace

std::string number_text(double value) {
  const double size = std::abs(value);
  return fmt::format("{:.{}f}", value,
                     size >= 99.95    ? 0
                     : size >= 9.995  ? 1
                     : size >= 0.0995 ? 2
                                      : 3);
}

std::string figure_text(const std::optional<double>& value) {
  return value ? number_text(*value) : "";
}

std::string percent_text(const std::optional<double>& fraction) {
  return fraction ? fmt::format("{:.1f}%", 100 * *fraction) : "";
}

std::string seconds_text(double seconds) {
  return scaled(seconds * 1e9, 1000, {"ns", "us", "ms", "s"});
}

std::string bytes_text(double bytes) {
  return scaled(bytes, 1000, {"B", "kB", "MB", "GB", "TB", "PB", "EB"});
}

std::string capacity_text(double bytes) {
  return scaled(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

}  // namespace ridgeline
