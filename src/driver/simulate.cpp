#include "ridgeline/driver/simulate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <list>
#include <sstream>

#include "ridgeline/core/temporary_directory.hpp"
#include "ridgeline/driver/error_log.hpp"
#include "ridgeline/driver/execute.hpp"
#include "ridgeline/driver/progress.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

constexpr double timeout_seconds = 120;

/// Rows that one simulator takes. The simulation has one thread, so rows that differ only in their
/// threads or CPU back end share a job.
struct Batch {
  std::string backend;
  std::vector<const ScheduledRow*> jobs;
  std::vector<std::vector<Record*>> rows;
};

/// One pass of Valgrind over a batch. It models two levels: the first cache, and `outer`.
class Simulation {
 public:
  Simulation(const Batch& batch, const Backend& backend, const CacheLevel& outer)
      : batch_(batch), line_bytes_(backend.processor->caches.front().line_bytes.value_or(64)) {
    try {
      directory_.emplace(fs::temp_directory_path());
    } catch (const std::system_error&) {
      give_up("no temporary directory could be made");
      return;
    }
    Settings settings;
    settings.pass = Pass::simulate;
    Request request = request_for(batch_.jobs, settings, 0);
    request.backend = batch_.backend;
    request.threads = 1;
    Environment environment = run_environment(backend, 1);
    environment["OMP_PROC_BIND"] = "false";  // simulators run side by side
    std::string worker = batch_.jobs.front()->worker->path;
    isa_ = backend.build.isa;
    // Valgrind cannot run AVX-512, so such a worker is built with an AVX2 twin.
    if (isa_ == "avx512") {
      worker += "-avx2";
      isa_ = "avx2";
      for (Job& job : request.jobs) job.shape.reset();
    }
    if (isa_ == "avx2") environment["OPENBLAS_CORETYPE"] = "Haswell";
    process_.emplace(
        std::vector<std::string>{"valgrind", "--quiet", "--tool=callgrind", "--cache-sim=yes",
                                 "--instr-atstart=no",
                                 "--I1=32768,8," + std::to_string(line_bytes_),
                                 "--D1=" + simulated_geometry(backend.processor->caches.front()),
                                 "--LL=" + simulated_geometry(outer),
                                 "--callgrind-out-file=" + (directory_->path() / "counts").string(),
                                 worker, encode(request)},
        environment);
  }

  /// For each job, its figures or the reason that it has none.
  const std::vector<CacheFigures>& finish() {
    ErrorLog error_log;
    while (process_ && figures_.size() < batch_.jobs.size()) {
      const std::optional<std::string> line = process_->read_line(timeout_seconds);
      if (!line) break;
      const std::optional<Reply> reply = decode_reply(*line);
      if (!reply) error_log.add(*line);
      if (!reply || !reply->row) continue;
      show_progress("simulating the caches: " + reply->row->label());
      take(*reply->row);
    }
    const std::string cause = error_log.cause("it gave no answer");
    give_up(interruption() != 0                            ? "it was interrupted"
            : cause.rfind("cannot start valgrind", 0) == 0 ? "install Valgrind"
                                                           : cause);
    return figures_;
  }

 private:
  void take(const Record& simulated) {
    if (simulated.status == Status::failed) return give_up(simulated.reason.value_or(""));
    CacheFigures figures = simulated.cache.value();
    try {
      if (!figures.reason) {
        std::ifstream file(directory_->path() / fmt::format("counts.{}", ++dumps_));
        read_callgrind(file, line_bytes_, figures);
        figures.isa = isa_;
      }
      figures_.push_back(figures);
    } catch (const std::runtime_error& fault) {
      give_up(fault.what());
    }
  }

  void give_up(const std::string& why) {
    figures_.resize(batch_.jobs.size(), unavailable_figures(why));
  }

  const Batch& batch_;
  int line_bytes_;
  std::optional<TemporaryDirectory> directory_;
  std::optional<Process> process_;
  std::string isa_;
  int dumps_ = 0;
  std::vector<CacheFigures> figures_;
};

/// The passes of one batch: with the last cache, and with L2 if that is another.
class Passes {
 public:
  explicit Passes(const Batch& batch)
      : batch_(batch),
        backend_(batch.jobs.front()->worker->backend(batch.jobs.front()->row.backend)) {
    const std::vector<CacheLevel>& caches = backend_.processor->caches;
    if (caches.size() >= 2) passes_.emplace_back(batch, backend_, caches.back());
    if (caches.size() >= 3) passes_.emplace_back(batch, backend_, caches[1]);
  }

  void finish() {
    const std::vector unknown(batch_.jobs.size(),
                              unavailable_figures("this machine does not report its caches"));
    const auto& last = passes_.empty() ? unknown : passes_.front().finish();
    const auto& second = passes_.empty() ? unknown : passes_.back().finish();
    for (std::size_t job = 0; job < batch_.jobs.size(); ++job) {
      const auto fault = last[job].reason ? last[job].reason : second[job].reason;
      for (Record* row : batch_.rows[job]) {
        if (fault) {
          *row->cache->reason += "; and no simulation: " + *fault;
        } else {
          row->cache = fill_in(
              *row->cache, join_passes(last[job], second[job], *row, backend_.processor->caches));
        }
      }
    }
  }

 private:
  const Batch& batch_;
  const Backend& backend_;
  std::list<Simulation> passes_;
};

