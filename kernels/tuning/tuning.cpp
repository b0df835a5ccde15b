#include "ridgeline/kernels/tuning/tuning.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "ridgeline/core/printable.hpp"
#include "ridgeline/kernels/tuning/file.hpp"

namespace ridgeline {
namespace {

void warn(const std::string& problem) {
  std::fprintf(stderr,
               "ridgeline: warning: %s: %s; using the default shapes (ridgeline tune renews it)\n",
               printable(tuning_path()).c_str(), printable(problem).c_str());
}

const std::vector<TuningEntry>& saved_entries() {
  static const std::vector<TuningEntry> entries = []() -> std::vector<TuningEntry> {
#ifdef RIDGELINE_DEFAULT_SHAPES_ONLY
    return {};
#else
    try {
      return read_tuning(tuning_path());
    } catch (const std::exception& fault) {
      warn(fault.what());
      return {};
    }
#endif
  }();
  return entries;
}

}  // namespace

bool TuningKey::operator==(const TuningKey& other) const {
  return std::tie(size_class, device, kernel, variant, precision) ==
         std::tie(other.size_class, other.device, other.kernel, other.variant, other.precision);
}

std::string size_class(const std::vector<std::int64_t>& extents) {
  std::string text;
  for (const std::int64_t extent : extents) {
    const long power = std::lround(std::log2(static_cast<double>(extent)));
    text += (text.empty() ? "" : "x") + std::to_string(std::uint64_t{1} << power);
  }
  return text;
}

bool has_saved_shapes() {
  return !saved_entries().empty();
}

std::string saved_shape(const TuningKey& key, const std::vector<std::string>& compiled) {
  for (const TuningEntry& entry : saved_entries()) {
    if (!(entry.key == key)) continue;
    // Shapes that were added since do not undo the choice.
    const auto is_compiled = [&](const std::string& shape) {
      return std::count(compiled.begin(), compiled.end(), shape) > 0;
    };
    if (is_compiled(entry.shape) &&
        std::all_of(entry.among.begin(), entry.among.end(), is_compiled)) {
      return entry.shape;
    }
    static std::atomic<bool> warned{false};
    if (!warned.exchange(true))
      warn("it is stale, for this build has other " + key.kernel + " shapes");
  }
  return "";
}

std::string tuning_path() {
  if (const char* path = std::getenv("RIDGELINE_TUNING")) return path;
  const char* config = std::getenv("XDG_CONFIG_HOME");
  if (config != nullptr && *config != '\0') return std::string(config) + "/ridgeline/tuning.json";
  const char* home = std::getenv("HOME");
  return home != nullptr ? std::string(home) + "/.config/ridgeline/tuning.json" : "";
}

}  // namespace ridgeline
