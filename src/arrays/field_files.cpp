#include "ridgeline/arrays/field_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <utility>

#include "ridgeline/arrays/npy.hpp"
#include "ridgeline/arrays/series_index.hpp"
#include "ridgeline/arrays/vtk.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/finite.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/temporary_directory.hpp"
#include "ridgeline/core/typed.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;
using detail::HostField;

/// Of a step in the file names of a new series.
constexpr std::size_t step_digits = 6;

void check_spacing(const Spacing& spacing) {
  for (const double value : spacing.values) {
    if (!is_finite(value) || value <= 0)
      throw std::invalid_argument(
          fmt::format("a spacing is {}; it must be positive and finite", value));
  }
}

/// As (z, y, x). An axis that the field lacks gets the first value.
std::array<double, 3> spacing_for(const HostField& field, const Spacing& spacing) {
  const std::vector<double>& given = spacing.values;
  if (given.size() != 1 && given.size() != field.shape.size()) {
    throw std::invalid_argument(fmt::format(
        "the spacing has {} values for a view of shape {}; give one, or one for each axis",
        given.size(), shape_text(field.shape)));
  }
  std::array<double, 3> all{given[0], given[0], given[0]};
  std::copy_backward(given.begin(), given.end(), all.end());
  return all;
}

Frame image_frame(const HostField& field, const Spacing& spacing, double time) {
  if (contains(field.shape, 0)) {
    throw std::invalid_argument("a view of shape " + shape_text(field.shape) +
                                " is empty, which an image cannot be; save it as .npy");
  }
  return vti_frame(as_triple(field.shape), spacing_for(field, spacing), word_bytes(field.precision),
                   time);
}

/// A whole file in `folder` that is yet to be moved to `name`, and goes if it is not.
class StagedField {
 public:
  StagedField(const fs::path& folder, const std::string& name, const Frame& frame,
              const HostField& field)
      : folder_(folder) {
    try {
      field.precision == Precision::f32 ? write<float>(frame, field) : write<double>(frame, field);
    } catch (const std::system_error& fault) {
      throw std::system_error(fault.code(), "cannot write '" + name + "'");
    }
  }

  std::string path() const { return folder_.path() / "field"; }

 private:
  template <class T>
  void write(const Frame& frame, const HostField& field) const {
    // A region has no constant form, and is only read here.
    T* const data = static_cast<T*>(const_cast<void*>(field.data));
    write_array(path(), frame, whole_region(data, as_triple(field.shape)));
  }

  TemporaryDirectory folder_;
};

ArrayFile open_field(const std::string& path, std::size_t rank) {
  const std::string extension = loose(fs::path(path).extension());
  if (extension == ".pvd") {
    throw UsageError("cannot read '" + path +
                     "': it is a series; use Series::load, or load a path from list_series");
  }
  if (extension != ".vti") return open_npy(path);
  ArrayFile image = open_vti(path);
  while (image.shape.size() > rank && image.shape.front() == 1)
    image.shape.erase(image.shape.begin());
  return image;
}

const std::string& series_name(const std::string& path) {
  if (fs::path(path).extension() != ".pvd")
    throw std::invalid_argument("'" + path + "' cannot name a series, which must end in .pvd");
  return path;
}

SavedStep saved_step(const SeriesFormat& series, const Snapshot& snapshot) {
  return {snapshot.step(), snapshot.time, series.path_of(snapshot.number)};
}

std::vector<SavedStep> saved_steps(const SeriesFormat& series,
                                   const std::vector<Snapshot>& snapshots) {
  std::vector<SavedStep> steps;
  steps.reserve(snapshots.size());
  for (const Snapshot& snapshot : snapshots) steps.push_back(saved_step(series, snapshot));
  return steps;
}

}  // namespace

std::vector<SavedStep> list_series(const std::string& path) {
  const SeriesFormat series(series_name(path), Format::vti);
  try {
    open_to_read(path);
    if (const auto listed = series.read()) return saved_steps(series, *listed);
    throw std::runtime_error("it is not a series of snapshots as ridgeline wrote it");
  } catch (const std::runtime_error& fault) {
    throw UsageError("cannot read '" + path + "': " + fault.what());
  }
}

namespace detail {

void save_field(const std::string& path, const HostField& field, const Spacing& spacing) {
  check_spacing(spacing);
  const OutputFile output(path, {Format::npy, Format::vti});
  const Frame frame = output.format() == Format::vti
                          ? image_frame(field, spacing, 0)
                          : npy_frame(field.shape, word_bytes(field.precision));
  output.adopt(StagedField(output.directory(), path, frame, field).path());
}

FieldReader::FieldReader(const std::string& path, std::size_t rank)
    : array_(std::make_unique<ArrayFile>(open_field(path, rank))), rank_(rank) {}

FieldReader::~FieldReader() = default;

const FieldShape& FieldReader::shape() const {
  if (array_->shape.size() != rank_) {
    throw std::invalid_argument(fmt::format("'{}' has shape {}, but the view has rank {}",
                                            array_->path, shape_text(array_->shape), rank_));
  }
  return array_->shape;
}

void FieldReader::require_shape(const FieldShape& shape) const {
  if (array_->shape != shape) {
    throw std::invalid_argument(fmt::format("'{}' has shape {}, but the view has shape {}",
                                            array_->path, shape_text(array_->shape),
                                            shape_text(shape)));
  }
}

void FieldReader::read(float* target) const {
  read_array(*array_, target);
}

void FieldReader::read(double* target) const {
  read_array(*array_, target);
}

struct SeriesWriter::State {
  State(const std::string& path, Spacing given)
      : index(fs::absolute(path), Format::vti, "name"),
        spacing(std::move(given)),
        listed(index.earlier()) {}

