#pragma once

#include <optional>

#include "ridgeline/report/analysis/analysis.hpp"

namespace ridgeline {

/// The limits on a row, from the ceilings measured beside it. Nothing if they were not.
std::optional<Roofline> roofline_of(const Record& row, const RowIndex& index);

}  // namespace ridgeline
