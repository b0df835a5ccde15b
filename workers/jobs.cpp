#include "ridgeline/workers/jobs.hpp"

#include <algorithm>
#include <list>

#include "ridgeline/benchmarks/harness/count.hpp"
#include "ridgeline/benchmarks/harness/simulation.hpp"
#include "ridgeline/core/typed.hpp"
#include "ridgeline/kernels/tuning/tuning.hpp"
#include "ridgeline/workers/planner.hpp"

namespace ridgeline {
namespace {

template <class Item, class Match>
const Item& find(const std::vector<Item>& items, const std::string& what, const Match& match) {
  const auto found = std::find_if(items.begin(), items.end(), match);
  if (found == items.end()) throw UsageError("this worker has no " + what);
  return *found;
}

template <class Item>
const Item& named(const std::vector<Item>& items, const std::string& name) {
  return find(items, name, [&](const Item& item) { return item.name == name; });
}

const Implementation& implementation_of(const Kernel& kernel, const Backend& backend,
                                        Precision precision) {
  return find(kernel.implementations, to_text(precision), [&](const Implementation& candidate) {
    return candidate.backend == backend.name && candidate.precision == precision;
  });
}

/// The operands of one problem.
struct ProblemData {
  Job job;
  OperandList operands{};
  std::unique_ptr<Workload> workload{};
  std::optional<std::string> fastest_shape{};  ///< Of a ceiling, once it has been found.

  bool serves(const Job& other) const {
    return job.is_same_problem(other) && is_managed(job.memory) == is_managed(other.memory);
  }
};

struct Assignment {
  std::size_t job;
  const Kernel& kernel;
  const Implementation& implementation;
  const Variant& variant;
  Record row;
};

class JobRunner {
 public:
  JobRunner(const Request& request, const std::vector<Kernel>& kernels, const Backend& backend,
            Device& device, const Surroundings& surroundings)
      : request_(request),
        kernels_(kernels),
        backend_(backend),
        surroundings_(surroundings),
        bench_{device, request.settings, surroundings.clock},
        counter_fault_(request.settings.pass == Pass::count ? device.counter_fault()
                                                            : std::nullopt) {}

  /// Returns whether the worker can go on.
  bool run_group(std::size_t first, std::size_t count) {
    std::vector<Assignment> group;
    for (std::size_t job = first; job < first + count; ++job) group.push_back(assign(job));
    // Memory stays at that of one problem, and of the ceiling that is compared with it.
    problems_.remove_if([&](const ProblemData& data) {
      return std::none_of(group.begin(), group.end(),
                          [&](const Assignment& one) { return data.serves(one.row); });
    });
    current_ = &group.front();
    try {
      const Pass pass = request_.settings.pass;
      pass == Pass::count || pass == Pass::simulate ? count_row(group.front()) : time_rows(group);
      return true;
    } catch (const std::exception& fault) {
      Record& row = current_->row;
      row.status = Status::failed;
      row.reason = cause_of(fault);
      surroundings_.send({{}, {}, row, {}, current_->job});
      return false;
    }
  }

 private:
  Assignment assign(std::size_t index) const {
    Job job = request_.jobs.at(index);
    const Kernel& kernel = named(kernels_, job.kernel);
    if (request_.settings.pass == Pass::simulate)
      job.size = shrink_for_simulation(kernel, job.size, word_bytes(job.precision));
    const Implementation& implementation = implementation_of(kernel, backend_, job.precision);
    const Variant& variant = named(implementation.variants, job.variant);
    Record row = blank_row(kernel, variant, backend_, request_.threads, job);
    if (variant.has_tile_shapes()) {
      const std::string device = row.details["device"] = implementation.device_key();
      if (!row.shape && !variant.reads_tuning) {
        const std::string saved = saved_shape(
            {device, job.kernel, job.variant, to_text(job.precision), size_class(job.size.sides())},
            variant.shapes);
        if (!saved.empty()) row.shape = saved;
      }
    }
    return {index, kernel, implementation, variant, row};
  }

  ProblemData& data_for(const Record& row) {
    const auto found = std::find_if(problems_.begin(), problems_.end(),
                                    [&](const ProblemData& data) { return data.serves(row); });
    return found != problems_.end() ? *found : problems_.emplace_back(ProblemData{row});
  }

  Workload& workload_for(const Assignment& one) {
    // The GPU may have less memory free than when the row was planned.
    if (const auto refusal = managed_refusal(one.row, backend_)) throw std::runtime_error(*refusal);
    ProblemData& data = data_for(one.row);
    if (data.workload) return *data.workload;
    if (is_managed(one.row.memory)) {
      data.operands.allocate = [this](std::size_t bytes) {
        return bench_.device.mover()->allocate(bytes, HostMemory::managed);
      };
    }
    OperandList::current = &data.operands;
    data.workload = one.implementation.make(one.row.size);
    OperandList::current = nullptr;
    return *data.workload;
  }

  void count_row(Assignment& one) {
    const bool simulated = request_.settings.pass == Pass::simulate;
    const auto excuse =
        one.variant.is_model
            ? std::optional<std::string>("other programming models run outside the counters' reach")
        : simulated ? why_not_simulated(one.kernel, one.row)
                    : counter_fault_;
    if (excuse) {
      one.row.cache = unavailable_figures(*excuse);
    } else if (simulated) {
      run_for_simulator(workload_for(one), one.variant, one.row);
    } else {
      run_for_counters(bench_, workload_for(one), one.variant, one.row);
    }
    surroundings_.send({{}, {}, one.row, {}, one.job});
  }

  void time_rows(std::vector<Assignment>& group) {
    std::vector<PendingRow> rows;
    for (Assignment& one : group) {
      ProblemData& data = data_for(one.row);
      if (one.variant.fastest_shape && !one.row.shape) one.row.shape = data.fastest_shape;
      const auto timing = [this, &one](bool started) {
        current_ = &one;
        surroundings_.send({{}, started, {}, {}, one.job});
      };
      const auto report = [this, &one, &data](bool is_final) {
        if (one.variant.fastest_shape) data.fastest_shape = one.row.shape;
        surroundings_.send({{}, {}, one.row, {}, one.job, !is_final});
      };
      rows.push_back({one.variant, one.row,
                      [this, &one]() -> Workload& { return workload_for(one); }, timing, report});
    }
    bench_.operands = &data_for(group.front().row).operands;
    measure_together(bench_, rows);
  }

  const Request& request_;
  const std::vector<Kernel>& kernels_;
  const Backend& backend_;
  const Surroundings& surroundings_;
  Bench bench_;
  std::optional<std::string> counter_fault_;
  std::list<ProblemData> problems_;
  Assignment* current_ = nullptr;
};

}  // namespace

std::string cause_of(const std::exception& fault) {
  if (dynamic_cast<const std::bad_alloc*>(&fault) != nullptr) return "out of memory";
  const std::string text = fault.what();
  return trimmed(text.substr(0, std::min(text.find("\nTraceback"), text.find("\nBacktrace"))));
}

ExitStatus run_jobs(const Request& request, const std::vector<Kernel>& kernels,
                    const Backend& backend, Device& device, const Surroundings& surroundings) {
  JobRunner runner(request, kernels, backend, device, surroundings);
  const std::vector<std::size_t> singly(request.jobs.size(), 1);
  std::size_t first = 0;
  for (const std::size_t count : request.groups.empty() ? singly : request.groups) {
    if (!runner.run_group(first, count)) return ExitStatus::failed;
    first += count;
  }
  return ExitStatus::fine;
}

}  // namespace ridgeline
