// What a reader should know of the rows behind a figure.
#pragma once

#include <string>
#include <vector>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

struct Caveat {
  std::string brief;  ///< A word or two, for a terminal.
  std::string text;   ///< A sentence that names the row.

  bool operator==(const Caveat& other) const { return text == other.text; }
};

/// Adds those of `row` that the list lacks.
void add_caveats(const Record& row, std::vector<Caveat>& list);

/// "noisy, in L3".
std::string brief_text(const std::vector<Caveat>& caveats);

}  // namespace ridgeline
