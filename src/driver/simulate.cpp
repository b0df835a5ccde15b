#include "ridgeline/driver/simulate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <list>
#include <sstream>

#include "ridgeline/core/notes.hpp"
#include "ridgeline/driver/execute.hpp"
#include "ridgeline/driver/last_words.hpp"
#include "ridgeline/driver/temporary_directory.hpp"

namespace ridgeline {
namespace {

namespace fs = std::filesystem;

constexpr double patience_seconds = 120;

/// Rows that one simulator takes. The simulation has one thread, so rows that differ only in their
/// threads share a job.
struct Batch {
  std::vector<const ScheduledRow*> jobs;
  std::vector<std::vector<Record*>> rows;
};

class Simulation {
 public:
  explicit Simulation(const Batch& batch)
      : batch_(batch),
        backend_(batch.jobs.front()->worker->backend(batch.jobs.front()->row.backend)) {}

  void start() {
    const std::vector<CacheLevel>& caches = backend_.processor->caches;
    if (caches.size() < 2) return give_up("this machine does not report its caches");
    try {
      directory_.emplace(fs::temp_directory_path());
    } catch (const std::system_error&) {
      return give_up("no temporary directory could be made");
    }
    Settings settings;
    settings.pass = Pass::simulate;
    Request request = request_for(batch_.jobs, settings, 0);
    request.threads = 1;
    Environment environment = run_environment(backend_, 1);
    environment["OMP_PROC_BIND"] = "false";  // simulators run side by side
    std::string worker = batch_.jobs.front()->worker->path;
    isa_ = backend_.build.isa;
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
                                 "--I1=32768,8," + std::to_string(line_bytes()),
                                 "--D1=" + simulated_geometry(caches.front()),
                                 "--LL=" + simulated_geometry(caches.back()),
                                 "--callgrind-out-file=" + (directory_->path() / "counts").string(),
                                 worker, encode(request)},
        environment);
  }

  void finish() {
    LastWords last_words;
    while (process_ && done_ < batch_.jobs.size()) {
      const std::optional<std::string> line = process_->read_line(patience_seconds);
      if (!line) break;
      const std::optional<Reply> reply = decode_reply(*line);
      if (reply && reply->row) {
        if (reply->row->status == Status::failed) return give_up(reply->row->reason.value_or(""));
        take(*reply->row);
      } else if (!reply) {
        last_words.hear(*line);
      }
    }
    const std::string cause = last_words.cause("it gave no answer");
    give_up(interruption() != 0                            ? "it was interrupted"
            : cause.rfind("cannot start valgrind", 0) == 0 ? "install Valgrind"
                                                           : cause);
  }

 private:
  int line_bytes() const { return backend_.processor->caches.front().line_bytes.value_or(64); }

  void take(const Record& simulated) {
    std::ifstream file(directory_->path() / fmt::format("counts.{}", done_ + 1));
    CacheFigures figures = simulated.cache.value();
    figures.isa = isa_;
    try {
      read_callgrind(file, line_bytes(), figures);
    } catch (const std::runtime_error& fault) {
      return give_up(fault.what());
    }
    note("simulated " + simulated.label());
    for (Record* row : batch_.rows[done_++]) {
      row->cache = fill_in(row->cache.value(), figures);
    }
  }

  void give_up(const std::string& why) {
    for (; done_ < batch_.jobs.size(); ++done_) {
      for (Record* row : batch_.rows[done_]) *row->cache->reason += "; and no simulation: " + why;
    }
  }

  const Batch& batch_;
  const Backend& backend_;
  std::optional<TemporaryDirectory> directory_;
  std::optional<Process> process_;
  std::string isa_;
  std::size_t done_ = 0;
};

std::vector<Batch> batches_of(const Schedule& schedule, std::vector<Record>& rows) {
  std::vector<Batch> batches;
  std::map<std::tuple<const Worker*, std::string, std::string>, std::size_t> open_batches;
  std::map<RowKey, std::pair<std::size_t, std::size_t>> known_jobs;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    Record& row = rows[index];
    const ScheduledRow& planned = schedule.rows[index];
    if (row.is_gpu() || !row.cache || row.cache->dram_bytes) continue;
    if (row.role == Role::ceiling && (!schedule.selection.size_ceilings || row.bytes == 0))
      continue;

    const std::tuple group(planned.worker.get(), row.backend, row.precision);
    const RowKey job = planned.row.but_for(&RowKey::threads);
    if (known_jobs.count(job) == 0) {
      if (open_batches.count(group) == 0 || batches[open_batches[group]].jobs.size() == most_jobs) {
        open_batches[group] = batches.size();
        batches.emplace_back();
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
  figures.l1_accesses = accesses;
  figures.l1_hit_rate = hit_rate(first_misses, accesses);
  figures.ll_hit_rate = hit_rate(last_misses, first_misses);
  figures.l2_bytes = first_misses * line_bytes;
  figures.dram_bytes = last_misses * line_bytes;
}

CacheFigures fill_in(CacheFigures counted, CacheFigures simulated) {
  simulated.reason = counted.reason;
  if (counted.source == CacheSource::unavailable) return simulated;
  counted.last_level_simulated = true;
  counted.ll_hit_rate = simulated.ll_hit_rate;
  if (simulated.least_bytes > 0) {
    counted.dram_bytes = simulated.dram_bytes.value() /
                         static_cast<double>(*simulated.least_bytes) *
                         static_cast<double>(counted.least_bytes.value_or(0));
  }
  return counted;
}

void simulate_caches(const Schedule& schedule, std::vector<Record>& rows) {
  const std::vector<Batch> batches = batches_of(schedule, rows);
  constexpr std::size_t at_once = 4;
  for (std::size_t first = 0; first < batches.size() && interruption() == 0; first += at_once) {
    std::list<Simulation> running;
    for (std::size_t index = first; index < std::min(first + at_once, batches.size()); ++index) {
      running.emplace_back(batches[index]).start();
    }
    for (Simulation& simulation : running) simulation.finish();
  }
}

}  // namespace ridgeline
