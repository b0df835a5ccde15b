#include "ridgeline/core/utf8.hpp"

#include <cstdint>

namespace ridgeline {

bool is_utf8(const std::string& text) {
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    if (lead < 0x80) continue;
    if (lead < 0xc2 || lead > 0xf4) return false;
    const unsigned following = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    std::uint32_t code = lead & (0x3fU >> following);
    for (unsigned count = 0; count < following; ++count, ++at) {
      if (at == text.size() || (text[at] & 0xc0) != 0x80) return false;
      code = code << 6U | (text[at] & 0x3fU);
    }
    const bool is_overlong = (following == 2 && code < 0x800) || (following == 3 && code < 0x10000);
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    if (is_overlong || is_surrogate || code > 0x10ffff) return false;
  }
  return true;
}

}  // namespace ridgeline