/// Serial, if it has the row's variant: the AVX2 twin has no other back end.
std::string simulated_backend(const ScheduledRow& item) {
  const Plan& plan = item.worker->plan;
  for (const KernelInfo& kernel : plan.kernels) {
    for (const VariantInfo& variant : kernel.variants) {
      if (kernel.name == item.row.kernel && variant.name == item.row.variant &&
          item.worker->backend(variant.backend).kind == BackendKind::serial)
        return variant.backend;
    }
  }
  return item.row.backend;
}

std::vector<Batch> batches_of(const Schedule& schedule, std::vector<Record>& rows) {
  std::vector<Batch> batches;
  std::map<std::tuple<const Worker*, std::string, Precision>, std::size_t> open_batches;
  std::map<RowKey, std::pair<std::size_t, std::size_t>> known_jobs;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    Record& row = rows[index];
    const ScheduledRow& planned = schedule.rows[index];
    if (row.is_gpu() || !row.cache || row.cache->dram_bytes) continue;
    if (row.role == Role::ceiling && (!schedule.selection.size_ceilings || row.bytes == 0))
      continue;

    const std::string backend = simulated_backend(planned);
    const std::tuple group(planned.worker.get(), backend, row.precision);
    const RowKey job =
        planned.row.but_for(&RowKey::threads, &RowKey::backend, &RowKey::backend_kind);
    if (known_jobs.count(job) == 0) {
      if (open_batches.count(group) == 0 || batches[open_batches[group]].jobs.size() == most_jobs) {
        open_batches[group] = batches.size();
        batches.push_back({backend, {}, {}});
      }
      Batch& batch = batches[open_batches[group]];
      known_jobs[job] = {open_batches[group], batch.jobs.size()};
      batch.jobs.push_back(&planned);
      batch.rows.emplace_back();
    }
    const auto [batch, position] = known_jobs[job];
    batches[batch].rows[position].push_back(&row);
  }
  return batches;
}

}  // namespace

std::string simulated_geometry(const CacheLevel& cache) {
  const std::int64_t line = cache.line_bytes.value_or(64);
  const std::int64_t lines = cache.bytes / line;
  std::int64_t sets = 1;
  while (2 * sets * cache.ways.value_or(8) <= lines) sets *= 2;
  return fmt::format("{},{},{}", lines / sets * sets * line, lines / sets, line);
}

void read_callgrind(std::istream& file, int line_bytes, CacheFigures& figures) {
  std::vector<std::string> events;
  std::map<std::string, double> counts;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string key;
    words >> key;
    if (key == "events:") events.assign(std::istream_iterator<std::string>(words), {});
    if (key != "totals:") continue;
    // Zeros at the end are left out.
    for (const std::string& event : events) words >> counts[event];
  }
  const double accesses = counts["Dr"] + counts["Dw"];
  if (accesses == 0) throw std::runtime_error("Valgrind counted nothing");
  const double first_misses = counts["D1mr"] + counts["D1mw"];
  const double last_misses = counts["DLmr"] + counts["DLmw"];
  figures.source = CacheSource::simulated;
  figures.instructions = counts["Ir"];
  figures.l1_accesses = accesses;
  figures.l1_hit_rate = hit_rate(first_misses, accesses);
  figures.ll_hit_rate = hit_rate(last_misses, first_misses);
  figures.l2_bytes = first_misses * line_bytes;
  figures.dram_bytes = last_misses * line_bytes;
}

CacheFigures join_passes(CacheFigures last, const CacheFigures& second, const Record& row,
                         const std::vector<CacheLevel>& caches) {
  last.l2_hit_rate = second.ll_hit_rate;
  if (caches.size() > 2) {
    last.ll_bytes = second.dram_bytes;
    last.ll_hit_rate = hit_rate(last.dram_bytes, last.ll_bytes);
  }
  if (last.size && last.size->extents == row.size.extents) return last;
  // A cut problem that a cache holds whole misses it only once, whatever the real one does.
  if (last.footprint <= caches[1].bytes) last.l2_hit_rate = last.ll_bytes = std::nullopt;
  if (last.footprint <= caches.back().bytes) {
    last.ll_hit_rate = last.dram_bytes = std::nullopt;
    last.reason =
        "a problem that is cut down for the simulator has no figures beyond the cache that holds "
        "it";
  }
  return last;
}

CacheFigures fill_in(CacheFigures counted, CacheFigures simulated) {
  if (simulated.reason) counted.reason = counted.reason.value_or("") + "; " + *simulated.reason;
  simulated.reason = counted.reason;
  if (counted.source == CacheSource::unavailable) return simulated;
  counted.last_level_simulated = true;
  counted.ll_hit_rate = simulated.ll_hit_rate;
  counted.l2_hit_rate = simulated.l2_hit_rate;
  if (simulated.least_bytes > 0 && simulated.dram_bytes) {
    counted.dram_bytes = simulated.dram_bytes.value() /
                         static_cast<double>(*simulated.least_bytes) *
                         static_cast<double>(counted.least_bytes.value_or(0));
  }
  return counted;
}

void simulate_caches(const Schedule& schedule, std::vector<Record>& rows) {
  const std::vector<Batch> batches = batches_of(schedule, rows);
  constexpr std::size_t at_once = 2;
  for (std::size_t first = 0; first < batches.size() && interruption() == 0; first += at_once) {
    std::list<Passes> running;
    for (std::size_t index = first; index < std::min(first + at_once, batches.size()); ++index) {
      running.emplace_back(batches[index]);
    }
    for (Passes& passes : running) passes.finish();
  }
  end_progress();
}

}  // namespace ridgeline
