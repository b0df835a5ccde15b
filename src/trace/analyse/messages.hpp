// Sends paired with their receives, and the clocks of several machines set by them.
#pragma once

#include <optional>

#include "ridgeline/trace/analyse/recording.hpp"

namespace ridgeline::trace {

/// A moment on one thread of one recording.
struct Point {
  std::int64_t time;
  std::uint32_t recording, thread;
};

struct Message {
  Point sent;
  std::optional<Point> received;  ///< Empty if no receive of it was recorded.
  std::int64_t bytes;
  int from, to;  ///< World ranks.
};

/// MPI delivers in order between two ranks on one channel and tag, so the nth send there belongs to
/// the nth receive that was posted. It then shifts the recordings of each machine so that the
/// quickest messages each way take equally long, and returns the messages on those clocks.
std::vector<Message> match_and_align(std::vector<Recording>& recordings);

}  // namespace ridgeline::trace
