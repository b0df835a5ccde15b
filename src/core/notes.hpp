// What is said on stderr. A failure to say it never stops the work.
#pragma once

#include <cstdio>
#include <string>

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

inline void note(const std::string& line, const char* end = "\n") {
  std::fputs((line + end).c_str(), stderr);
}

inline void warn(const std::string& text) {
  note("ridgeline: warning: " + excerpt(text));
}

}  // namespace ridgeline
