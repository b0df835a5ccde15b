// What a trace comes to, as summary.json keeps it. Times are in seconds.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ridgeline {

inline constexpr int trace_version = 1;

/// All the calls of one name, over all ranks.
struct Tally {
  std::string name;
  std::int64_t calls = 0, bytes = 0;
  double seconds = 0, least = 0, most = 0;
  std::vector<std::string> geometries;  ///< The first four: launch shapes on a GPU, or back ends.
  std::int64_t unfinished = 0;          ///< Calls that were under way when their process ended.
};

struct RankSplit {
  int rank = 0;
  double serial = 0, kernels = 0, mpi = 0;
  bool died = false;
  double copies = 0;

  double outside_mpi() const { return serial + kernels + copies; }
};

/// One cell of the matrix of point-to-point messages.
struct Traffic {
  int from = 0, to = 0;
  std::int64_t messages = 0, bytes = 0;
  double seconds = 0;  ///< From the start of each send to the completion of its receive.
};

/// The spans of one name on the timeline.
struct Track {
  std::string name, group;
  bool on_gpu = false;
  std::vector<std::array<std::int64_t, 3>> spans;  ///< Rank, start and length, in nanoseconds.
};

struct TraceSummary {
  std::int64_t events = 0, dropped = 0;
  std::int64_t unmatched = 0;  ///< Sends whose receive was not recorded.
  int world_size = 0;          ///< 0 without MPI.
  std::vector<Tally> kernels, copies, api_calls, mpi_calls, regions;
  std::map<std::string, std::int64_t>
      peak_bytes;  ///< For each kind of memory, the most that one process held.
  std::vector<RankSplit> ranks;
  std::vector<Traffic> matrix;
  std::vector<Track> timeline;
  std::int64_t hidden_spans = 0;

  /// The most time that a rank spent outside MPI, over the mean, less 1.
  double imbalance() const;
};

std::string trace_summary_json(const TraceSummary& summary);

}  // namespace ridgeline
