#include "ridgeline/workers/planner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ridgeline/core/decomposition.hpp"
#include "ridgeline/core/error.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/units.hpp"

namespace ridgeline {
namespace {

template <class T>
bool selects(const std::vector<T>& chosen, const T& one) {
  return chosen.empty() || contains(chosen, one);
}

KernelInfo describe(const Kernel& kernel) {
  KernelInfo info{kernel.name, kernel.summary, kernel.axes, kernel.is_ceiling, {}};
  for (const Implementation& implementation : kernel.implementations) {
    for (const Variant& variant : implementation.variants) {
      info.variants.push_back({variant.name, implementation.backend, implementation.precision,
                               variant.role, variant.opt_in, variant.shapes});
    }
  }
  return info;
}

/// Equal sides, for footprints that double from a quarter of L1 to four times the last cache.
std::vector<Size> sweep_sizes(const Kernel& kernel, const Target& target) {
  const auto footprint = [&](std::int64_t side) {
    const Problem problem =
        make_problem(kernel.name, kernel.axes, {side}, kernel.default_steps ? 1 : 0);
    return kernel.cost(problem, target.word_bytes).footprint.value();
  };
  const std::vector<CacheLevel>& caches = target.processor.caches;
  const std::int64_t first = caches.empty() ? 32 << 10 : caches.front().bytes;
  const std::int64_t last =
      caches.empty() ? 32 << 20 : reachable_bytes(caches.back(), target.threads);
  if (footprint(1) == footprint(64)) return kernel.default_sizes(target);
  std::vector<Size> sizes;
  std::int64_t side = 1;
  for (std::int64_t bytes = first / 4; bytes < 8 * last; bytes *= 2) {
    while (footprint(side) < bytes) side += side < 16 ? 1 : side / 128 * 8 + 8;
    sizes.push_back({side});
  }
  return sizes;
}

/// The default sizes, and a half and a quarter of them.
std::vector<Size> tuning_sizes(const Kernel& kernel, const Target& target) {
  std::vector<Size> sizes;
  for (const std::int64_t divisor : {4, 2, 1}) {
    for (Size size : kernel.default_sizes(target)) {
      for (std::int64_t& side : size) side = std::max<std::int64_t>(1, side / divisor);
      sizes.push_back(size);
    }
  }
  return sizes;
}

class Planner {
 public:
  Planner(const Selection& selection, std::int64_t free_host_bytes, std::vector<Record>& rows)
      : selection_(selection), free_host_bytes_(free_host_bytes), rows_(rows) {}

  void add(const Kernel& kernel, const Backend& backend, std::optional<int> threads, int ranks) {
    if (!selects(selection_.kernels, kernel.name) &&
        !(kernel.is_ceiling && selection_.add_ceilings))
      return;
    for (const Implementation& implementation : kernel.implementations) {
      if (implementation.backend != backend.name ||
          !selects(selection_.precisions, implementation.precision)) {
        continue;
      }
      const Target target{backend.processor.value(), threads, word_bytes(implementation.precision),
                          backend.kind};
      for (const Problem& problem : problems(kernel, target, ranks)) {
        for (const Variant& variant : implementation.variants) {
          if (!wanted(kernel, implementation, variant) || variant.forms < form_of(problem))
            continue;
          for (const auto& shape : shapes(variant)) {
            for (const Memory mode : modes(kernel, backend)) {
              if (variant.is_model && mode != Memory::resident) continue;
              const Job job{kernel.name, variant.name, implementation.precision, shape, problem,
                            mode,        ranks};
              rows_.push_back(blank_row(kernel, variant, backend, threads, job));
              require_memory(rows_.back(), backend, sizing_options(kernel, problem));
            }
          }
        }
      }
    }
  }

 private:
  std::vector<Memory> modes(const Kernel& kernel, const Backend& backend) const {
    if (!backend.is_gpu() || kernel.is_ceiling || kernel.ranks != 1 || selection_.memory.empty()) {
      return {Memory::resident};
    }
    std::vector<Memory> list;
    for (const Memory mode : selection_.memory) {
      if (kernel.steps_singly || !copies_every_step(mode)) list.push_back(mode);
    }
    return list;
  }

  bool is_sized(const Kernel& kernel) const {
    return !kernel.is_ceiling || selection_.size_ceilings;
  }

