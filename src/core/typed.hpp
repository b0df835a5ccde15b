// Names, numbers and lists as people type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/precision.hpp"

namespace ridgeline {

std::string trimmed(const std::string& text);

/// Trimmed, in lower case, and with hyphens for underscores.
std::string loose(const std::string& name);

/// The one of `known` that `name` is, or else that it loosely is; failing that, `name` itself.
std::string spelled_as(const std::string& name, const std::vector<std::string>& known);

/// Takes any of the usual names, such as fp32 or double. Throws UsageError.
Precision precision_named(const std::string& name);

/// Decimal digits, or a form such as 1e3 or 2.5e4 that is whole. Throws std::overflow_error.
std::optional<std::int64_t> parse_whole(const std::string& text);

/// Empty unless all of the text is one number.
std::optional<double> parse_real(const std::string& text);

/// The trimmed items of a list with commas.
std::vector<std::string> split_list(const std::string& text);

/// The same for whole numbers and sizes. Throws UsageError where a comma can only be a thousands
/// separator, as in 1,024, and warns where it may well be one, as in 8,192.
std::vector<std::string> split_numbers(const std::string& text);

}  // namespace ridgeline
