#include "ridgeline/cli/snapshots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>

#include "ridgeline/arrays/vtk.hpp"
#include "ridgeline/core/error.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;
using Bytes = std::istreambuf_iterator<char>;

bool same_content(const fs::path& a, const fs::path& b) {
  if (!fs::is_regular_file(a)) return false;
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

/// Whether the fields that end `tail` bytes before the files' ends differ only by rounding, as they
/// do when the same steps were fused in another way.
template <class T>
bool same_field(const fs::path& a, const fs::path& b, std::int64_t cells, std::int64_t tail) {
  std::ifstream files[]{std::ifstream(a, std::ios::binary), std::ifstream(b, std::ios::binary)};
  for (std::ifstream& file : files)
    file.seekg(-tail - cells * std::int64_t{sizeof(T)}, std::ios::end);
  T largest = 0, difference = 0;
  for (T first{}, second{}; cells > 0; --cells) {
    if (!files[0].read(reinterpret_cast<char*>(&first), sizeof first) ||
        !files[1].read(reinterpret_cast<char*>(&second), sizeof second) ||
        !std::isfinite(first - second)) {
      return false;
    }
    largest = std::max(largest, std::abs(first));
    difference = std::max(difference, std::abs(first - second));
  }
  return difference <= 16 * std::numeric_limits<T>::epsilon() * largest;
}

/// An image cannot be an input, so a series of them goes on from a field that was solved apart.
bool same_image(const fs::path& a, const fs::path& b, const Task& task) {
  const Triple extents = as_triple(task.shape);
  const auto tail = static_cast<std::int64_t>(vti_frame(extents, {}, 0, 0).tail.size());
  const auto same =
      task.output_precision == Precision::f32 ? same_field<float> : same_field<double>;
  return task.as_vti && fs::is_regular_file(a) && same(a, b, Box{{}, extents}.cells(), tail);
}

}  // namespace

Snapshots::Snapshots(const OutputFile& output, const Task& task)
    : output_(output), task_(task), index_(output.name(), output.format(), "-o") {
  find_existing();
  choose_digits();
  if (!task.inputs.empty()) check_input(task.inputs.front().c_str());
  choose_replaced();
  check_names();
}

std::string Snapshots::number_of(std::int64_t step) const {
  return fmt::format("{:0{}}", step, digits_);
}

bool Snapshots::is_read(const fs::path& file) const {
  const auto is_file = [&](const Path& path) {
    std::error_code absent;
    return fs::equivalent(file, path.c_str(), absent);
  };
  return std::any_of(task_.inputs.begin(), task_.inputs.end(), is_file) || is_file(task_.kappas) ||
         is_file(task_.sources);
}

void Snapshots::find_existing() {
  std::error_code unreadable;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(fs::absolute(output_.name()).parent_path(), unreadable)) {
    if (const auto number = index_.number_in(entry.path().filename()))
      existing_.emplace(std::stoll(*number), *number);
  }
}

void Snapshots::choose_digits() {
  digits_ = std::to_string(task_.first_step + task_.steps).size();
  if (task_.first_step == 0) return;
  // A series that goes on keeps its digits.
  if (const auto start = existing_.find(task_.first_step); start != existing_.end())
    digits_ = start->second.size();
  for (const Snapshot& snapshot : index_.earlier()) {
    if (snapshot.step() == task_.first_step) digits_ = snapshot.number.size();
  }
}

