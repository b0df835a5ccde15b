#include "ridgeline/workers/tasks/result_checks.hpp"

#include <fmt/format.h>

#include <limits>

namespace ridgeline {
namespace {

const char* remedy(Precision precision) {
  return precision == Precision::f32 ? ", or use --precision f64" : "";
}

/// Calls `visit(value, change)` with what an exact step would add, for up to about a million cells
/// whose neighbours are all in the region.
template <class T, class Visit>
void sample_changes(const Region<T>& field, const Triple& extents,
                    const DiffusionParameters& parameters, const Visit& visit) {
  Box inner = field.box;
  for (int axis = 0; axis < 3; ++axis) {
    inner.first[axis] += inner.first[axis] > 0 ? 1 : 0;
    inner.last[axis] -= inner.last[axis] < extents[axis] ? 1 : 0;
  }
  const auto [nz, ny, nx] = inner.extents();
  const Triple strides{field.stored.extent(1) * field.stored.extent(2), field.stored.extent(2), 1};
  for (std::int64_t at = 0; at < inner.cells(); at += inner.cells() >> 20 | 1) {
    const Triple cell{inner.first[0] + at / nx / ny, inner.first[1] + at / nx % ny,
                      inner.first[2] + at % nx};
    const T* const own = field.data + field.stored.offset(cell);
    double change = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double before = own[cell[axis] > 0 ? -strides[axis] : 0];
      const double after = own[cell[axis] + 1 < extents[axis] ? strides[axis] : 0];
      change += rate_along(parameters, axis, extents[axis]) * ((before - *own) + (after - *own));
    }
    visit(*own, change);
  }
}

}  // namespace

template <class T>
double ResultChecks<T>::count_not_finite(const Region<T>& values, Precision stored) const {
  const auto is_not_finite = [&](T value) {
    return stored == Precision::f32 ? !std::isfinite(static_cast<float>(value))
                                    : !std::isfinite(value);
  };
  const Box& box = values.box;
  std::int64_t count = 0;
  for (std::int64_t z = box.first[0]; z < box.last[0] && box.cells() > 0; ++z) {
    for (std::int64_t y = box.first[1]; y < box.last[1]; ++y) {
      const T* const row = values.row(z, y);
      count += std::count_if(row, row + box.extent(2), is_not_finite);
    }
  }
  return total_(static_cast<double>(count));
}

template <class T>
void ResultChecks<T>::check_input(const ArrayFile& file, const Region<T>& values) {
  const double count = warning_ ? 0 : count_not_finite(values, precision_of<T>);
  if (count == 0) return;
  const bool narrowed = file.word_bytes > static_cast<int>(sizeof(T));
  warning_ = fmt::format(
      "the input '{}' holds {:.0f} value{} that {} NaN or infinite{}, which will spread through "
      "the result",
      file.path, count, count == 1 ? "" : "s", count == 1 ? "is" : "are",
      narrowed ? ", or would overflow f32" : "");
}

template <class T>
void ResultChecks<T>::check_result(const Region<T>& values, Precision stored) {
  const double count = warning_ ? 0 : count_not_finite(values, stored);
  if (count == 0) return;
  warning_ = fmt::format(
      "the result overflowed {}, and {:.0f} of its values are infinite or NaN; scale "
      "the input down{}",
      to_text(stored), count, remedy(stored));
}

template <class T>
void ResultChecks<T>::check_step(const Region<T>& field, const Triple& extents,
                                 const DiffusionParameters& parameters) {
  if (warning_) return;
  double cells = 0, sum = 0, due = 0, lost = 0;
  sample_changes(field, extents, parameters, [&](T value, double change) {
    cells += 1, sum += value, due += std::abs(change);
    if (value + static_cast<T>(change) == value) lost += std::abs(change);
  });
  cells = total_(cells);
  const double mean = total_(sum) / cells;
  const double share = total_(lost) / total_(due);
  double spread = 0;
  sample_changes(field, extents, parameters,
                 [&](T value, double /*change*/) { spread += std::abs(value - mean); });
  spread = total_(spread) / cells;
  if (!first_spread_) first_spread_ = spread;

  // A field that has all but reached its mean has rightly stopped.
  const double grain = std::numeric_limits<T>::epsilon() * std::abs(mean);
  if (!(share > 0.5 && spread > std::max(4 * grain, *first_spread_ / 100))) return;
  warning_ = fmt::format(
      "the field stalls in rounding: {:.0f}% of a step's change is too small for {} values near "
      "{:.3g}; "
      "take a larger --dt, or subtract a constant from the field{}",
      100 * share, to_text(precision_of<T>), mean, remedy(precision_of<T>));
}

template class ResultChecks<float>;
template class ResultChecks<double>;

}  // namespace ridgeline
