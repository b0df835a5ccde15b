// Kinds of option that several subcommands have.
#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>

namespace ridgeline {

/// CLI11 would read a leading zero as octal, and clamp what overflows.
inline CLI::Validator whole_number(std::int64_t least, std::int64_t most) {
  return {[=](std::string& text) -> std::string {
            std::int64_t value = 0;
            const char* const end = text.data() + text.size();
            const auto [stop, fault] = std::from_chars(text.data(), end, value);
            if (fault != std::errc() || stop != end || value < least || value > most) {
              return "'" + text + "' is not a whole number from " + std::to_string(least) + " to " +
                     std::to_string(most);
            }
            text = std::to_string(value);
            return "";
          },
          ""};
}

inline CLI::Validator positive_number(bool or_zero = false) {
  return {[=](const std::string& text) -> std::string {
            double value = 0;
            const bool fine = CLI::detail::lexical_cast(text, value) &&
                              (value > 0 || (or_zero && value == 0)) && std::isfinite(value);
            return fine ? ""
                        : "'" + text + "' is not " + (or_zero ? "0 or " : "") + "a positive number";
          },
          ""};
}

/// A comma-separated list that does not swallow the words after it.
template <class T>
CLI::Option* add_list(CLI::App& app, const std::string& name, std::vector<T>& values,
                      const std::string& type, const std::string& help) {
  return app.add_option(name, values, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name(type);
}

}  // namespace ridgeline
