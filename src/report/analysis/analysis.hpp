// Figures that set a row beside other rows of the same run.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

/// A row's speed over another's: above 1 is faster.
struct Ratios {
  std::optional<Ratio> naive, native, native_naive, vendor;
  std::optional<Ratio> copy;    ///< Of bytes a second, for grid kernels.
  std::optional<Ratio> serial;  ///< The same variant at the same size.
};

/// The speed of `row` over that of `other`, from samples that were taken apart.
Ratio speed_over(const Record& row, const Record& other);

class RowIndex {
 public:
  explicit RowIndex(const std::vector<Record>& rows);
  Ratios ratios(const Record& row) const;
  /// A ceiling's best row for each level and kind of unit, on the back end, threads and precision
  /// of `row`.
  const std::vector<const Record*>& beside(const Record& row, Ceiling ceiling) const;
  /// The same variant in one process: at the same size if it ran that, and then on as many cores if
  /// it ran on those. Null if there is none.
  const Record* one_process(const Record& row) const;
  /// The correct row of another variant on the same problem, or null.
  const Record* find(const Record& row, const std::string& variant) const;

 private:
  std::map<RowKey, const Record*> exact_, serial_, copies_;
  std::map<std::pair<RowKey, Ceiling>, std::vector<const Record*>> ceilings_;
  /// Rows in one process, one for each thread count: by size, by operations, and at any size.
  std::map<std::pair<RowKey, std::optional<std::int64_t>>, std::vector<const Record*>> alone_;
};

/// Adds to each row what only the whole run can tell, in place of what it added before.
void analyse(Results& results);

}  // namespace ridgeline
