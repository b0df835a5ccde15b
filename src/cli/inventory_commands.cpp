// `list` and `devices`: what can run here.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "ridgeline/cli/commands.hpp"
#include "ridgeline/cli/shared_options.hpp"
#include "ridgeline/core/build_info.hpp"
#include "ridgeline/core/lists.hpp"
#include "ridgeline/core/units.hpp"
#include "ridgeline/report/terminal/text.hpp"

namespace ridgeline {
namespace {

std::string variants_table(const std::vector<VariantInfo>& variants,
                           const std::vector<Backend>& places) {
  const auto is_gpu = [&](const std::string& name) {
    return std::any_of(places.begin(), places.end(),
                       [&](const Backend& place) { return place.name == name && place.is_gpu(); });
  };
  std::vector<std::string> names;
  for (const VariantInfo& variant : variants) add_once(names, variant.name);
  TextTable table("llll");
  for (const std::string& name : names) {
    std::vector<std::string> backends;
    std::vector<std::string> precisions;
    std::vector<std::string> kinds;
    bool only_by_name = false;
    for (const VariantInfo& variant : variants) {
      if (variant.name != name) continue;
      add_once(backends, variant.backend);
      add_once<std::string>(precisions, to_text(variant.precision));
      const bool is_plain =
          variant.role == Role::native && !variant.opt_in && !is_gpu(variant.backend);
      add_once(kinds, std::string(is_plain ? "plain OpenMP" : to_text(variant.role)));
      only_by_name = variant.opt_in;
    }
    if (only_by_name) kinds.emplace_back("only by name");
    table.add({name, fmt::format("{}", fmt::join(kinds, ", ")),
               fmt::format("{}", fmt::join(backends, " ")),
               fmt::format("{}", fmt::join(precisions, " "))});
  }
  return table.text();
}

void print_processor(const Backend& backend) {
  const Processor& processor = backend.processor.value();
  TextTable table("ll");
  if (backend.is_gpu()) {
    table.add({"multiprocessors (SMs)", std::to_string(processor.cores)});
    table.add({"compute capability", processor.compute_capability.value_or("unknown")});
    table.add({"warp size", std::to_string(processor.warp_size.value_or(0))});
    table.add({"driver", processor.driver.value_or("unknown")});
  } else {
    table.add({"cores",
               fmt::format("{} ({} threads, {} NUMA node{})", processor.cores, processor.threads,
                           processor.numa_nodes.value_or(1), processor.numa_nodes > 1 ? "s" : "")});
  }
  if (processor.cpu_quota)
    table.add({"CPU quota", fmt::format("{:g} cores", *processor.cpu_quota)});
  for (const CacheLevel& cache : processor.caches) {
    table.add({fmt::format("L{} cache", cache.level),
               capacity_text(static_cast<double>(cache.bytes)) +
                   (cache.instances > 1 ? fmt::format(" x {}", cache.instances) : "")});
  }
  table.add({"memory",
             fmt::format("{} ({} free)", capacity_text(static_cast<double>(processor.memory_bytes)),
                         capacity_text(static_cast<double>(processor.free_bytes)))});
  table.add({"built with", fmt::format("Kokkos {}, {}, {}", backend.build.kokkos_version,
                                       backend.build.compiler, backend.build.isa)});
  fmt::print("{}: {}\n{}", backend.is_gpu() ? "GPU" : "CPU", printable(processor.name),
             table.text());
}

void print_backends(const std::vector<Backend>& backends) {
  for (const Backend& backend : backends) {
    fmt::print("{}: {}\n", printable(backend.name),
               backend.absence ? "unavailable: " + printable(*backend.absence) : "available");
  }
}

int list_command(const WorkerOptions& options) {
  Selection selection;
  if (has_mpi_workers()) selection.ranks = {2};
  const std::vector<Worker> workers = consult_workers(options, selection);
  std::vector<KernelInfo> kernels;
  for (const Worker& worker : workers) {
    for (const KernelInfo& kernel : worker.plan.kernels) {
      const auto known = std::find_if(kernels.begin(), kernels.end(), [&](const KernelInfo& other) {
        return other.name == kernel.name;
      });
      if (known == kernels.end()) {
        kernels.push_back(kernel);
      } else {
        known->variants.insert(known->variants.end(), kernel.variants.begin(),
                               kernel.variants.end());
      }
    }
  }
  for (const KernelInfo& kernel : kernels) {
    const std::string heading = fmt::format("{} ({}){}", kernel.name, fmt::join(kernel.axes, " x "),
                                            kernel.summary.empty() ? "" : ": " + kernel.summary);
    fmt::print("{}\n{}\n", printable(heading),
               variants_table(kernel.variants, merged_backends(workers)));
  }
  for (const auto& [name, reason] : absent_models())
    fmt::print("variant {}: unavailable: {}\n", name, reason);
  print_backends(merged_backends(workers));
  return 0;
}

int devices_command(const WorkerOptions& options) {
  const std::vector<Backend> backends = merged_backends(consult_workers(options, {}));
  bool cpu_shown = false;
  for (const Backend& backend : backends) {
    if (!backend.processor || (!backend.is_gpu() && std::exchange(cpu_shown, true))) continue;
    print_processor(backend);
    fmt::print("\n");
  }
  print_backends(backends);
  return 0;
}

}  // namespace

void add_list(const Command& parent) {
  const Command command = parent.subcommand("list", "Show the kernels and their variants",
                                            {"list --worker build/axpy-workers"});
  const auto options = std::make_shared<WorkerOptions>();
  add_worker_options(command, *options);
  command.runs(options, list_command);
}

void add_devices(const Command& parent) {
  const Command command =
      parent.subcommand("devices", "Show the processors and back ends", {"devices --device 1"});
  const auto options = std::make_shared<WorkerOptions>();
  add_worker_options(command, *options);
  command.runs(options, devices_command);
}

}  // namespace ridgeline
