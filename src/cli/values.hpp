// The kinds of value that options take. Each stores into its target, or adds to it if it is a list.
#pragma once

#include <map>

#include "ridgeline/cli/options.hpp"
#include "ridgeline/core/file_format.hpp"

namespace ridgeline {

// These throw UsageError.
std::int64_t whole_between(const std::string& text, std::int64_t least, std::int64_t most);
/// It may end in one of `units`, which scales it.
double positive_number(const std::string& text, bool or_zero,
                       const std::map<std::string, double>& units);
Format format_among(const std::string& text, const std::map<std::string, Format>& formats);

template <class Target, class Value>
void store(Target& target, const Value& value) {
  target = value;
}
template <class Item, class Value>
void store(std::vector<Item>& target, const Value& value) {
  target.push_back(value);
}

template <class Target>
Take text(Target& target) {
  return [&target](const std::string& typed) { store(target, typed); };
}

template <class Target>
Take precision(Target& target) {
  return [&target](const std::string& typed) { store(target, precision_named(typed)); };
}

template <class Target>
Take whole(Target& target, std::int64_t least, std::int64_t most = INT64_MAX) {
  return
      [=, &target](const std::string& typed) { store(target, whole_between(typed, least, most)); };
}

template <class Target>
Take positive(Target& target, bool or_zero = false,
              const std::map<std::string, double>& units = {}) {
  return [=, &target](const std::string& typed) {
    store(target, positive_number(typed, or_zero, units));
  };
}

inline Take seconds(double& target) {
  return positive(target, false, {{"s", 1}, {"ms", 1e-3}, {"min", 60}, {"m", 60}, {"h", 3600}});
}

}  // namespace ridgeline
