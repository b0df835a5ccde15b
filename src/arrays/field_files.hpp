// The compiled part of <ridgeline/kernels/files.hpp>: files of dense arrays in the host's memory.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "ridgeline/core/precision.hpp"

namespace ridgeline {

/// The distance between cells: one value for all axes, or one for each in the order of the indices.
struct Spacing {
  Spacing(double all = 1) : values(1, all) {}
  Spacing(std::initializer_list<double> each) : values(each) {}
  template <std::size_t Axes>
  Spacing(const std::array<double, Axes>& each) : values(each.begin(), each.end()) {}

  std::vector<double> values;
};

/// An entry of a .pvd series.
struct SavedStep {
  std::int64_t step = 0;
  double time = 0;
  std::string path;  ///< Of its .vti file.
};

/// What a series lists, in order. It takes no lock, and needs no right to write.
std::vector<SavedStep> list_series(const std::string& path);

struct ArrayFile;

namespace detail {

using FieldShape = std::vector<std::int64_t>;

/// An array in C order.
struct HostField {
  const void* data;
  Precision precision;
  FieldShape shape;
};

void save_field(const std::string& path, const HostField& field, const Spacing& spacing);

/// A .npy or .vti file whose header has been checked.
class FieldReader {
 public:
  /// An image always has three axes, and loses leading ones of one cell to fit `rank`.
  FieldReader(const std::string& path, std::size_t rank);
  ~FieldReader();

  /// Throws std::invalid_argument unless it has the constructor's rank.
  const FieldShape& shape() const;
  /// Throws std::invalid_argument, with both shapes, unless it has this one.
  void require_shape(const FieldShape& shape) const;

  /// In C order.
  void read(float* target) const;
  void read(double* target) const;

 private:
  std::unique_ptr<ArrayFile> array_;
  std::size_t rank_;
};

/// A .pvd series that is open for writing.
class SeriesWriter {
 public:
  SeriesWriter(const std::string& path, Spacing spacing);
  SeriesWriter(SeriesWriter&&) noexcept;
  SeriesWriter& operator=(SeriesWriter&&) noexcept;
  ~SeriesWriter();

  std::vector<SavedStep> saved() const;
  /// Both throw if there is no such snapshot, or if its file is no longer the one that was saved.
  SavedStep at(std::int64_t step) const;
  SavedStep last() const;

  void save(const HostField& field, std::int64_t step, double time);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace detail
}  // namespace ridgeline
