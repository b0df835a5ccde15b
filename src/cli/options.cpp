#include "ridgeline/cli/options.hpp"

#include <CLI/CLI.hpp>

#include "ridgeline/core/build_info.hpp"
#include "ridgeline/core/error.hpp"

namespace ridgeline {
namespace {

std::string footer_of(const std::vector<std::string>& examples) {
  std::string text = "Examples:";
  for (const std::string& example : examples) text += "\n  ridgeline " + example;
  return text;
}

Take named(const std::string& name, const Take& take) {
  return [name, take](const std::string& text) {
    try {
      take(text);
    } catch (const UsageError& fault) {
      throw UsageError(name + ": " + fault.what());
    }
  };
}

}  // namespace

Option Option::required() const {
  return Option(option_->required());
}

Option Option::needs(const std::string& other) const {
  return Option(option_->needs<CLI::App>(other));
}

Option Option::excludes(const std::string& other) const {
  return Option(option_->excludes<CLI::App>(other));
}

Option Option::from_variable(const std::string& name) const {
  return Option(option_->envname(name));
}

Option Option::defaults_to(const std::string& usual) const {
  return Option(option_->expected(0, 1)->default_str(usual));
}

Command Command::subcommand(const std::string& name, const std::string& summary,
                            const std::vector<std::string>& examples) const {
  return {*app_.add_subcommand(name, summary)->footer(footer_of(examples)), status_};
}

Option Command::value(const std::string& name, const std::string& type, const std::string& help,
                      const Take& take) const {
  return Option(
      app_.add_option_function<std::string>(name, named(name, take), help)->type_name(type));
}

Option Command::list(const std::string& name, const std::string& type, const std::string& help,
                     const Take& take, Split split) const {
  const Take take_list = named(name, [take, split](const std::string& text) {
    for (const std::string& item : split(text)) take(item);
  });
  const auto take_all = [take_list](const std::vector<std::string>& lists) {
    for (const std::string& text : lists) take_list(text);
  };
  return Option(app_.add_option_function<std::vector<std::string>>(name, take_all, help)
                    ->allow_extra_args(false)
                    ->type_name(type));
}

Option Command::words(const std::string& name, const std::string& help,
                      std::vector<std::string>& target) const {
  return Option(app_.add_option(name, target, help)->type_name(""));
}

Option Command::rest(const std::string& name, const std::string& help,
                     std::vector<std::string>& target) const {
  app_.positionals_at_end();
  return words(name, help, target);
}

Option Command::flag(const std::string& name, const std::string& help, bool& target) const {
  return Option(app_.add_flag(name, target, help));
}

void Command::on_parsed(const std::function<int()>& act) const {
  app_.callback([&status = status_, act] { status = act(); });
}

int run_command_line(const std::vector<std::string>& arguments, const std::string& summary,
                     const std::vector<std::string>& examples,
                     const std::function<void(const Command&)>& declare) {
  CLI::App app(summary, "ridgeline");
  app.set_version_flag("--version", "ridgeline " + version());
  app.require_subcommand(0, 1);
  app.footer(footer_of(examples));
  int status = 0;
  declare({app, status});

  const std::string first = arguments.empty() ? "" : arguments.front();
  std::string names;
  bool known = first[0] == '-';
  for (const CLI::App* command : app.get_subcommands({})) {
    names += (names.empty() ? "" : ", ") + command->get_name();
    known = known || command->get_name() == first;
  }
  if (!known) {
    throw UsageError((first.empty() ? "no command" : "unknown command '" + first + "'") +
                     "; choose from " + names + ", or see --help");
  }
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& fault) {
    throw UsageError(std::string(fault.what()) + "; see --help");
  }
  return status;
}

}  // namespace ridgeline