  // A ceiling asked for beside other kernels is there to be compared with, whatever their variants.
  bool wanted(const Kernel& kernel, const Implementation& implementation,
              const Variant& variant) const {
    if (selection_.tuning)
      return variant.has_tile_shapes() &&
             (selection_.variants.empty() ? variant.tuned_by_default
                                          : contains(selection_.variants, variant.name));
    if (contains(selection_.variants, variant.name) || (variant.is_model && selection_.models))
      return true;
    const bool yardstick =
        !is_sized(kernel) && (selection_.add_ceilings || contains(selection_.kernels, kernel.name));
    // Where the question is how the data are held, the tuned variant speaks for the others.
    const auto& all = implementation.variants;
    const auto is_tuned = [](const Variant& other) { return other.name == "tuned"; };
    if (!(selection_.memory.empty() && selection_.ranks.empty()) && !is_tuned(variant) &&
        std::any_of(all.begin(), all.end(), is_tuned)) {
      return false;
    }
    return !variant.opt_in && (selection_.variants.empty() || yardstick);
  }

  std::vector<Size> sizes(const Kernel& kernel, const Target& target) const {
    if (!is_sized(kernel)) return kernel.default_sizes(target);
    if (!selection_.sizes.empty()) return selection_.sizes;
    if (selection_.sweep) return sweep_sizes(kernel, target);
    // Batches are of small products.
    const auto& batches = selection_.batches;
    if (kernel.has_forms &&
        std::any_of(batches.begin(), batches.end(), [](std::int64_t count) { return count > 1; }))
      return {{32}};
    return selection_.tuning ? tuning_sizes(kernel, target) : kernel.default_sizes(target);
  }

  std::vector<Problem> problems(const Kernel& kernel, const Target& target, int ranks) const {
    if (selection_.unsized) return {Problem{}};
    const bool sized = is_sized(kernel);
    // By default, ranks get the size that one process gets on all of their cores.
    const Target whole{target.processor,
                       target.threads ? std::optional(*target.threads * ranks) : std::nullopt,
                       target.word_bytes, target.kind};
    std::vector<Problem> list;
    for (Size size : sizes(kernel, selection_.weak ? target : whole)) {
      if (kernel.ranks == 0 && selection_.weak) size = weakly_scaled(size, ranks, selection_.grid);
      std::int64_t steps = 0;
      if (kernel.default_steps) {
        steps = sized && selection_.steps ? *selection_.steps : kernel.default_steps(size, target);
      }
      Problem problem = make_problem(kernel.name, kernel.axes, size, steps);
      if (kernel.ranks == 0)
        Decomposition({problem["nz"], problem["ny"], problem["nx"]}, ranks, selection_.grid);
      const auto chosen = [&](const auto& asked, const auto& plain) {
        return kernel.has_forms && !asked.empty() ? asked : std::vector{plain};
      };
      for (const std::int64_t batch : chosen(selection_.batches, Problem().batch)) {
        for (const std::string& layout : chosen(selection_.layouts, Problem().layout)) {
          problem.batch = batch;
          problem.layout = layout;
          add_once(list, problem);
        }
      }
    }
    return list;
  }

  std::vector<std::optional<std::string>> shapes(const Variant& variant) const {
    if (selection_.shapes.empty() || !variant.has_tile_shapes()) return {std::nullopt};
    std::vector<std::optional<std::string>> list;
    for (const std::string& shape : variant.shapes) {
      if (contains(selection_.shapes, "all") || contains(selection_.shapes, shape))
        list.emplace_back(shape);
    }
    return list;
  }

  /// The options with which the user made a problem as large as it is.
  std::vector<std::string> sizing_options(const Kernel& kernel, const Problem& problem) const {
    std::vector<std::string> options;
    if (is_sized(kernel) && !selection_.sizes.empty()) options.emplace_back("--size");
    if (problem.batch > 1) options.emplace_back("--batch");
    return options;
  }

  // A size that the user chose is refused; one that we chose is skipped, and the rest goes on.
  // A GPU's operands are made and checked on the host, so they must fit there too.
  void require_memory(Record& row, const Backend& backend,
                      const std::vector<std::string>& chosen_with) const {
    if (const auto refusal = managed_refusal(row, backend)) throw UsageError(*refusal);
    // Ranks may lie on other machines, so only they can tell whether they fit together.
    const std::int64_t needed = row.footprint.value_or(0) / row.ranks;
    const bool host_is_short = free_host_bytes_ < needed && needed <= backend.processor->free_bytes;
    const std::int64_t free = host_is_short ? free_host_bytes_ : backend.processor->free_bytes;
    if (needed <= free) return;
    row.reason = fmt::format("needs {} bytes ({}) of {} memory, but {} bytes ({}) are free", needed,
                             bytes_text(static_cast<double>(needed)),
                             backend.is_gpu() && !host_is_short ? "GPU" : "host", free,
                             bytes_text(static_cast<double>(free)));
    if (!chosen_with.empty()) {
      throw UsageError(fmt::format("{} {} at size {} {}; use a smaller {}", row.kernel,
                                   to_text(row.precision), row.size.text(), *row.reason,
                                   fmt::join(chosen_with, " or ")));
    }
  }

