#include "ridgeline/cli/snapshots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>

#include <cmath>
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
  const auto same = task.output_precision == "f32" ? same_field<float> : same_field<double>;
  return task.as_vti && fs::is_regular_file(a) && same(a, b, Box{{}, extents}.cells(), tail);
}

}  // namespace

Snapshots::Snapshots(const OutputFile& output, const Task& task)
    : name_(output.name()),
      task_(task),
      digits_(std::to_string(task.first_step + task.steps).size()) {
  find_earlier();
  // A series that goes on keeps its digits.
  const auto start = earlier_.find(task.first_step);
  if (task.first_step > 0 && start != earlier_.end())
    digits_ = start->second.stem().string().size() - name_.stem().string().size() - 1;
  if (!task.inputs.empty()) check_input(task.inputs.front().c_str(), output);
  if (task.as_vti) begin_collection();
}

void Snapshots::find_earlier() {
  const std::string stem = name_.stem().string() + "_";
  std::error_code unreadable;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(fs::absolute(name_).parent_path(), unreadable)) {
    const std::string own = entry.path().stem().string();
    if (entry.path().extension() == name_.extension() && own.rfind(stem, 0) == 0 &&
        own.size() > stem.size() && own.size() <= stem.size() + 18 &&
        own.find_first_not_of("0123456789", stem.size()) == std::string::npos) {
      earlier_.emplace(std::stoll(own.substr(stem.size())),
                       name_.parent_path() / entry.path().filename());
    }
  }
}

void Snapshots::begin_collection() {
  const fs::path path = fs::path(name_).replace_extension(".pvd");
  collection_.emplace(path);
  collected_ = pvd_head;
  if (!fs::exists(path)) return;
  std::ifstream file(collection_->is_regular() ? path : "");
  const auto before =
      pvd_before(std::string(Bytes(file), Bytes()), path_of(task_.first_step).filename());
  if (!before)
    throw UsageError("'" + path.string() +
                     "' is not a series of snapshots; move it, or choose another -o");
  if (task_.first_step > 0) collected_ = *before;
}

fs::path Snapshots::path_of(std::int64_t step) const {
  return name_.parent_path() / fmt::format("{}_{:0{}}{}", name_.stem().string(), step, digits_,
                                           name_.extension().string());
}

void Snapshots::check_input(const fs::path& input, const OutputFile& output) {
  const auto refuse = [&](const std::string& what, const std::string& step) {
    throw UsageError(fmt::format(
        "the input is {} of the series beside '{}', which the new snapshots would replace; "
        "go on from it with --first-step {}, or choose another -o",
        what, name_.string(), step));
  };
  std::optional<std::int64_t> copy_of;
  for (const auto& [step, file] : earlier_) {
    std::error_code absent;
    if (step != task_.first_step && fs::equivalent(file, input, absent))
      refuse(fmt::format("snapshot {}", step), std::to_string(step));
    if (!same_content(file, input)) continue;
    starts_from_snapshot_ =
        starts_from_snapshot_ || (step == task_.first_step && file == path_of(step));
    copy_of = step;
  }
  if (starts_from_snapshot_ || earlier_.empty()) return;
  if (copy_of && copy_of != task_.first_step)
    refuse(fmt::format("the field of snapshot {}", *copy_of), std::to_string(*copy_of));
  if (task_.first_step == 0 && output.is(input)) refuse("the result", "N");
}

void Snapshots::take(std::int64_t steps, const std::string& file) {
  const std::int64_t step = task_.first_step + steps;
  const fs::path path = path_of(step);
  if (steps == 0 && !starts_from_snapshot_ && step > 0 && fs::exists(path) &&
      !same_content(path, file) && !same_image(path, file, task_)) {
    throw UsageError(fmt::format(
        "'{}' holds another field than the input; check --first-step, or choose another -o",
        path.string()));
  }
  if (steps > 0 || !starts_from_snapshot_) OutputFile(path).adopt(file);
  if (!collection_) return;
  const std::string end =
      pvd_entry(task_.time_after(steps), path.filename()) + std::string(pvd_tail);
  steps == 0 ? collection_->replace(collected_ + end)
             : collection_->replace_end(pvd_tail.size(), end);
}

}  // namespace ridgeline
