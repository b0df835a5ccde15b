// Facts about processors and builds, as results record them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ridgeline {

struct CacheLevel {
  int level = 0;
  std::int64_t bytes = 0;  ///< Of one instance.
  int instances = 1;
  std::optional<int> ways;
  std::optional<int> line_bytes;
};

/// A CPU or a GPU. Only what this process may use is counted.
struct Processor {
  std::string name;
  int cores = 0;    ///< A GPU's multiprocessors.
  int threads = 0;  ///< Hardware threads; a GPU's resident threads.
  std::vector<CacheLevel> caches;
  std::int64_t memory_bytes = 0;
  std::int64_t free_bytes = 0;
  std::optional<int> numa_nodes;
  std::optional<std::string> compute_capability;
  std::optional<int> warp_size;
  std::optional<std::string> driver;
  std::optional<double> cpu_quota{};  ///< The cores' worth of time that its control group may use.
  std::optional<int> thread_limit{};  ///< The most threads that OpenMP's settings allow.

  /// The threads that it can keep running.
  int usable_cores() const;
};

/// The warning that so many threads deserve, if they have to share cores.
std::optional<std::string> crowding(const Processor& processor, int threads);

/// The bytes of `cache` that `threads` threads reach when spread over the cores. A GPU, with no
/// thread count, reaches all of its L2 but can count on only a quarter of its L1, which also holds
/// shared memory and lines in flight.
std::int64_t reachable_bytes(const CacheLevel& cache, std::optional<int> threads);

/// "L1", "L2", ... for the first cache that holds `footprint`, or else "memory".
std::string home_level(const Processor& processor, std::optional<int> threads,
                       std::int64_t footprint);

struct Build {
  std::string kokkos_version, compiler, isa;
  std::optional<std::string> commit;
  std::optional<bool> dirty;
  std::string build_type;
};

/// One thread of a CPU, as many as are asked for, or a GPU.
enum class BackendKind { serial, threaded, gpu };

struct Backend {
  std::string name;
  std::optional<std::string> absence;  ///< Why it cannot run here.
  std::optional<Processor> processor;
  Build build;
  /// Variables that its libraries need in order to run at their best; the user's own come first.
  std::map<std::string, std::string> environment;

  BackendKind kind = BackendKind::threaded;

  bool is_gpu() const { return kind == BackendKind::gpu; }
};

}  // namespace ridgeline