  const Selection& selection_;
  std::int64_t free_host_bytes_;
  std::vector<Record>& rows_;
};

std::vector<std::optional<int>> thread_counts(const Backend& backend, const Selection& selection,
                                              int ranks) {
  if (backend.is_gpu()) return {std::nullopt};
  if (backend.kind == BackendKind::serial) return {1};
  const Processor& cpu = backend.processor.value();
  if (selection.threads.empty()) return {std::max(1, cpu.usable_cores() / ranks)};
  std::vector<std::optional<int>> counts;
  for (const int threads : selection.threads) {
    add_once<std::optional<int>>(counts, std::min(threads, cpu.thread_limit.value_or(threads)));
  }
  return counts;
}

}  // namespace

Record blank_row(const Kernel& kernel, const Variant& variant, const Backend& backend,
                 std::optional<int> threads, const Job& job) {
  Record row;
  static_cast<Job&>(row) = job;
  row.backend = backend.name;
  row.backend_kind = backend.kind;
  row.threads = threads;
  row.role = variant.role;
  row.ceiling = kernel.ceiling;
  if (const auto warning = threads ? crowding(backend.processor.value(), *threads) : std::nullopt)
    row.warnings = {{Warning::Kind::crowded, *warning}};
  if (job.size.extents.empty()) return row;
  try {
    const Cost cost = kernel.cost(job.size, word_bytes(job.precision));
    const Count executed = cost.executed_flops.value() > 0 ? cost.executed_flops : cost.flops;
    row.flops = cost.flops.value();
    row.executed_flops = (executed * variant.products).value() / variant.rate_over_peak;
    row.bytes = cost.bytes.value();
    row.footprint = cost.footprint.value();
    if (cost.cell_steps.value() > 0) row.cell_steps = cost.cell_steps.value();
  } catch (const std::overflow_error&) {
    const std::int64_t free = backend.processor->free_bytes;
    throw UsageError(fmt::format(
        "{} at size {} is too large: its operations or the bytes it needs overflow a 64-bit count, "
        "and {} bytes ({}) of memory are free",
        kernel.name, job.size.text(), free, bytes_text(static_cast<double>(free))));
  }
  row.fits_in = home_level(backend.processor.value(),
                           threads ? std::optional(*threads * job.ranks) : threads, *row.footprint);
  // A GPU empties its L1 between launches; only a ceiling's repeats within one launch stay there.
  if (backend.is_gpu() && !kernel.is_ceiling && row.fits_in == "L1") row.fits_in = "L2";
  return row;
}

std::optional<std::string> managed_refusal(const Record& row, const Backend& backend) {
  const std::int64_t free = backend.processor->free_bytes;
  if (!is_managed(row.memory) || row.footprint <= free / 2) return std::nullopt;
  return fmt::format(
      "{} needs {} of managed memory, over half of the {} that are free on the GPU; "
      "oversubscription "
      "can hang a card, so use a smaller --size",
      row.label(), bytes_text(static_cast<double>(row.footprint.value())),
      bytes_text(static_cast<double>(free)));
}

Plan make_plan(const std::vector<Kernel>& kernels, const std::vector<Backend>& backends,
               const Selection& selection, std::int64_t free_host_bytes) {
  Plan plan{backends, {}, {}, {}, free_host_bytes};
  for (const Kernel& kernel : kernels) plan.kernels.push_back(describe(kernel));
  try {
    Planner planner(selection, free_host_bytes, plan.rows);
    for (const Backend& backend : backends) {
      if (backend.absence || !selects(selection.backends, backend.name)) continue;
      for (const int ranks : selection.ranks.empty() ? std::vector{1} : selection.ranks) {
        for (const std::optional<int> threads : thread_counts(backend, selection, ranks)) {
          for (const Kernel& kernel : kernels) {
            if (kernel.ranks == (ranks == 1 ? 1 : 0)) planner.add(kernel, backend, threads, ranks);
          }
        }
      }
      for (const Kernel& kernel : kernels) {
        if (kernel.ranks > 1 && contains(selection.kernels, kernel.name))
          planner.add(kernel, backend, 1, kernel.ranks);
      }
    }
  } catch (const UsageError& fault) {
    plan.refusal = fault.what();
    plan.rows.clear();
  }
  return plan;
}

}  // namespace ridgeline
