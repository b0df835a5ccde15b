// What is said on stderr. A failure to say it never stops the work.
#pragma once

#include <cstdio>
#include <string>
#include <utility>

#include "ridgeline/core/printable.hpp"

namespace ridgeline {

/// At most about `most` characters: the start and the end of a text that may quote a user's file.
inline std::string excerpt(const std::string& text, std::size_t most = 600) {
  if (text.size() <= most) return text;
  const auto boundary = [&](std::size_t at) {
    while (at > 0 && (text[at] & 0xc0) == 0x80) --at;  // within a UTF-8 character
    return at;
  };
  return text.substr(0, boundary(most / 2)) + " [...] " +
         text.substr(boundary(text.size() - most / 2));
}

/// Whether a terminal's last line shows progress, which the next note replaces.
inline bool progress_is_shown = false;

/// Text that is laid out already, in which any names have been made printable.
inline void note(const std::string& text, const char* end) {
  const char* const erase = std::exchange(progress_is_shown, false) ? "\r\x1b[K" : "";
  std::fputs((erase + text + end).c_str(), stderr);
}

/// One line, which may quote anything.
inline void note(const std::string& line) {
  note(printable(line, "\t"), "\n");
}

inline void warn(const std::string& text) {
  note("ridgeline: warning: " + excerpt(text));
}

}  // namespace ridgeline
