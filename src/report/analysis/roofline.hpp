#pragma once

#include <optional>

#include "ridgeline/report/analysis/analysis.hpp"

namespace ridgeline {

/// The limits on a row, from the ceilings measured beside it. Nothing if they were not.
std::optional<Roofline> roofline_of(const Record& row, const RowIndex& index);

/// The bound of a row's roofline, or an empty string if that explains under half of its time.
/// Stored files may name one all the same.
std::string bound_of(const Record& row, const Roofline& roof);

}  // namespace ridgeline
