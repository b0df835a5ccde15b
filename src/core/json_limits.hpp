// Bounds on the JSON that is read. The library copies and prints values by recursion, and looks
// members up one by one, so a file past these would crash or stall it.
#pragma once

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace ridgeline {

inline constexpr std::size_t deepest_json = 64, most_json_members = 1024;

inline void check_json_limits(const std::string& text) {
  std::vector<std::size_t> members;  // of each open object or list
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') quoted = !quoted;
    if (quoted) {
      if (letter == '\\') ++at;
    } else if (letter == '[' || letter == '{') {
      members.push_back(0);
      if (members.size() > deepest_json) {
        throw std::runtime_error("it is nested deeper than the limit of " +
                                 std::to_string(deepest_json) + " levels");
      }
    } else if (members.empty()) {
      continue;
    } else if (letter == ']' || letter == '}') {
      members.pop_back();
    } else if (letter == ':' && ++members.back() > most_json_members) {
      throw std::runtime_error("an object in it passes the limit of " +
                               std::to_string(most_json_members) + " members");
    }
  }
}

/// A file's text, if it is within the limits. Throws std::runtime_error with the cause.
inline std::string read_json_text(const std::string& path, std::size_t most_mebibytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) throw std::runtime_error(std::strerror(errno));
  std::string text;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    if (text.size() + count > most_mebibytes << 20U) {
      throw std::runtime_error("it is larger than the limit of " + std::to_string(most_mebibytes) +
                               " MiB");
    }
    text.append(block.data(), count);
    if (std::memchr(block.data(), 0, count) != nullptr)
      throw std::runtime_error("it is binary or UTF-16, not JSON in UTF-8");
  }
  if (std::ferror(file.get()) != 0) throw std::runtime_error(std::strerror(errno));
  check_json_limits(text);
  return text;
}

}  // namespace ridgeline
