#include "ridgeline/driver/execute.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/notes.hpp"
#include "ridgeline/core/shell.hpp"
#include "ridgeline/driver/error_log.hpp"
#include "ridgeline/driver/launcher.hpp"
#include "ridgeline/driver/progress.hpp"

namespace ridgeline {
namespace {

std::string shell_line(const std::vector<std::string>& command, const Environment& environment) {
  std::string line;
  for (const auto& [name, value] : environment) line += name + "=" + shell_word(value) + " ";
  for (const std::string& word : command)
    line += shell_word(word) + (&word == &command.back() ? "" : " ");
  return line;
}

using Steady = std::chrono::steady_clock;

double seconds_since(Steady::time_point then) {
  return std::chrono::duration<double>(Steady::now() - then).count();
}

class Executor {
 public:
  Executor(const std::vector<ScheduledRow>& rows, const Settings& settings, int device,
           const Receiver& receive, int rounds_left)
      : rows_(rows),
        settings_(settings),
        device_(device),
        receive_(receive),
        rounds_left_(rounds_left),
        groups_(groups_of(rows, settings.pass)),
        states_(rows.size()) {
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      for (const std::size_t row : groups_[group]) states_[row].last_group = group;
    }
  }

  void run() {
    while (interruption() == 0) {
      const std::vector<Slot> batch = next_batch();
      if (batch.empty()) return;
      run_batch(batch);
    }
  }

 private:
  struct State {
    std::size_t last_group = 0;
    bool announced = false, is_final = false;
  };
  /// A row as a member of a group.
  struct Slot {
    std::size_t row, group;
  };

  void skip_if_need_be(std::size_t index) {
    const Record& row = rows_[index].row;
    const auto smaller = std::find_if(overruns_.begin(), overruns_.end(), [&](const Record* slow) {
      return slow->but_for(&Job::size) == row.but_for(&Job::size) &&
             slow->size.form() == row.size.form() && slow->work() < row.work();
    });
    if (row.reason) {
      give_up(index, Status::skipped, *row.reason);
    } else if (row.ranks > 1 && has_run_ && launched_as().ranks > 1) {
      give_up(index, Status::skipped, "the job ended at an earlier row");
    } else if (smaller != overruns_.end()) {
      give_up(
          index, Status::skipped,
          fmt::format("size {} already took longer than the --time-limit", (*smaller)->size.text()),
          true);
    }
  }

  /// What is left of the next groups that one process can run.
  std::vector<Slot> next_batch() {
    std::vector<Slot> batch;
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      Group& group = groups_[index];
      if (group.empty()) continue;
      if (!batch.empty() && (batch.size() + group.size() > most_jobs ||
                             !share_a_process(rows_[batch[0].row], rows_[group[0]])))
        break;
      for (const std::size_t row : Group(group)) {
        if (!states_[row].is_final) skip_if_need_be(row);
        if (states_[row].is_final) {
          leave({row, index});
        } else {
          batch.push_back({row, index});
        }
      }
    }
    return batch;
  }

  void leave(const Slot& slot) {
    Group& group = groups_[slot.group];
    group.erase(std::remove(group.begin(), group.end(), slot.row), group.end());
  }

  void run_batch(const std::vector<Slot>& batch) {
    std::vector<const ScheduledRow*> jobs;
    std::vector<std::size_t> sizes;
    for (std::size_t job = 0; job < batch.size(); ++job) {
      jobs.push_back(&rows_[batch[job].row]);
      if (job == 0 || batch[job].group != batch[job - 1].group) sizes.push_back(0);
      ++sizes.back();
    }
    Request request = request_for(jobs, settings_, device_);
    request.groups = sizes;
    const auto [command, environment, is_launcher] = invocation_of(*jobs.front()->worker, request);
    const bool once = settings_.pass == Pass::once;
    if (once) note("For a debugger: " + shell_line(command, environment));
    Process process(command, environment, is_launcher);
    has_run_ = true;
    if (!follow(process, batch, is_launcher)) return;
    // Let it end by itself, for the sake of any profiler that is attached to it.
    while (const auto line = process.read_line(once ? 60 : 10)) {
      if (!line->empty()) note(*line);
    }
  }

  /// The worker plans its samples within the limit; the margin is for ones that run long.
  double run_timeout() const { return 1.25 * settings_.time_limit + 1; }

