// What the command and its workers say to each other. A worker takes one request as its argument,
// and answers with lines on stdout that start with a marker; any other line is the kernel's own.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/record.hpp"
#include "ridgeline/core/task.hpp"

namespace ridgeline {

/// Raise it whenever requests or replies change, so that a stale worker says so.
inline constexpr int protocol_version = 2;
inline constexpr std::int64_t input_seed = 20260101;

/// Which rows the user wants. An empty list means the defaults.
struct Selection {
  std::vector<std::string> kernels, backends, variants, shapes;
  std::vector<Precision> precisions;
  std::vector<std::vector<std::int64_t>> sizes;
  std::vector<int> threads;
  std::optional<std::int64_t> steps;
  bool size_ceilings = false;  ///< Whether `sizes` and `steps` are meant for the ceilings.
  bool add_ceilings = false;   ///< Whether the ceilings run, whatever else is chosen.
  bool sweep = false;          ///< Sizes from the first cache to memory, in place of `sizes`.
  bool tuning = false;         ///< Only variants that have tile shapes, at a few sizes.
  bool unsized = false;        ///< Rows without a size, which only say where a variant can run.
  std::vector<Memory> memory{};
  std::vector<int> ranks{};
  bool weak = false;                 ///< `sizes` are each rank's, not the whole problem's.
  std::vector<std::int64_t> grid{};  ///< Ranks along x, y and z.
  std::vector<std::string> layouts{};
  std::vector<std::int64_t> batches{};
  bool models = false;  ///< Whether the other programming models run too.
};

/// What a worker does with a row: time it, run it just once, or run it for counters or a simulator.
enum class Pass { time, once, count, simulate };

struct Settings {
  Pass pass = Pass::time;
  double min_time = 0.15;  ///< Seconds that each row should run for.
  double time_limit = 30;  ///< Seconds that the runs of one row may take.
  bool cold = false;
  std::vector<std::int64_t> grid{};  ///< Ranks along x, y and z; empty picks.
};

struct Request {
  int version = protocol_version;
  int device = 0;
  std::optional<Selection> plan;  ///< Asks for a Plan; otherwise `jobs` are run on `backend`.
  std::string backend;
  std::optional<int> threads;
  std::vector<Job> jobs;
  Settings settings;
  std::optional<Task> task{};  ///< In place of `jobs`.
  int ranks = 1;
  /// How many of the jobs, in order, make each group that takes its samples in turn. Empty runs
  /// them one by one.
  std::vector<std::size_t> groups{};
};

struct VariantInfo {
  std::string name, backend;
  Precision precision = Precision::f32;
  Role role = Role::portable;
  bool opt_in = false;
  std::vector<std::string> shapes;
};

struct KernelInfo {
  std::string name, summary;
  std::vector<std::string> axes;
  bool is_ceiling = false;
  std::vector<VariantInfo> variants;
};

/// What a worker offers, and the rows that a selection comes to.
struct Plan {
  std::vector<Backend> backends;
  std::vector<KernelInfo> kernels;
  std::vector<Record> rows;
  std::optional<std::string> refusal;  ///< Why the selection cannot run.
  std::int64_t free_host_bytes = 0;
};

/// One line from a worker. `timing` brackets the runs that the wall limit applies to.
struct Reply {
  std::optional<Plan> plan;
  std::optional<bool> timing;
  std::optional<Record> row;
  std::optional<Progress> progress{};
  /// Which job it speaks of, and is working on.
  std::optional<std::size_t> job{};
  bool provisional = false;  ///< The row is checked, but its samples are still to come.
};

std::string encode(const Request& request);
/// Throws UsageError for anything but a request of this version.
Request decode_request(const std::string& text);

std::string encode(const Reply& reply);
/// Empty for a line that is not a reply.
std::optional<Reply> decode_reply(const std::string& line);

}  // namespace ridgeline
