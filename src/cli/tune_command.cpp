// `tune`: times every compiled shape, and saves the winners.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/shared_options.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/output_file.hpp"
#include "ridgeline/core/units.hpp"
#include "ridgeline/driver/advice.hpp"
#include "ridgeline/driver/execute.hpp"
#include "ridgeline/kernels/tuning/file.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

struct TuneOptions {
  SelectionOptions selection;
  Settings settings;
};

/// Every shape of one variant on one problem.
using Candidates = std::vector<Record>;

std::vector<TuningEntry> earlier_entries(const std::string& path) {
  try {
    return read_tuning(path);
  } catch (const std::runtime_error& fault) {
    std::string kept = path + ".old";
    for (int count = 2; std::filesystem::exists(kept); ++count)
      kept = fmt::format("{}.old{}", path, count);
    std::filesystem::copy_file(path, kept);
    warn(fmt::format("{}: {}; starting afresh, with a copy in {}", path, fault.what(), kept));
    return {};
  }
}

double seconds_of(const Record& row) {
  return row.status == Status::ok ? row.seconds->median : std::numeric_limits<double>::infinity();
}

void record_winner(const Candidates& candidates, std::vector<TuningEntry>& entries,
                   TextTable& table) {
  const auto [winner, loser] = std::minmax_element(
      candidates.begin(), candidates.end(),
      [](const Record& a, const Record& b) { return seconds_of(a) < seconds_of(b); });
  if (winner->status != Status::ok) return;
  TuningEntry entry{{winner->details.at("device"), winner->kernel, winner->variant,
                     to_text(winner->precision), size_class(winner->size.sides())},
                    winner->shape.value(),
                    {}};
  for (const Record& row : candidates) entry.among.push_back(row.shape.value());
  entries.erase(std::remove_if(entries.begin(), entries.end(),
                               [&](const TuningEntry& other) { return other.key == entry.key; }),
                entries.end());
  entries.push_back(entry);
  table.add(
      {winner->kernel + " " + winner->variant, winner->place(), to_text(winner->precision),
       entry.key.size_class, entry.shape, seconds_text(seconds_of(*winner)),
       loser->status == Status::ok ? seconds_text(seconds_of(*loser)) : to_text(loser->status)});
}

int tune_command(const TuneOptions& options) {
  const std::string path = tuning_path();
  if (path.empty()) throw UsageError("there is nowhere to save to; set RIDGELINE_TUNING to a file");
  SelectionOptions selection = options.selection;
  selection.shapes = {"all"};
  selection.tuning = true;
  Schedule schedule = make_schedule(selection);
  std::error_code reported_below;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), reported_below);
  const OutputFile file(path);
  if (!file.is_regular())
    throw UsageError("RIDGELINE_TUNING must name a plain file, not '" + path + "'");
  for (const std::string& advice : advice_on(selection, schedule)) warn(advice);

  catch_interruptions();
  std::map<std::size_t, Record> done;
  bool any_bad = false;
  execute(schedule.rows, options.settings, selection.workers.device,
          [&](std::size_t index, const Record& row, bool is_final) {
            if (!is_final) return;
            done[index] = row;
            if (row.reason)
              note(fmt::format("ridgeline: {} {}: {}", row.label(), row.shape.value_or(""),
                               *row.reason));
            any_bad = any_bad || row.is_bad();
          });
  std::vector<Candidates> comparisons;
  for (std::size_t first = 0, last = 0; first < schedule.rows.size(); first = last) {
    Candidates candidates;
    for (; last < schedule.rows.size() &&
           schedule.rows[last].row.key() == schedule.rows[first].row.key();
         ++last) {
      if (done.count(last) > 0) candidates.push_back(done[last]);
    }
    if (candidates.size() == last - first)
      comparisons.push_back(candidates);  // an interrupted one has no winner
  }

  TextTable table("lllllrr");
  file.update([&] {
    std::vector<TuningEntry> entries = earlier_entries(path);
    for (const Candidates& candidates : comparisons) record_winner(candidates, entries, table);
    return tuning_json(entries);
  });
  fmt::print("{}Saved in {}\n",
             table.text({"kernel", "back end", "", "sizes near", "winner", "time", "slowest"}),
             printable(path));
  if (interruption() != 0) return 128 + interruption();
  return static_cast<int>(any_bad ? ExitStatus::failed : ExitStatus::fine);
}

}  // namespace

void add_tune(const Command& parent) {
  const Command command =
      parent.subcommand("tune", "Time the compiled tile shapes and save the winners",
                        {"tune", "tune matmul --backend cuda --size 3000x500x8000"});
  const auto options = std::make_shared<TuneOptions>();
  add_selection_options(command, options->selection, options->settings);
  command.runs(options, tune_command);
}

}  // namespace ridgeline