void Snapshots::check_input(const fs::path& input) const {
  const auto refuse = [&](const std::string& what, const std::string& step) {
    throw UsageError(fmt::format(
        "the input is {} of the series beside '{}', which the new snapshots would replace; "
        "go on from it with --first-step {}, or choose another -o",
        what, output_.name(), step));
  };
  std::optional<std::int64_t> copy_of;
  bool is_first_step = false;
  for (const auto& [step, number] : existing_) {
    const fs::path file = index_.path_of(number);
    std::error_code absent;
    if (step != task_.first_step && fs::equivalent(file, input, absent))
      refuse(fmt::format("snapshot {}", step), std::to_string(step));
    if (!same_content(file, input)) continue;
    is_first_step = is_first_step || step == task_.first_step;
    copy_of = step;
  }
  if (is_first_step || existing_.empty()) return;
  if (copy_of) refuse(fmt::format("the field of snapshot {}", *copy_of), std::to_string(*copy_of));
  if (task_.first_step == 0 && output_.is(input)) refuse("the result", "N");
}

void Snapshots::choose_replaced() {
  for (const Snapshot& snapshot : index_.earlier()) {
    if (snapshot.step() >= task_.first_step && index_.is_ours(snapshot))
      replaced_.insert(snapshot.number);
  }
  const std::string first = number_of(task_.first_step);
  const fs::path start = index_.path_of(first);
  if (task_.first_step > 0) {
    keeps_start_ = fs::exists(start);
  } else if (replaced_.count(first) == 0 || is_read(start)) {
    keeps_start_ = !task_.inputs.empty() && same_content(start, task_.inputs.front().c_str());
  }
  if (keeps_start_) replaced_.erase(first);
}

void Snapshots::check_names() const {
  for (const auto& [step, number] : existing_) {
    const fs::path path = index_.path_of(number);
    if (replaced_.count(number) > 0) {
      if (is_read(path)) {
        throw UsageError(
            fmt::format("the new snapshots would replace '{}', which this solve reads; move it, or "
                        "choose another -o",
                        path.string()));
      }
      const OutputFile writable(path);
    } else if (number == number_of(step) && task_.has_snapshot_after(step - task_.first_step) &&
               !(keeps_start_ && step == task_.first_step)) {
      index_.refuse_to_replace(path);
    }
  }
}

double Snapshots::start_time() const {
  const std::int64_t first = task_.first_step;
  std::map<std::int64_t, double> times;
  for (const Snapshot& snapshot : index_.earlier()) times[snapshot.step()] = snapshot.time;
  const auto next = times.upper_bound(first);
  if (next == times.begin()) return static_cast<double>(first) * task_.parameters.dt;
  const auto [step, time] = *std::prev(next);
  const double dt = next == times.end()
                        ? task_.parameters.dt
                        : (next->second - time) / static_cast<double>(next->first - step);
  return time + static_cast<double>(first - step) * dt;
}

Snapshot Snapshots::move_in(const Progress& progress) const {
  return index_.move_in(progress.file.value(), number_of(task_.first_step + progress.steps),
                        progress.time);
}

// The earlier series stays whole until the worker has read its input.
void Snapshots::begin(const Progress& progress) const {
  Snapshot start{number_of(task_.first_step), progress.time};
  const fs::path path = index_.path_of(start.number), field = progress.file.value().c_str();
  if (keeps_start_ && !same_content(path, task_.inputs.at(0).c_str()) &&
      !same_content(path, field) && !same_image(path, field, task_)) {
    throw UsageError(fmt::format(
        "'{}' holds another field than the input; check --first-step, or choose another -o",
        path.string()));
  }
  std::vector<Snapshot> series;
  for (const Snapshot& snapshot : index_.earlier()) {
    const fs::path file = index_.path_of(snapshot.number);
    if (replaced_.count(snapshot.number) > 0) {
      fs::remove(file);
    } else if (snapshot.number == start.number) {
      start.stamp = snapshot.stamp;
    } else if (snapshot.step() < task_.first_step && fs::exists(file)) {
      series.push_back(snapshot);
    }
  }
  series.push_back(keeps_start_ ? start : move_in(progress));
  index_.replace(series);
}

void Snapshots::take(const Progress& progress) const {
  progress.steps == 0 ? begin(progress) : index_.append(move_in(progress));
}

}  // namespace ridgeline