  /// For starting up and making the operands, and again for checking them.
  double setup_timeout(const Record& row) const {
    if (settings_.pass == Pass::once) return HUGE_VAL;
    const double replays = settings_.pass == Pass::count && row.is_gpu() ? 20 : 1;
    return replays * run_timeout() + (row.is_gpu() ? 30 : 10) +
           static_cast<double>(row.footprint.value_or(0)) / 1e8;
  }

  /// Returns whether the worker came through all of its jobs.
  bool follow(Process& process, const std::vector<Slot>& batch, bool is_launcher) {
    std::size_t job = 0;
    bool timing = false;
    // A launcher may first wait in a scheduler's queue.
    double timeout = is_launcher ? HUGE_VAL : setup_timeout(rows_[batch[0].row].row);
    Steady::time_point since = Steady::now();
    ErrorLog error_log;
    announce(batch[0].row);
    while (const auto line = process.read_line(timeout - seconds_since(since))) {
      const std::optional<Reply> reply = decode_reply(*line);
      if (!reply) {
        if (!line->empty()) error_log.add(*line), note(*line);
        continue;
      }
      job = reply->job.value();
      timing = reply->timing.value_or(false);
      if (reply->row) {
        take(batch.at(job), *reply->row, reply->provisional);
        if (reply->row->status == Status::failed) return false;
        error_log = {};
        // Whatever happens next is the fault of the first job that is still to finish.
        const auto open = std::find_if(batch.begin(), batch.end(), [&](const Slot& slot) {
          return contains(groups_[slot.group], slot.row);
        });
        if (open == batch.end()) return true;
        if (!reply->provisional) job = static_cast<std::size_t>(open - batch.begin());
      }
      announce(batch.at(job).row);
      timeout = timing ? run_timeout() : setup_timeout(rows_[batch[job].row].row);
      since = Steady::now();
    }
    if (interruption() != 0) return false;
    const std::size_t row = batch[job].row;
    if (process.at_end()) {
      give_up(row, Status::failed,
              error_log.after("the worker " + process.wait().value_or("ended early")));
    } else {
      overruns_.push_back(&rows_[row].row);
      give_up(row, Status::skipped,
              fmt::format("{} took longer than the --time-limit of {} s",
                          timing ? "it" : "setting it up or checking it", settings_.time_limit),
              true);
    }
    return false;
  }

  void announce(std::size_t row) {
    if (std::exchange(states_[row].announced, true)) return;
    const auto to_do = static_cast<double>(rows_.size() * (1 + rounds_left_) - finished_);
    // Only a finished group tells how long its rows took.
    show_progress(progress_line(
        ++announced_, rows_.size(),
        (settings_.pass == Pass::count ? "counting " : "") + rows_[row].row.label(),
        static_cast<double>(finished_), to_do, finished_at_, settings_.min_time + 0.4));
  }

  void take(const Slot& slot, Record row, bool provisional) {
    if (!provisional) leave(slot);
    if (rows_[slot.row].is_extra && row.status == Status::failed) row.status = Status::skipped;
    deliver(
        slot.row, row,
        row.status != Status::ok || (!provisional && slot.group == states_[slot.row].last_group));
  }

  void give_up(std::size_t index, Status status, const std::string& reason,
               bool timed_out = false) {
    Record row = rows_[index].row;
    row.status = status;
    row.reason = reason;
    row.cold = settings_.cold;
    row.timed_out = timed_out;
    if (timed_out) row.time_limit = settings_.time_limit;
    deliver(index, row, true);
  }

  void deliver(std::size_t index, const Record& row, bool is_final) {
    if (states_[index].is_final) return;
    states_[index].is_final = is_final;
    if (is_final) ++finished_, finished_at_ = seconds_since(started_);
    receive_(index, row, is_final);
  }

  const std::vector<ScheduledRow>& rows_;
  const Settings& settings_;
  int device_;
  const Receiver& receive_;
  std::size_t rounds_left_;
  std::vector<Group> groups_;  // what is left of each
  std::vector<State> states_;
  std::vector<const Record*> overruns_;
  bool has_run_ = false;
  std::size_t announced_ = 0, finished_ = 0;
  Steady::time_point started_ = Steady::now();
  double finished_at_ = 0;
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
             const Receiver& receive, int rounds_left) {
  Executor(rows, settings, device, receive, rounds_left).run();
  end_progress();
}

}  // namespace ridgeline
