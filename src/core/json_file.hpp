// Reads a JSON file within bounds. The library copies and prints values by recursion, and looks
// members up one by one, so a file past these would crash or stall it.
#pragma once

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>

namespace ridgeline {

inline constexpr int deepest_json = 64, most_json_members = 1024;

/// A parse that keeps nothing. One that kept its values would, with a callback, take time in the
/// square of a list's length.
template <class Json>
void check_json_limits(const std::string& text) {
  using Event = typename Json::parse_event_t;
  std::array<int, deepest_json + 1> members{};  // of the open object at each depth
  const auto check = [&](int depth, Event event, const Json& /*value*/) {
    if (event == Event::object_start || event == Event::array_start) {
      if (depth == deepest_json) {
        throw std::runtime_error("it is nested deeper than the limit of " +
                                 std::to_string(deepest_json) + " levels");
      }
      members.at(depth + 1) = 0;
    } else if (event == Event::key && ++members.at(depth) > most_json_members) {
      throw std::runtime_error("an object in it passes the limit of " +
                               std::to_string(most_json_members) + " members");
    }
    return false;
  };
  [[maybe_unused]] const auto nothing = Json::parse(text, check, false);
}

/// A file's text, if it is within the limits. Throws std::runtime_error with the cause.
template <class Json>
std::string read_json_text(const std::string& path, std::size_t most_mebibytes) {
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
  check_json_limits<Json>(text);
  return text;
}

}  // namespace ridgeline
