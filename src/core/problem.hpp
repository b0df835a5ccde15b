// The size of a problem, and the work that it takes.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace ridgeline {

/// Named extents, such as m, n and k, in the order in which a size is written.
struct Problem {
  std::vector<std::pair<std::string, std::int64_t>> extents;
  /// Of a product: `t` for an operand that is stored transposed, A first.
  std::string layout = "nn";
  std::int64_t batch = 1;  ///< Independent products in one call.

  /// Throws std::out_of_range for an axis that the problem lacks.
  std::int64_t operator[](const std::string& axis) const;
  /// The number of time steps, or 1 for a kernel that has none.
  std::int64_t steps() const;
  /// The extents without the steps.
  std::vector<std::int64_t> sides() const;
  bool has_equal_sides() const;
  /// What sets a product apart from the plain one, such as ", nt, batch 100".
  std::string form() const;
  /// "512x512x512", followed by ", 24 steps" where there are steps, and by its form.
  std::string text() const;

  bool operator==(const Problem& other) const {
    return extents == other.extents && layout == other.layout && batch == other.batch;
  }
  bool operator!=(const Problem& other) const { return !(*this == other); }
};

inline const std::vector<std::string> layout_names{"nn", "nt", "tn", "tt"};

/// The positive whole numbers of "N" or "AxBxC". Throws UsageError.
std::vector<std::int64_t> parse_size(const std::string& text);

/// One number stands for every axis. `steps` is left out if it is 0. Throws UsageError.
Problem make_problem(const std::string& kernel, const std::vector<std::string>& axes,
                     const std::vector<std::int64_t>& size, std::int64_t steps);

/// A count whose arithmetic throws std::overflow_error where it would wrap.
class Count {
 public:
  Count(std::int64_t value = 0) : value_(value) {}  // NOLINT(google-explicit-constructor)
  std::int64_t value() const { return value_; }

  friend Count operator+(Count a, Count b);
  friend Count operator*(Count a, Count b);

 private:
  std::int64_t value_;
};

struct Cost {
  Count flops;               ///< By the customary count; rates use this.
  Count bytes;               ///< The least traffic of one run, were no time steps fused.
  Count footprint;           ///< The memory that a run needs.
  Count cell_steps = 0;      ///< For grid kernels, whose rate is in cells a second.
  Count executed_flops = 0;  ///< For the roofline, where it differs from `flops`.
};

}  // namespace ridgeline
