// VTK's XML formats, for ParaView.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ridgeline/arrays/array_file.hpp"

namespace ridgeline {

/// An image (.vti) whose points are the cells' centres, with one array, `f`.
Frame vti_frame(const Triple& extents, const std::array<double, 3>& spacing, int word_bytes,
                double time);

// A collection (.pvd) is its head, an entry for each image, and its tail.
inline constexpr std::string_view pvd_head =
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
inline constexpr std::string_view pvd_tail = "  </Collection>\n</VTKFile>\n";

/// `file` is relative to the collection.
std::string pvd_entry(double time, const std::string& file);

/// A collection up to the entry of `file`, or else up to its tail. Nothing if it is not of our
/// making.
std::optional<std::string> pvd_before(const std::string& text, const std::string& file);

}  // namespace ridgeline
