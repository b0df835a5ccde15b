#pragma once

#include <string>

#include "ridgeline/report/analysis/analysis.hpp"
#include "ridgeline/report/analysis/blocks.hpp"

namespace ridgeline {

/// For a block's rows that move their data: copies to and from a GPU, and the scaling over ranks.
std::string movement_text(const Block& block, const RowIndex& index);

/// A block of ping-pong or ping-ping: latency and bandwidth against size.
std::string messages_text(const Block& block);

/// The time of one message of such a row, which must be ok.
double message_seconds(const Record& row);

}  // namespace ridgeline
