#include "ridgeline/core/utf8.hpp"

#include <nlohmann/json.hpp>

namespace ridgeline {

bool is_utf8(const std::string& text) {
  try {
    return !nlohmann::json(text).dump().empty();
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

}  // namespace ridgeline
