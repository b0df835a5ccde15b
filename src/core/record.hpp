// One row of results, and a file of them. What is not known is empty, and null in JSON.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ridgeline/core/cache_figures.hpp"
#include "ridgeline/core/mapping.hpp"
#include "ridgeline/core/ratio.hpp"
#include "ridgeline/core/row_key.hpp"

namespace ridgeline {

enum class Status { ok, wrong, failed, skipped };
enum class Role { portable, native, vendor, ceiling };

inline constexpr std::array status_names{"ok", "wrong", "failed", "skipped"};
inline constexpr std::array role_names{"portable", "native", "vendor", "ceiling"};

const char* to_text(Status status);
const char* to_text(Role role);

/// The limit that a built-in ceiling measures. `copy`, `triad` and `load` are bandwidths.
enum class Ceiling { none, copy, triad, arithmetic, messages, load };

struct Warning : std::string {
  /// A `handicap` holds a baseline below what it could do.
  enum class Kind { other, noisy, few_samples, crowded, handicap, past_ceiling };

  Warning() = default;
  Warning(Kind of, std::string text) : std::string(std::move(text)), kind(of) {}

  Kind kind = Kind::other;
};

struct Timing {
  double median = 0;
  double min = 0;
  std::vector<double> samples;
  std::optional<double> noise;  ///< Half the interquartile range, over the median.
  std::int64_t runs_per_sample = 1;
  /// Where `samples` pools several processes: how many of them, in order, each took.
  std::vector<std::int64_t> rounds{};
  /// Times of a fixed loop run among the samples, which grow when the cores are shared or slowed.
  std::vector<double> pace{};
};

struct Roofline {
  double intensity = 0;  ///< Executed operations for each of the least bytes.
  double share = 0;      ///< The time that the ceilings allow, over the time taken.
  std::string bound;  ///< "memory", "arithmetic" or "launch latency"; empty far under every roof.
  std::string level;  ///< Whose bandwidth applies: "L1", "L2", "L3" or "memory".
  double gbytes_per_s = 0, peak_gflops = 0;
};

/// The copies of one run in one direction.
struct Copies {
  std::int64_t count = 0, bytes = 0;
  double seconds = 0;
};

/// Medians of the parts of a run that moves its data. Managed pages that move on demand make no
/// copies: their way in is within `kernel_seconds`.
struct Transfers {
  double kernel_seconds = 0;
  Copies to_gpu, to_host;

  double share() const {
    const double moving = to_gpu.seconds + to_host.seconds;
    return moving / (moving + kernel_seconds);
  }
};

struct Finding {
  std::string rule, text;
};

struct Record : RowKey {
  Role role = Role::portable;
  Ceiling ceiling = Ceiling::none;

  Status status = Status::skipped;
  std::optional<std::string> reason;
  std::vector<Warning> warnings;
  std::optional<double> error, tolerance;
  std::optional<Timing> seconds;
  /// Its speed over a baseline's, by that one's name; and over "copy" and "serial".
  std::map<std::string, Ratio> ratios;

  std::int64_t flops = 0, bytes = 0;
  std::optional<std::int64_t> cell_steps, executed_flops, footprint;
  std::optional<std::int64_t> least_bytes;  ///< `bytes`, less what fusing time steps saves.
  std::optional<std::string> fits_in;
  std::optional<double> gflops, gbytes_per_s, gcells_per_s;
  bool effective_bandwidth = false;  ///< `gbytes_per_s` counts bytes that fusing never moved.

  std::optional<std::string> primitives, affinity;
  Units units = Units::vector;
  std::map<std::string, std::string> details;

  std::optional<double> launching_seconds;  ///< What as many empty launches would take.
  std::optional<CacheFigures> cache;
  std::optional<Roofline> roofline;
  std::vector<Finding> diagnosis;

  std::optional<Transfers> transfers{};

  bool timed_out = false;  ///< It was skipped for taking too long, at this size or a smaller one.
  std::optional<double> time_limit{};  ///< The limit that it passed.

  bool is_bad() const { return status == Status::wrong || status == Status::failed; }
  /// Whether the copy ceiling is its measure: it goes through a grid or a batch, or computes
  /// little.
  bool is_set_beside_copy() const {
    return role != Role::ceiling && (size.batch > 1 || is_about_bandwidth());
  }
  /// Whether its bytes matter more than its operations.
  bool is_about_bandwidth() const { return cell_steps || role == Role::ceiling || bytes > flops; }
  /// Whether they do, and come from a cache.
  bool is_in_cache() const {
    return bytes > 0 && is_about_bandwidth() && !cold && fits_in.value_or("memory") != "memory";
  }
  bool warns_of(Warning::Kind kind) const;
  void drop_warnings(Warning::Kind kind);
  /// Takes the timing, and derives the rates from its median.
  void accept(const Timing& timing);
  /// Operations, or bytes for a kernel that has none.
  double work() const { return static_cast<double>(flops > 0 ? flops : bytes); }
  /// Work a second. The row must be ok.
  double speed() const { return work() / seconds->median; }
};

struct Context {
  std::optional<std::string> cpu, gpu;
  Build build;  ///< Of the host worker, or else of the first one used.
  std::string version, date, system;
  std::vector<std::string> command;
  std::optional<std::int64_t> seed;
  std::map<std::string, std::string> environment;
  std::vector<Backend> backends;
  bool complete = true;  ///< False until the run has ended as planned.

  /// The processor behind a back end, if the file describes it.
  const Processor* processor(const std::string& backend) const;
  /// The name of a row's processor, which every file has.
  std::string processor_name(const RowKey& row) const;
};

struct Results {
  Context context;
  std::vector<Record> rows;
};

}  // namespace ridgeline
