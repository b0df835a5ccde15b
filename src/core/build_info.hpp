// Facts that the build writes down each time it runs.
#pragma once

#include <map>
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
/// The baselines in other programming models that were not built, and why.
std::map<std::string, std::string> absent_models();

}  // namespace ridgeline
