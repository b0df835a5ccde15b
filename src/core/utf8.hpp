#pragma once

#include <string>

namespace ridgeline {

bool is_utf8(const std::string& text);

}  // namespace ridgeline
