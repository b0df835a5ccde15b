#pragma once

#include <string>

#include "ridgeline/report/analysis/blocks.hpp"

namespace ridgeline {

/// "22.7x": `bytes` over the least that the row must move.
std::string traffic_text(const CacheFigures& cache, const std::optional<double>& bytes);

/// The roofline, cache figures and diagnoses of a block's rows, as far as they have any.
std::string explanation_text(const Block& block);

/// How to read those, and why figures were not measured: each reason once.
std::string explanation_legend(const std::vector<Record>& rows);

}  // namespace ridgeline
