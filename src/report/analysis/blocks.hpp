// Rows gathered for side-by-side reading.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

struct Block {
  std::string title;
  std::vector<const Record*> rows;
  std::set<RowKey> with_shapes;  ///< The keys of those that ran with several tile shapes.

  /// What tells `row` from the others on its back end: its variant, and its shape or size if need
  /// be.
  std::string name_of(const Record& row) const;
};

/// One block for each kernel, precision and size, and one for each ceiling. Kernels keep their
/// order.
std::vector<Block> blocks_of(const std::vector<Record>& rows);

}  // namespace ridgeline
