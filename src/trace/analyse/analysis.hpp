// What is made of the recordings of one run.
#pragma once

#include "ridgeline/core/trace_summary.hpp"
#include "ridgeline/trace/analyse/messages.hpp"

namespace ridgeline::trace {

/// The moment that counts as time 0. There must be a recording.
std::int64_t origin_of(const std::vector<Recording>& recordings);

TraceSummary summarise(const std::vector<Recording>& recordings,
                       const std::vector<Message>& messages);

/// The spans that the page's timeline shows: at most `most`, the longest of each rank.
void add_timeline(const std::vector<Recording>& recordings, std::size_t most,
                  TraceSummary& summary);

/// Writes Chrome's trace format, which Perfetto reads too, with one pid a rank.
void write_chrome_trace(const std::vector<Recording>& recordings,
                        const std::vector<Message>& messages, const std::filesystem::path& path);

}  // namespace ridgeline::trace
