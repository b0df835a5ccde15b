// From what the user typed to the rows that will run.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ridgeline/core/steps.hpp"
#include "ridgeline/driver/workers.hpp"

namespace ridgeline {

inline constexpr int most_threads = 512;  // Kokkos 3.4 takes no more
inline constexpr int most_ranks = 1 << 20;

/// The options that choose rows, as typed.
struct SelectionOptions {
  std::vector<std::string> kernels, backends, variants, sizes, shapes;
  std::vector<Precision> precisions;
  std::vector<int> threads;
  std::optional<std::int64_t> steps;
  bool add_ceilings = false, sweep = false, tuning = false;
  WorkerOptions workers;
  std::vector<std::string> memory{};
  std::vector<int> ranks{};
  bool weak = false;
  std::vector<std::int64_t> grid{};
  bool unsized = false;
  /// Whether, with default sizes, a GPU also runs a CPU's size, with and without copies.
  bool add_cpu_size = false;
  std::vector<std::string> layouts{};
  std::vector<std::int64_t> batches{};
  bool models = false;
  bool quick = false;  ///< Only the rows of the first look.
};

struct ScheduledRow {
  std::shared_ptr<const Worker> worker;
  Record row;
  bool is_extra = false;  ///< Nobody asked for it, so a kernel that cannot run it has not failed.
};

struct Schedule {
  std::vector<Backend> backends;  ///< Those that were asked for, present or not.
  std::vector<KernelInfo> kernels;
  std::vector<ScheduledRow> rows;
  Selection selection;  ///< With every name as the workers spell it.
};

/// Checks everything that can be checked before a run. Throws Error.
Schedule make_schedule(const SelectionOptions& options);

}  // namespace ridgeline
