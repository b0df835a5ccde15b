#include "ridgeline/driver/execute.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "ridgeline/core/notes.hpp"
#include "ridgeline/driver/last_words.hpp"
#include "ridgeline/driver/launcher.hpp"

namespace ridgeline {
namespace {

std::string shell_line(const std::vector<std::string>& command, const Environment& environment) {
  const auto quoted = [](const std::string& word) {
    std::string text = "'";
    for (const char letter : word)
      text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return text + "'";
  };
  std::string line;
  for (const auto& [name, value] : environment) line += name + "=" + quoted(value) + " ";
  for (const std::string& word : command)
    line += quoted(word) + (&word == &command.back() ? "" : " ");
  return line;
}

class Executor {
 public:
  Executor(const std::vector<ScheduledRow>& rows, const Settings& settings, int device,
           const std::function<void(const Record&)>& finished)
      : rows_(rows), settings_(settings), device_(device), finished_(finished) {}

  void run() {
    while (next_ < rows_.size() && interruption() == 0) {
      const Record& row = rows_[next_].row;
      if (const auto reason = reason_to_skip(row)) {
        give_up(Status::skipped, *reason, !row.reason && smaller_overrun(row) != nullptr);
      } else {
        run_batch(next_batch());
      }
    }
  }

 private:
  std::optional<std::string> reason_to_skip(const Record& row) const {
    if (row.reason) return row.reason;
    if (row.ranks > 1 && next_ > 0 && launched_as().ranks > 1)
      return "the job ended at an earlier row";
    if (const Record* slow = smaller_overrun(row)) {
      return fmt::format("size {} already took longer than the --time-limit", slow->size.text());
    }
    return std::nullopt;
  }

  const Record* smaller_overrun(const Record& row) const {
    for (const Record* slow : overruns_) {
      if (slow->but_for(&Job::size) == row.but_for(&Job::size) && slow->work() < row.work()) {
        return slow;
      }
    }
    return nullptr;
  }

  std::vector<const ScheduledRow*> next_batch() const {
    const ScheduledRow& first = rows_[next_];
    std::vector<const ScheduledRow*> batch;
    for (std::size_t index = next_; index < rows_.size() && batch.size() < most_jobs; ++index) {
      const ScheduledRow& item = rows_[index];
      if (item.worker != first.worker || item.row.backend != first.row.backend ||
          item.row.threads != first.row.threads || item.row.ranks != first.row.ranks ||
          reason_to_skip(item.row))
        break;
      batch.push_back(&item);
    }
    return batch;
  }

  void run_batch(const std::vector<const ScheduledRow*>& batch) {
    const auto [command, environment, is_launcher] =
        invocation_of(*batch.front()->worker, request_for(batch, settings_, device_));
    const bool once = settings_.pass == Pass::once;
    if (once) note("For a debugger: " + shell_line(command, environment));
    Process process(command, environment, is_launcher);
    for (std::size_t done = 0; done < batch.size(); ++done) {
      note(fmt::format("[{}/{}] {}{}", next_ + 1, rows_.size(),
                       settings_.pass == Pass::count ? "counting " : "", rows_[next_].row.label()));
      // A launcher may first wait in a scheduler's queue.
      if (!await_row(process, is_launcher && done == 0 ? HUGE_VAL : untimed_patience())) return;
    }
    // Let it end by itself, for the sake of any profiler that is attached to it.
    while (const auto line = process.read_line(once ? 60 : 10)) {
      if (!line->empty()) note(*line);
    }
  }

  /// The worker plans its samples within the limit; the margin is for ones that run long.
  double timed_patience() const { return 1.25 * settings_.time_limit + 1; }

  /// For starting up and making the operands, and again for checking them.
  double untimed_patience() const {
    const Record& row = rows_[next_].row;
    if (settings_.pass == Pass::once) return HUGE_VAL;
    const double replays = settings_.pass == Pass::count && !row.threads ? 20 : 1;
    return replays * timed_patience() + (row.threads ? 10 : 30) +
           static_cast<double>(row.footprint.value_or(0)) / 1e8;
  }

  /// Whether the worker can go on to the next row.
  bool await_row(Process& process, double patience) {
    using Clock = std::chrono::steady_clock;
    Clock::time_point since = Clock::now();
    const auto left = [&] {
      return patience - std::chrono::duration<double>(Clock::now() - since).count();
    };
    bool timing = false;
    LastWords last_words;
    while (const auto line = process.read_line(left())) {
      const std::optional<Reply> reply = decode_reply(*line);
      if (reply && reply->row) {
        ++next_;
        finished_(*reply->row);
        return reply->row->status != Status::failed;
      }
      if (reply && reply->timing) {
        timing = *reply->timing;
        patience = timing ? timed_patience() : untimed_patience();
        since = Clock::now();
      } else if (!line->empty()) {
        last_words.hear(*line);
        note(*line);
      }
    }
    if (interruption() != 0) return false;
    if (process.at_end()) {
      give_up(Status::failed,
              last_words.after("the worker " + process.wait().value_or("ended early")));
    } else {
      overruns_.push_back(&rows_[next_].row);
      give_up(Status::skipped,
              fmt::format("{} took longer than the --time-limit of {} s",
                          timing ? "it" : "setting it up or checking it", settings_.time_limit),
              true);
    }
    return false;
  }

  void give_up(Status status, const std::string& reason, bool timed_out = false) {
    Record row = rows_[next_++].row;
    row.status = status;
    row.reason = reason;
    row.cold = settings_.cold;
    row.timed_out = timed_out;
    if (timed_out) row.time_limit = settings_.time_limit;
    finished_(row);
  }

  const std::vector<ScheduledRow>& rows_;
  const Settings& settings_;
  int device_;
  const std::function<void(const Record&)>& finished_;
  std::size_t next_ = 0;
  std::vector<const Record*> overruns_;
};

}  // namespace

Request request_for(const std::vector<const ScheduledRow*>& rows, const Settings& settings,
                    int device) {
  Request request;
  request.device = device;
  request.backend = rows.front()->row.backend;
  request.threads = rows.front()->row.threads;
  request.ranks = rows.front()->row.ranks;
  request.settings = settings;
  for (const ScheduledRow* item : rows) request.jobs.push_back(item->row);
  return request;
}

void execute(const std::vector<ScheduledRow>& rows, const Settings& settings, int device,
             const std::function<void(const Record&)>& finished) {
  Executor(rows, settings, device, finished).run();
}

}  // namespace ridgeline
