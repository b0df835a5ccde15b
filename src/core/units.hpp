// Quantities in the few characters that a table has for them.
#pragma once

#include <optional>
#include <string>

namespace ridgeline {

/// Three significant digits, or all of those before the point.
std::string number_text(double value);
/// The same, or nothing for what is not known.
std::string figure_text(const std::optional<double>& value);
/// "93.1%" for 0.931, or nothing.
std::string percent_text(const std::optional<double>& fraction);
/// "12.3 ms".
std::string seconds_text(double seconds);
/// "1.50 GB", in powers of ten, as traffic is counted.
std::string bytes_text(double bytes);
/// "512 KiB", in powers of two, as caches are built.
std::string capacity_text(double bytes);

}  // namespace ridgeline
