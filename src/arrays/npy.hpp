// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <string>

#include "ridgeline/arrays/array_file.hpp"

namespace ridgeline {

/// Reads only the header, and checks it against the file's length. Throws UsageError with the
/// cause.
ArrayFile open_npy(const std::string& path);

Frame npy_frame(const std::vector<std::int64_t>& shape, int word_bytes);

}  // namespace ridgeline
