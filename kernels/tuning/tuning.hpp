// The tile shapes that `ridgeline tune` found fastest on this machine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ridgeline {

struct TuningKey {
  std::string device, kernel, variant, precision, size_class;

  bool operator==(const TuningKey& other) const;
};

/// Problems share a class when their extents round to the same powers of two.
std::string size_class(const std::vector<std::int64_t>& extents);

/// Whether the tuning file holds anything. It is read once; if it is damaged or of another version,
/// that gets one warning on stderr and it counts as empty.
bool has_saved_shapes();

/// The saved winner, or an empty string. A winner chosen among other shapes than the `compiled`
/// ones is stale: it gets one warning and is not used.
std::string saved_shape(const TuningKey& key, const std::vector<std::string>& compiled);

}  // namespace ridgeline
