// VTK's XML formats, for ParaView.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ridgeline/arrays/array_file.hpp"

namespace ridgeline {

/// An image (.vti) whose points are the cells' centres, with one array, `f`.
Frame vti_frame(const Triple& extents, const std::array<double, 3>& spacing, int word_bytes,
                double time);

/// A collection (.pvd) of the images at these times, named relative to itself.
std::string pvd_text(const std::vector<std::pair<double, std::string>>& images);

}  // namespace ridgeline
