// What the harness needs from a back end. Nothing here involves Kokkos.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

class Device {
 public:
  virtual ~Device() = default;

  /// Waits for all queued work, and throws if any of it failed.
  virtual void fence() = 0;
  /// Pushes earlier data out of every cache.
  virtual void evict_caches() = 0;
  /// The CPUs that each thread may run on, as the system reports them.
  virtual std::optional<std::string> affinity() const { return std::nullopt; }

  /// Runs a short, fixed loop in registers on every thread, whose time tells how much of its cores
  /// the process has just now. False where there is no such loop.
  virtual bool run_pace_loop() { return false; }

  /// Queues a Kokkos launch that does nothing.
  virtual void launch_nothing() = 0;
  /// Counts one call of `run`, which a CPU averages over `seconds`. It calls `prepare` first, to
  /// set the caches up, and may call both several times.
  virtual CacheFigures count(const std::function<void()>& prepare, const std::function<void()>& run,
                             double seconds) = 0;
  /// Brackets a row's launches for outside profilers.
  virtual void begin_range(const std::string& /*name*/) {}
  virtual void end_range() {}
};

// Each kind of worker links its own definitions of these two.

/// This worker's back ends, without starting them. Their `build` is left for the caller.
std::vector<Backend> describe_backends(int device);

std::unique_ptr<Device> open_device(const Backend& backend, int device);

}  // namespace ridgeline
