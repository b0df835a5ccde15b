// Warnings about results that are computed as asked, and useless all the same.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "ridgeline/arrays/array_file.hpp"
#include "ridgeline/core/diffusion_parameters.hpp"

namespace ridgeline {

/// Adds a number up over all the processes that share an array.
using Total = std::function<double(double)>;

template <class T>
class ResultChecks {
 public:
  explicit ResultChecks(Total total = [](double own) { return own; }) : total_(std::move(total)) {}

  /// Looks for NaN and infinities in what was read from `file`.
  void check_input(const ArrayFile& file, const Region<T>& values);
  /// Looks for them in a result whose inputs had none, once rounded to `stored`.
  void check_result(const Region<T>& values, Precision stored);
  /// Looks whether rounding swallows a step of diffusion. Call it before the steps, and after them.
  void check_step(const Region<T>& field, const Triple& extents,
                  const DiffusionParameters& parameters);

  /// The first that came up; it explains any others.
  std::vector<std::string> warnings() const {
    return warning_ ? std::vector{*warning_} : std::vector<std::string>();
  }

 private:
  double count_not_finite(const Region<T>& values, Precision stored) const;

  Total total_;
  std::optional<std::string> warning_;
  std::optional<double> first_spread_;
};

}  // namespace ridgeline
