// Facts that the build writes down each time it runs.
#pragma once

#include <optional>
#include <string>

namespace ridgeline {

std::string version();
/// Empty where the source is not a git checkout.
std::optional<std::string> built_commit();
std::optional<bool> built_dirty();
std::string build_type();
/// Why no CUDA worker was built, or an empty string.
std::string cuda_absence();

}  // namespace ridgeline
