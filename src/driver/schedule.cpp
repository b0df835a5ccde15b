#include "ridgeline/driver/schedule.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <tuple>
#include <utility>

#include "ridgeline/core/build_info.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/typed.hpp"
#include "ridgeline/driver/quick.hpp"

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

Names memory_words() {
  Names known(memory_names.begin(), memory_names.end());
  known.emplace_back("all");
  return known;
}

Names spelled_like(Names names, const Names& known) {
  for (std::string& name : names) name = spelled_as(name, known);
  return names;
}

/// The value of --memory may be left out, so a word after it that is no mode may be a kernel.
/// `all` leaves out the managed modes, which run only by name.
std::vector<Memory> parse_modes(const Names& words, Names& kernels) {
  Names asked;
  for (const std::string& word : spelled_like(words, memory_words())) {
    (contains(memory_words(), word) ? asked : kernels).push_back(word);
  }
  if (asked.empty() && !words.empty()) asked = {"all"};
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
    if (!worker.uses_mpi) continue;
    for (const Backend& backend : backends) {
      for (const Backend& own : worker.plan.backends) {
        if (own.name != backend.name || backend.absence || !own.absence) continue;
        throw Error(ExitStatus::unavailable, "MPI is unavailable: " + *own.absence);
      }
    }
  }
}

Selection parse_selection(const SelectionOptions& options) {
  const Names backends{"serial", "openmp", "cuda"};
  Selection selection;
  for (const std::string& list : options.kernels) {
    for (const std::string& name : split_list(list)) selection.kernels.push_back(name);
  }
  selection.backends = spelled_like(options.backends, backends);
  selection.variants = options.variants;
  selection.precisions = options.precisions;
  require_known("back end", selection.backends, backends);
  selection.shapes = options.shapes;
  selection.steps = options.steps;
  for (const std::string& size : options.sizes) selection.sizes.push_back(parse_size(size));
  for (const int threads : options.threads) add_once(selection.threads, threads);
  if (const char* preset = std::getenv("OMP_NUM_THREADS");
      preset != nullptr && options.threads.empty()) {
    const long threads = std::strtol(preset, nullptr, 10);
    if (threads > 0 && threads <= most_threads) selection.threads = {static_cast<int>(threads)};
  }
  selection.add_ceilings = options.add_ceilings;
  selection.sweep = options.sweep;
  selection.tuning = options.tuning;
  selection.memory = parse_modes(options.memory, selection.kernels);
  for (const int ranks : options.ranks) add_once(selection.ranks, ranks);
  selection.weak = options.weak;
  selection.grid = options.grid;
  selection.unsized = options.unsized;
  selection.layouts = spelled_like(options.layouts, layout_names);
  require_known("layout", selection.layouts, layout_names);
  selection.batches = options.batches;
  selection.models = options.models;
  return selection;
}

/// The names that the workers have, of the kernels and of what the selected ones offer.
struct Offer {
  Names kernels, ceilings, variants, shapes{"all"};

  Offer(const std::vector<Worker>& workers, const Names& selected) {
    for (const Worker& worker : workers) {
      for (const KernelInfo& kernel : worker.plan.kernels) {
        add_once(kernels, kernel.name);
        if (kernel.is_ceiling) ceilings.push_back(kernel.name);
        if (!selected.empty() && !contains(selected, spelled_as(kernel.name, selected))) continue;
        for (const VariantInfo& variant : kernel.variants) {
          add_once(variants, variant.name);
          for (const std::string& shape : variant.shapes) add_once(shapes, shape);
        }
      }
    }
  }
};

/// Settles what only the workers' names can. Returns whether that changed the selection.
bool settle(Selection& selection, const Offer& offer) {
  const Selection before = selection;
  selection.kernels = spelled_like(selection.kernels, offer.kernels);
  selection.variants = spelled_like(selection.variants, offer.variants);
  selection.shapes = spelled_like(selection.shapes, offer.shapes);
  // Beside other kernels, the ceilings keep their own sizes.
  const auto is_a_ceiling = [&](const std::string& name) { return contains(offer.ceilings, name); };
  selection.size_ceilings =
      !selection.kernels.empty() &&
      std::all_of(selection.kernels.begin(), selection.kernels.end(), is_a_ceiling);
  selection.add_ceilings = selection.add_ceilings && !selection.size_ceilings;
  return selection.size_ceilings ||
         std::tie(selection.kernels, selection.variants, selection.shapes) !=
             std::tie(before.kernels, before.variants, before.shapes);
}

