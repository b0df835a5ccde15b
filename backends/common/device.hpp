// What the harness needs from a back end. Nothing here involves Kokkos.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/record.hpp"

namespace ridgeline {

/// Memory that the host can reach, and that a GPU copies from or works on.
enum class HostMemory { pageable, pinned, managed };

/// Moves data to and from a GPU. Each call returns when its data have arrived.
class Mover {
 public:
  virtual ~Mover() = default;
  virtual std::shared_ptr<void> allocate(std::size_t bytes, HostMemory kind) = 0;
  /// Lets the GPU work on host memory that came from elsewhere, while the result lives.
  virtual std::shared_ptr<void> pin(void* /*memory*/, std::size_t /*bytes*/) { return nullptr; }
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  /// Sets every bit, which as a float or a double is NaN.
  virtual void poison(void* on_gpu, std::size_t bytes) = 0;
  virtual void prefetch(void* managed, std::size_t bytes, bool to_gpu) = 0;
};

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

  /// Waits until no other thread of the process is spinning, as idle ones do for a while in OpenMP
  /// and in a BLAS. False if some never stop.
  virtual bool await_idle_threads() { return true; }

  /// Null on a CPU.
  virtual Mover* mover() { return nullptr; }

  /// Queues a Kokkos launch that does nothing.
  virtual void launch_nothing() = 0;
  /// Why count() would count nothing, where that can be known without a kernel.
  virtual std::optional<std::string> counter_fault() { return std::nullopt; }
  /// Counts one call of `run`, which a CPU averages over `seconds`. It calls `prepare` first, to
  /// set the caches up, and may call both several times.
  virtual CacheFigures count(const std::function<void()>& prepare, const std::function<void()>& run,
                             double seconds) = 0;
  /// Brackets a row's launches for outside profilers.
  virtual void begin_range(const std::string& /*name*/) {}
  virtual void end_range() {}
};

// Each kind of worker links its own definitions of these.

/// This worker's back ends, without starting them. Their `build` is left for the caller.
std::vector<Backend> describe_backends(int device);

/// How many devices this worker can choose among; 1 for the CPU.
int device_count();

/// What tells one of them from the machine's others, even where each process sees only its own.
std::string device_identity(int device);

std::unique_ptr<Device> open_device(const Backend& backend, int device);

}  // namespace ridgeline
