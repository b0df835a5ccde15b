// Names come from files, command lines and users' kernels, and must not steer a terminal.
#pragma once

#include <string>
#include <string_view>

namespace ridgeline {

/// The bytes of the character that `text` starts with; 0 for a control character or broken UTF-8.
inline std::size_t printable_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || length > text.size()) return 0;
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xc0U) != 0x80) return 0;
  }
  const bool is_c1_control = lead == 0xc2 && byte(1) < 0xa0;
  const bool is_overlong = (lead == 0xe0 && byte(1) < 0xa0) || (lead == 0xf0 && byte(1) < 0x90);
  return is_c1_control || is_overlong ? 0 : length;
}

/// Tabs and line ends become spaces, unless they are among `kept`. Other control characters, and
/// bytes that are not UTF-8, become escapes such as \x1b.
inline std::string printable(std::string_view text, std::string_view kept = "") {
  constexpr std::string_view digits = "0123456789abcdef", blanks = "\t\n\r";
  std::string result;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    const auto byte = static_cast<unsigned char>(text[0]);
    if (length > 0) {
      result += text.substr(0, length);
    } else if (blanks.find(text[0]) != std::string_view::npos) {
      result += kept.find(text[0]) != std::string_view::npos ? text[0] : ' ';
    } else {
      result += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
    text.remove_prefix(length > 0 ? length : 1);
  }
  return result;
}

}  // namespace ridgeline
