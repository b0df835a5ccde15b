#include "ridgeline/cli/interleave.hpp"

#include <fmt/format.h>

#include "ridgeline/cli/values.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/results_file.hpp"
#include "ridgeline/core/statistics.hpp"
#include "ridgeline/core/temporary_directory.hpp"
#include "ridgeline/driver/error_log.hpp"
#include "ridgeline/driver/workers.hpp"
#include "ridgeline/report/analysis/result_set.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// How long a run may say nothing: it announces every row, and gives up on one before this.
double timeout_for(const Words& arguments) {
  double limit = Settings().time_limit;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const std::string option = "--time-limit";
    if (arguments[at] == option && at + 1 < arguments.size()) seconds(limit)(arguments[at + 1]);
    if (arguments[at].rfind(option + "=", 0) == 0)
      seconds(limit)(arguments[at].substr(option.size() + 1));
  }
  return 4 * limit + 40;
}

/// The command line of a round, up to the file that it saves.
Words command_for(const std::string& build, Words& arguments) {
  if (!fs::is_directory(build) && short_name(build).rfind("ridgeline-worker", 0) != 0)
    return {build, "run"};
  // Unless a kernel is named, only the workers' own can differ.
  const std::vector<Worker> workers = consult_workers({{build}}, {});
  Words named;
  for (const std::string& word : arguments) {
    for (const std::string& item : split_list(word + ",-")) named.push_back(loose(item));
  }
  bool any_named = false;
  for (const Worker& worker : workers) {
    for (const KernelInfo& kernel : worker.plan.kernels)
      any_named = any_named || contains(named, loose(kernel.name));
  }
  for (const KernelInfo& kernel : workers.front().plan.kernels) {
    if (!any_named) arguments.insert(arguments.begin(), kernel.name);
  }
  return {own_command(), "run", "--worker", build};
}

struct Round {
  Results results;
  std::optional<std::string> fault;
};

Round run_round(Words command, const Words& arguments) {
  const TemporaryDirectory directory;
  const fs::path file = directory.path() / "round.json";
  command.insert(command.end(), {"--json", file.string()});
  command.insert(command.end(), arguments.begin(), arguments.end());
  const double timeout = timeout_for(arguments);
  Round round;
  ErrorLog error_log;
  int status = -1;
  {
    Process process(command, {}, true);
    while (const auto line = process.read_line(timeout)) error_log.add(*line);
    if (interruption() != 0) throw interrupted();
    round.fault =
        process.at_end()
            ? process.wait()
            : fmt::format("hung, silent for {:g} s (a longer --time-limit waits longer)", timeout);
    status = process.exit_status().value_or(-1);
  }
  if (exists(file)) {
    round.results = read_results(file.string());
  } else if (status == 2 || status == 4 || status == 127) {
    throw UsageError(error_log.after(fmt::format("'{} run' {}", command.front(), *round.fault)));
  } else {
    round.fault = round.fault.value_or("saved no results");
  }
  Context& context = round.results.context;
  const auto& rows = round.results.rows;
  // Status 1 comes with its wrong or failed rows, which the comparison names.
  if (status == 1 && std::any_of(rows.begin(), rows.end(), std::mem_fn(&Record::is_bad)))
    round.fault.reset();
  if (!context.complete) round.fault = round.fault.value_or("was cut short");
  if (round.fault) round.fault = error_log.after(*round.fault);
  context.command = {"ridgeline", "run"};
  context.command.insert(context.command.end(), arguments.begin(), arguments.end());
  return round;
}

/// Returns what is amiss with the round, if anything.
std::optional<std::string> pool(Results& side, const Results& round) {
  if (!(row_keys(round.rows) == row_keys(side.rows)))
    return "ran other rows than in the first round";
  std::optional<std::string> fault;
  for (std::size_t index = 0; index < round.rows.size(); ++index) {
    Record& row = side.rows[index];
    const bool was_bad = row.is_bad();
    add_round(row, round.rows[index]);
    if (row.is_bad() && row.timed_out && !was_bad)
      fault = "hung on " + row.label() + ": " + row.reason.value();
  }
  return fault;
}

std::vector<OutputFile> files_to_save(const Interleaving& plan) {
  std::vector<OutputFile> files;
  for (const std::string& path : plan.save) {
    const OutputFile& file = files.emplace_back(path, std::vector{Format::json});
    if (file.is_stdout()) throw UsageError("--save cannot go to stdout, where the comparison goes");
    if (file.is(plan.builds[0]) || file.is(plan.builds[1]))
      throw UsageError("--save '" + path + "' would replace one of the programs");
  }
  if (!files.empty() && files[0].is(plan.save[1]))
    throw UsageError("--save names one file twice; it takes two");
  return files;
}

}  // namespace

Interleaved interleave(const Interleaving& plan) {
  const std::vector<OutputFile> files = files_to_save(plan);
  Words arguments = plan.run_arguments;
  const std::array commands{command_for(plan.builds[0], arguments),
                            command_for(plan.builds[1], arguments)};
  catch_interruptions();
  Interleaved outcome;
  const auto save = [&](bool is_last) {
    for (std::size_t side = 0; side < files.size(); ++side) {
      outcome.sides.at(side).context.complete = is_last && outcome.faults.empty();
      if (is_last || files[side].is_regular())
        files[side].replace(results_json(outcome.sides.at(side)));
      outcome.sides.at(side).context.complete = true;  // the faults say more
    }
  };
  for (int count = 0; count < plan.rounds && outcome.faults.empty(); ++count) {
    note(fmt::format("[{}/{}] both builds", count + 1, plan.rounds));
    // Old, new, new, old: a steady drift then favours neither.
    for (const int side : {count % 2, 1 - count % 2}) {
      Round round = run_round(commands.at(side), arguments);
      Results& pooled = outcome.sides.at(side);
      if (count == 0) pooled = round.results;
      if (count > 0 && !round.fault) round.fault = pool(pooled, round.results);
      if (round.fault)
        outcome.faults.push_back(
            fmt::format("in round {}, '{}' {}", count + 1, plan.builds.at(side), *round.fault));
      pooled.context.complete = true;
      analyse(pooled);
    }
    save(count + 1 == plan.rounds || !outcome.faults.empty());
  }
  return outcome;
}

}  // namespace ridgeline