  std::string name() const { return index.index_path(); }

  /// The entries from `step` on.
  std::vector<Snapshot>::iterator from(std::int64_t step) {
    auto first = listed.end();
    while (first != listed.begin() && std::prev(first)->step() >= step) --first;
    return first;
  }

  /// Throws unless the files that are ours from `step` on can go, and leave `number` free.
  std::vector<fs::path> replaced_by(std::int64_t step, const std::string& number) {
    std::vector<fs::path> files;
    for (auto entry = from(step); entry != listed.end(); ++entry) {
      if (index.is_ours(*entry))
        files.emplace_back(OutputFile(index.path_of(entry->number)).name());
    }
    const fs::path target = index.path_of(number);
    if (fs::exists(fs::symlink_status(target)) && !contains(files, target))
      index.refuse_to_replace(target);
    return files;
  }

  SeriesIndex index;  // by its absolute path, since the working directory may change
  Spacing spacing;
  std::vector<Snapshot> listed;
  bool is_written = false;  // the index is known to hold `listed`
};

SeriesWriter::SeriesWriter(const std::string& path, Spacing spacing) {
  check_spacing(spacing);
  state_ = std::make_unique<State>(series_name(path), std::move(spacing));
}

SeriesWriter::SeriesWriter(SeriesWriter&&) noexcept = default;
SeriesWriter& SeriesWriter::operator=(SeriesWriter&&) noexcept = default;
SeriesWriter::~SeriesWriter() = default;

std::vector<SavedStep> SeriesWriter::saved() const {
  return saved_steps(state_->index, state_->listed);
}

SavedStep SeriesWriter::at(std::int64_t step) const {
  const std::vector<Snapshot>& listed = state_->listed;
  const auto entry = state_->from(step);
  if (entry == listed.end() || entry->step() != step) {
    throw std::invalid_argument(
        fmt::format("'{}' has no snapshot of step {}; it has {}", state_->name(), step,
                    listed.empty() ? "none"
                                   : fmt::format("{}, from step {} to {}", listed.size(),
                                                 listed.front().step(), listed.back().step())));
  }
  SavedStep found = saved_step(state_->index, *entry);
  if (!state_->index.is_ours(*entry)) {
    throw UsageError(
        fmt::format("cannot read '{}': it is missing, or has changed since '{}' listed it",
                    found.path, state_->name()));
  }
  return found;
}

SavedStep SeriesWriter::last() const {
  if (state_->listed.empty()) throw UsageError("'" + state_->name() + "' has no snapshots to load");
  return at(state_->listed.back().step());
}

void SeriesWriter::save(const HostField& field, std::int64_t step, double time) {
  if (step < 0 || !is_finite(time)) {
    throw std::invalid_argument(fmt::format(
        "a snapshot has step {} and time {}; the step must be at least 0, and the time finite",
        step, time));
  }
  const SeriesIndex& index = state_->index;
  std::vector<Snapshot>& listed = state_->listed;
  const auto later = state_->from(step);
  const Snapshot* const previous = later == listed.begin() ? nullptr : &*std::prev(later);
  if (previous != nullptr && time <= previous->time) {
    throw std::invalid_argument(fmt::format(
        "step {} has time {}, but step {} of '{}' has {}; times must rise with the steps", step,
        time, previous->step(), state_->name(), previous->time));
  }
  // A series that goes on keeps its digits.
  const bool goes_on = step > 0 && !listed.empty();
  const std::string number =
      fmt::format("{:0{}}", step, goes_on ? listed.front().number.size() : step_digits);
  const std::vector<fs::path> replaced = state_->replaced_by(step, number);

  // The earlier snapshots stay until the new one is whole.
  const fs::path target = index.path_of(number);
  const StagedField staged(target.parent_path(), target, image_frame(field, state_->spacing, time),
                           field);
  const bool appends = std::exchange(state_->is_written, false) && later == listed.end();
  for (const fs::path& file : replaced) fs::remove(file);
  listed.erase(later, listed.end());
  listed.push_back(index.move_in(staged.path(), number, time));
  appends ? index.append(listed.back()) : index.replace(listed);
  state_->is_written = true;
}

}  // namespace detail
}  // namespace ridgeline
