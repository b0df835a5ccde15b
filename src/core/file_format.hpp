// The formats that Ridgeline writes, and what a file's name says of its format.
#pragma once

#include <string>
#include <vector>

namespace ridgeline {

enum class Format { table, markdown, csv, html, json, npy, vti };

/// The one of `offered` that the extension of `path` names, in any case, or else the first. Throws
/// UsageError if it names another format.
Format format_for(const std::string& path, const std::vector<Format>& offered);

}  // namespace ridgeline
