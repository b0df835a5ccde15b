// VTK's XML formats, for ParaView.
#pragma once

#include <string>
#include <string_view>

#include "ridgeline/arrays/array_file.hpp"

namespace ridgeline {

/// An image (.vti) whose points are the cells' centres, with one array, `f`.
Frame vti_frame(const Triple& extents, const std::array<double, 3>& spacing, int word_bytes,
                double time);

/// The array of an image that vti_frame() made, with three axes. Reads only the head, and checks it
/// against the file's length. Throws UsageError with the cause.
ArrayFile open_vti(const std::string& path);

/// Whether a file starts as vti_frame() makes it for that time.
bool is_vti_at(const std::string& path, double time);

// A collection (.pvd) is its head, an entry for each image, and its tail.
inline constexpr std::string_view pvd_head =
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
inline constexpr std::string_view pvd_tail = "  </Collection>\n</VTKFile>\n";

/// `file` is relative to the collection.
std::string pvd_entry(double time, const std::string& file);

/// `name` itself if XML can hold it, which takes UTF-8 without control characters. Otherwise every
/// byte that is not printable ASCII is spelled as in %E9.
std::string name_for_xml(const std::string& name);

}  // namespace ridgeline
