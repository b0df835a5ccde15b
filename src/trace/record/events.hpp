// What a traced process writes, straight into a mapped file, so that its death loses nothing:
//
//   HOST.PID.events   a Header, and then Events
//   HOST.PID.names    texts, each ended by a zero byte, which events refer to by position
#pragma once

#include <cstdint>

namespace ridgeline::trace {

inline constexpr std::uint64_t events_magic = 0x3230'5354'5645'4c52;  // "RLEVTS02"
inline constexpr std::int64_t default_event_limit = 10'000'000;
inline constexpr const char* directory_variable = "RIDGELINE_TRACE_DIR";
inline constexpr const char* default_directory = "ridgeline-trace";

enum class Kind : std::uint32_t {
  kernel,  ///< A Kokkos launch as the host sees it; `detail` names its back end.
  region,
  copy,        ///< A Kokkos deep copy, named by its direction.
  allocation,  ///< `bytes` is negative for a release; named by its memory space.
  api,         ///< A CUDA call; `link` ties it to the work that it queued.
  gpu_kernel,  ///< `detail` is its launch geometry, and `thread` its stream.
  gpu_copy,
  mpi,      ///< An MPI call. `link` is 1 if no rank can leave it before all have entered.
            ///< `tag` counts the later polls that it stands for too.
  send,     ///< A message to world rank `peer`, from the start of its call; `link` is its channel.
  receive,  ///< From its posting to its completion.
  count
};

/// Times are nanoseconds of the monotonic clock. `end` is 0 until the event is over.
struct Event {
  std::int64_t start = 0, end = 0, bytes = 0;
  Kind kind = Kind::kernel;
  std::uint32_t name = 0, detail = 0, thread = 0, link = 0;
  std::int32_t peer = 0, tag = 0;
  std::int32_t unfinished = 0;  ///< Set by the reader.
};

struct Header {
  std::uint64_t magic;
  std::int64_t events, dropped;
  std::int64_t start, end;          ///< Of the process; `end` stays 0 if it dies.
  std::int64_t heartbeat;           ///< When it was last known to be alive.
  std::int64_t mpi_start, mpi_end;  ///< The end of MPI_Init, and the start of MPI_Finalize.
  std::int64_t epoch;               ///< The real-time clock less the monotonic one.
  std::uint64_t clock;              ///< Equal for processes whose monotonic clocks are one.
  std::uint64_t job;                ///< Equal for the ranks of one MPI job.
  std::int64_t peak_resident_bytes;
  std::int32_t rank, ranks;  ///< `ranks` is 0 without MPI.
};

}  // namespace ridgeline::trace
