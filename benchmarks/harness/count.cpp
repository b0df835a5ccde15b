#include "ridgeline/benchmarks/harness/count.hpp"

#include "ridgeline/benchmarks/harness/simulation.hpp"

namespace ridgeline {
namespace {

/// Says which problem the figures were counted on.
CacheFigures labelled(CacheFigures figures, const Record& row) {
  figures.size = row.size;
  figures.least_bytes = row.least_bytes;
  figures.executed_flops = row.executed_flops;
  figures.footprint = row.footprint;
  figures.threads = row.threads;
  return figures;
}

}  // namespace

void run_for_counters(const Bench& bench, Workload& workload, const Variant& variant, Record& row) {
  const Prepared prepared = variant.prepare(workload, row.shape.value_or(""));
  Mapping mapping;
  workload.reset();
  const auto run = [&] {
    mapping = prepared.run();
    bench.device.fence();
  };
  const auto prepare = [&] {
    run();
    if (bench.settings.cold) bench.device.evict_caches();
    bench.device.fence();
  };
  // Counters that take turns need some tens of milliseconds for each to have had its share.
  const CacheFigures figures = bench.device.count(prepare, run, bench.settings.cold ? 0 : 0.05);
  note_mapping(mapping, row);
  row.cache = figures.source == CacheSource::unavailable ? figures : labelled(figures, row);
}

void run_for_simulator(Workload& workload, const Variant& variant, Record& row) {
  const std::string shape = row.shape.value_or("");
  const Prepared prepared = variant.prepare(workload, shape);
  // Uninstrumented, this run is quick; it keeps a first call's own costs out of the counts.
  workload.reset();
  Mapping mapping = prepared.run();
  simulate([&] { mapping = prepared.run(); });
  note_mapping(mapping, row);
  row.cache = labelled({}, row);
}

}  // namespace ridgeline
