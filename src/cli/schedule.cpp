#include "ridgeline/cli/schedule.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/lists.hpp"

namespace ridgeline {
namespace {

using Names = std::vector<std::string>;

void require_known(const std::string& what, const Names& asked, const Names& known) {
  for (const std::string& name : asked) {
    if (!contains(known, name)) {
      throw UsageError(
          fmt::format("unknown {} '{}'; choose from {}", what, name, fmt::join(known, ", ")));
    }
  }
}

/// `all` leaves out the managed modes, which run only by name.
std::vector<Memory> parse_modes(const Names& asked) {
  Names known(memory_names.begin(), memory_names.end());
  known.emplace_back("all");
  require_known("memory mode", asked, known);
  std::vector<Memory> modes;
  for (std::size_t index = 0; index < memory_names.size(); ++index) {
    const auto mode = static_cast<Memory>(index);
    if (contains(asked, to_text(mode)) || (contains(asked, "all") && !is_managed(mode)))
      modes.push_back(mode);
  }
  return modes;
}

/// A back end that only an MPI worker lacks would otherwise lose its rows without a word.
void require_mpi_workers(const std::vector<Worker>& workers, const std::vector<Backend>& backends) {
  for (const Worker& worker : workers) {
    if (worker.path.rfind(own_program(""), 0) != 0 ||
        worker.path.substr(worker.path.size() - 4) != "-mpi")
      continue;
    for (const Backend& backend : backends) {
      for (const Backend& own : worker.plan.backends) {
        if (own.name != backend.name || backend.absence || !own.absence) continue;
        throw Error(ExitStatus::unavailable, "MPI is unavailable: " + *own.absence);
      }
    }
  }
}

Selection parse_selection(const SelectionOptions& options) {
  require_known("back end", options.backends, {"serial", "openmp", "cuda"});
  require_known("precision", options.precisions, {"f32", "f64"});
  Selection selection;
  selection.kernels = options.kernels;
  selection.backends = options.backends;
  selection.variants = options.variants;
  selection.precisions = options.precisions;
  selection.shapes = options.shapes;
  selection.steps = options.steps;
  for (const std::string& size : options.sizes) selection.sizes.push_back(parse_size(size));
  for (const int threads : options.threads) add_once(selection.threads, threads);
  if (const char* preset = std::getenv("OMP_NUM_THREADS");
      preset != nullptr && options.threads.empty()) {
    const long threads = std::strtol(preset, nullptr, 10);
    if (threads > 0 && threads <= most_threads) selection.threads = {static_cast<int>(threads)};
  }
  // Beside other kernels, the ceilings keep their own sizes.
  selection.size_ceilings = !options.kernels.empty() &&
                            std::all_of(options.kernels.begin(), options.kernels.end(), is_ceiling);
  selection.add_ceilings = options.add_ceilings && !selection.size_ceilings;
  selection.sweep = options.sweep;
  selection.tuning = options.tuning;
  selection.memory = parse_modes(options.memory);
  for (const int ranks : options.ranks) add_once(selection.ranks, ranks);
  selection.weak = options.weak;
  if (!options.grid.empty()) selection.grid = parse_size(options.grid);
  return selection;
}

void require_known_names(const Selection& selection, const std::vector<KernelInfo>& offered) {
  Names kernels;
  Names variants;
  Names shapes{"all"};
  for (const KernelInfo& kernel : offered) {
    add_once(kernels, kernel.name);
    if (!selection.kernels.empty() && !contains(selection.kernels, kernel.name)) continue;
    for (const VariantInfo& variant : kernel.variants) {
      add_once(variants, variant.name);
      for (const std::string& shape : variant.shapes) add_once(shapes, shape);
    }
  }
  require_known("kernel", selection.kernels, kernels);
  require_known("variant", selection.variants, variants);
  require_known("shape", selection.shapes, shapes);
}

void require_backends(const Selection& selection, const std::vector<Backend>& backends) {
  const bool none = std::all_of(backends.begin(), backends.end(),
                                [](const Backend& backend) { return backend.absence; });
  for (const Backend& backend : backends) {
    if (backend.absence && (none || contains(selection.backends, backend.name))) {
      throw Error(ExitStatus::unavailable,
                  fmt::format("back end {} is unavailable: {}", backend.name, *backend.absence));
    }
  }
}

}  // namespace

Schedule make_schedule(const SelectionOptions& options) {
  const Selection selection = parse_selection(options);
  const std::vector<Worker> workers = consult_workers(options.workers, selection);
  Schedule schedule;
  schedule.only_ceilings = selection.size_ceilings;
  for (const Backend& backend : merged_backends(workers)) {
    if (selection.backends.empty() || contains(selection.backends, backend.name)) {
      schedule.backends.push_back(backend);
    }
  }
  for (const Worker& worker : workers) {
    if (worker.plan.refusal) throw UsageError(*worker.plan.refusal);
    schedule.kernels.insert(schedule.kernels.end(), worker.plan.kernels.begin(),
                            worker.plan.kernels.end());
  }
  require_backends(selection, schedule.backends);
  require_mpi_workers(workers, schedule.backends);
  require_known_names(selection, schedule.kernels);
  schedule.grid = selection.grid;

  std::map<std::tuple<std::string, std::string, int>, const Worker*> providers;
  for (const Worker& worker : workers) {
    const auto shared = std::make_shared<const Worker>(worker);
    for (const Record& row : worker.plan.rows) {
      if (providers.try_emplace({row.kernel, row.backend, row.ranks}, &worker).first->second ==
          &worker) {
        schedule.rows.push_back({shared, row});
      }
    }
  }
  const auto is_chosen = [&](const ScheduledRow& item) {
    return !selection.add_ceilings || item.row.role != Role::ceiling;
  };
  if (std::none_of(schedule.rows.begin(), schedule.rows.end(), is_chosen)) {
    throw UsageError(std::string("no row matches this selection; ") +
                     (!selection.ranks.empty()    ? "only the tuned diffusion runs on several ranks"
                      : !selection.memory.empty() ? "the step- modes need a kernel with time steps"
                                                  : "`ridgeline list` shows what runs where"));
  }
  return schedule;
}

}  // namespace ridgeline
