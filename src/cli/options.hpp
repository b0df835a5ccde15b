// How a command declares its options. CLI11 parses them, and is slow enough to compile that only
// options.cpp includes it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ridgeline/core/typed.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace ridgeline {

/// Takes a value as it was typed. Throws UsageError, to which the option's name is added.
using Take = std::function<void(const std::string&)>;
using Split = std::vector<std::string> (*)(const std::string&);

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}
  Option required() const;
  Option needs(const std::string& other) const;
  Option excludes(const std::string& other) const;
  Option from_variable(const std::string& name) const;
  /// Its value may be left out, and is then `usual`.
  Option defaults_to(const std::string& usual) const;

 private:
  CLI::Option* option_;
};

class Command {
 public:
  Command(CLI::App& app, int& status) : app_(app), status_(status) {}

  /// `examples` end its help, a line each.
  Command subcommand(const std::string& name, const std::string& summary,
                     const std::vector<std::string>& examples) const;

  /// A name without dashes is that of a positional argument.
  Option value(const std::string& name, const std::string& type, const std::string& help,
               const Take& take) const;
  /// Items between commas; it may be repeated, and does not swallow the words after it.
  Option list(const std::string& name, const std::string& type, const std::string& help,
              const Take& take, Split split = split_list) const;
  Option words(const std::string& name, const std::string& help,
               std::vector<std::string>& target) const;
  /// The same, but all that follows the first word is taken as it is.
  Option rest(const std::string& name, const std::string& help,
              std::vector<std::string>& target) const;
  Option flag(const std::string& name, const std::string& help, bool& target) const;

  /// Calls `act(*options)` if this is the command that was typed. It returns the exit status.
  template <class Options, class Act>
  void runs(const std::shared_ptr<Options>& options, const Act& act) const {
    on_parsed([options, act] { return act(*options); });
  }

 private:
  void on_parsed(const std::function<int()>& act) const;

  CLI::App& app_;
  int& status_;
};

/// Parses the arguments for the subcommands that `declare` adds, and runs the one that they name.
int run_command_line(const std::vector<std::string>& arguments, const std::string& summary,
                     const std::vector<std::string>& examples,
                     const std::function<void(const Command&)>& declare);

}  // namespace ridgeline