void require_known_names(const Selection& selection, const Names& after_memory,
                         const Offer& offer) {
  Names words = memory_words();
  words.insert(words.end(), offer.kernels.begin(), offer.kernels.end());
  require_known("memory mode or kernel", spelled_like(after_memory, words), words);
  require_known("kernel", selection.kernels, offer.kernels);
  for (const auto& [name, reason] : absent_models()) {
    if (contains(spelled_like(selection.variants, {name}), name) && !contains(offer.variants, name))
      throw Error(ExitStatus::unavailable,
                  fmt::format("the variant {} is unavailable: {}", name, reason));
  }
  require_known("variant", selection.variants, offer.variants);
  require_known("shape", selection.shapes, offer.shapes);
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

/// A kernel runs in the first worker that has it. The copy ceiling runs in the first with a row to
/// pair it with.
std::vector<ScheduledRow> rows_of(const std::vector<Worker>& workers) {
  std::map<std::tuple<std::string, std::string, int>, const Worker*> providers;
  const auto claims = [&](const Worker& worker, const Record& row) {
    return providers.try_emplace({row.kernel, row.backend, row.ranks}, &worker).first->second ==
           &worker;
  };
  for (const Worker& worker : workers) {
    const std::vector<Record>& rows = worker.plan.rows;
    if (std::none_of(rows.begin(), rows.end(), std::mem_fn(&Record::is_set_beside_copy))) continue;
    for (const Record& row : rows) {
      if (row.ceiling == Ceiling::copy) claims(worker, row);
    }
  }
  std::vector<ScheduledRow> rows;
  for (const Worker& worker : workers) {
    const auto shared = std::make_shared<const Worker>(worker);
    for (const Record& row : worker.plan.rows) {
      if (claims(worker, row)) rows.push_back({shared, row});
    }
  }
  return rows;
}

/// Default sizes differ from processor to processor, so a GPU's fastest variants also take the size
/// of the CPU's widest rows, and the portable one takes it with copies each way.
void add_cpu_size(std::vector<ScheduledRow>& rows) {
  std::map<std::pair<std::string, Precision>, const Record*> widest;
  for (const auto& [worker, row, is_extra] : rows) {
    if (row.is_gpu() || row.role == Role::ceiling || row.reason) continue;
    const Record*& kept = widest[{row.kernel, row.precision}];
    if (kept == nullptr ||
        std::pair(row.threads, row.flops) >= std::pair(kept->threads, kept->flops))
      kept = &row;
  }
  std::map<RowKey, std::vector<ScheduledRow>> problems;
  for (const ScheduledRow& item : rows) {
    if (item.row.is_gpu() && widest.count({item.row.kernel, item.row.precision}) > 0) {
      problems[item.row.but_for(&Job::variant, &Job::size)].push_back(item);
    }
  }
  std::vector<ScheduledRow> extra;
  for (const auto& [key, items] : problems) {
    const Record& on_cpu = *widest.at({key.kernel, key.precision});
    const auto any = [&items = items](const auto& test) {
      return std::any_of(items.begin(), items.end(), test);
    };
    const bool has_size =
        any([&](const ScheduledRow& item) { return item.row.size == on_cpu.size; });
    const bool has_tuned =
        any([](const ScheduledRow& item) { return item.row.variant == "tuned"; });
    std::optional<ScheduledRow> copied;
    for (ScheduledRow item : items) {
      Record& row = item.row;
      const bool is_portable = has_tuned ? row.variant == "tuned" : row.role == Role::portable;
      const bool may_win =
          is_portable || !has_tuned || row.role == Role::vendor || row.variant == "native";
      if (!may_win || row.size != items.front().row.size) continue;
      const Record planned = std::exchange(row, on_cpu);  // for the work at that size
      static_cast<RowKey&>(row) = planned;
      row.size = on_cpu.size;
      row.role = planned.role;
      row.warnings.clear();
      item.is_extra = true;
      if (!has_size) extra.push_back(item);
      row.memory = Memory::once_pinned;
      if (is_portable) copied = item;
    }
    if (copied) extra.push_back(*copied);
  }
  rows.insert(rows.end(), extra.begin(), extra.end());
}

}  // namespace

Schedule make_schedule(const SelectionOptions& options) {
  Selection selection = parse_selection(options);
  std::vector<Worker> workers = consult_workers(options.workers, selection);
  if (settle(selection, Offer(workers, selection.kernels)))
    workers = consult_workers(options.workers, selection);
  Schedule schedule;
  schedule.selection = selection;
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
  require_known_names(selection, options.memory, Offer(workers, selection.kernels));

  schedule.rows = rows_of(workers);
  const auto is_chosen = [&](const ScheduledRow& item) {
    return !selection.add_ceilings || item.row.role != Role::ceiling;
  };
  if (std::none_of(schedule.rows.begin(), schedule.rows.end(), is_chosen)) {
    throw UsageError(std::string("no row matches this selection; ") +
                     (!selection.ranks.empty()    ? "only the tuned diffusion runs on several ranks"
                      : !selection.memory.empty() ? "the step- modes need a kernel with time steps"
                                                  : "`ridgeline list` shows what runs where"));
  }
  if (options.add_cpu_size && selection.sizes.empty() && selection.variants.empty() &&
      selection.shapes.empty() && selection.memory.empty() && selection.ranks.empty() &&
      selection.layouts.empty() && selection.batches.empty() && !selection.sweep) {
    add_cpu_size(schedule.rows);
  }
  if (options.quick) keep_quick_rows(schedule.rows);
  return schedule;
}

}  // namespace ridgeline
