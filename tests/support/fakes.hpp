// A device whose queue and clock the test controls, and rows to feed the reports.
#pragma once

#include <string>
#include <utility>

#include "ridgeline/backends/common/device.hpp"
#include "ridgeline/core/statistics.hpp"

namespace ridgeline::test {

/// Like a GPU: queued work takes its time only when a fence waits for it.
class FakeDevice : public Device {
 public:
  double now = 0;
  double queued = 0;
  int evictions = 0;
  CacheFigures figures = unavailable_figures("denied");

  void fence() override { now += std::exchange(queued, 0); }
  void evict_caches() override {
    ++evictions;
    queued += 0.05;
  }
  void launch_nothing() override { queued += 4e-6; }
  CacheFigures count(const std::function<void()>& prepare, const std::function<void()>& run,
                     double /*seconds*/) override {
    if (figures.source == CacheSource::unavailable) return figures;
    prepare();
    run();
    return figures;
  }
};

inline BackendKind kind_of(const std::string& backend) {
  if (backend == "serial") return BackendKind::serial;
  return backend == "openmp" ? BackendKind::threaded : BackendKind::gpu;
}

inline Backend fake_backend(const std::string& name) {
  Backend backend;
  backend.name = name;
  backend.kind = kind_of(name);
  Processor& processor = backend.processor.emplace();
  processor.name = "Test " + name;
  processor.cores = backend.is_gpu() ? 132 : 4;
  processor.threads = backend.is_gpu() ? 132 * 2048 : 4;
  processor.caches = {{1, 32 << 10, processor.cores, 8, 64}, {2, 32 << 20, 1, 16, 64}};
  processor.memory_bytes = processor.free_bytes = std::int64_t{64} << 30;
  return backend;
}

/// A correct matmul row of 2 GFLOP and 100 MB.
inline Record timed_row(const std::string& variant, const std::string& backend, double seconds) {
  Record row;
  row.kernel = "matmul";
  row.variant = variant;
  row.backend = backend;
  row.backend_kind = kind_of(backend);
  row.precision = Precision::f32;
  row.size = {{{"m", 1000}, {"n", 1000}, {"k", 1000}}};
  if (backend != "cuda") row.threads = backend == "serial" ? 1 : 4;
  row.flops = 2'000'000'000;
  row.bytes = 100'000'000;
  row.executed_flops = row.flops;
  row.least_bytes = row.footprint = row.bytes;
  row.fits_in = "memory";
  row.accept(summarise({seconds, seconds, seconds}, 1));
  return row;
}

}  // namespace ridgeline::test
