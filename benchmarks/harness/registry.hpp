// The kernels that a worker can run. Nothing here involves Kokkos.
#pragma once

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "ridgeline/core/mapping.hpp"
#include "ridgeline/core/record.hpp"

namespace ridgeline {

/// A result is right if its error is at most its tolerance, which NaN never is.
struct Check {
  double error;
  double tolerance;
};

/// The operands of one problem. Every variant runs on the same ones and faces the same check.
class Workload {
 public:
  virtual ~Workload() = default;
  /// Poisons the output, or restores what a run updates in place. One run later, check() must pass.
  virtual void reset() = 0;
  virtual Check check() = 0;
  /// The plain pointers and sizes that a baseline works on.
  virtual std::any arguments() = 0;
  /// Makes later runs take this many steps; the check still expects the problem's.
  virtual void set_steps(std::int64_t /*steps*/) {}
  /// Whether runs in a row would take its data out of their ordinary range.
  virtual bool needs_reset_before_each_run() const { return false; }
};

/// A variant, ready to run on one workload.
struct Prepared {
  std::function<Mapping()> run;  ///< Queues the work; only the harness waits for it.
  std::map<std::string, std::string> details{};
  std::vector<std::string> warnings{};  ///< A vendor's count as handicaps.
  /// For code with memory of its own: poisons its output, and brings that to the workload's.
  std::function<void()> reset = [] {}, collect = [] {};
};

/// Which products a variant can run. Each kind includes those before it.
enum class Forms { plain, layouts, batches };

inline Forms form_of(const Problem& problem) {
  return problem.batch > 1        ? Forms::batches
         : problem.layout != "nn" ? Forms::layouts
                                  : Forms::plain;
}

struct Variant {
  std::string name;
  Role role = Role::portable;
  std::function<Prepared(Workload&, const std::string& shape)> prepare;
  std::vector<std::string> shapes{};
  bool opt_in = false;           ///< Runs only when asked for by name.
  bool fastest_shape = false;    ///< The harness tries every shape and keeps the fastest.
  int products = 1;              ///< Operations executed for each one that counts.
  bool tuned_by_default = true;  ///< Whether `ridgeline tune` takes it without its being named.
  bool reads_tuning = false;     ///< It looks up its own saved shape, so the harness need not.
  Forms forms = Forms::plain;
  /// It shows another programming model. It has threads of its own, and so no row on Serial.
  bool is_model = false;
  int rate_over_peak =
      1;  ///< How many of its operations take the time of one of the measured peak's.

  bool has_tile_shapes() const { return !shapes.empty() && !fastest_shape; }
};

/// A kernel on one back end in one precision.
struct Implementation {
  std::string backend;
  Precision precision;
  std::function<std::unique_ptr<Workload>(const Problem&)> make;
  std::vector<Variant> variants;
  std::function<std::string()> device_key;  ///< What tuned shapes are saved under.
  BackendKind kind = BackendKind::threaded;
};

/// Where a problem will run, for fitting sizes to it.
struct Target {
  const Processor& processor;
  std::optional<int> threads;  ///< Empty on a GPU.
  int word_bytes;
  BackendKind kind;

  bool is_gpu() const { return kind == BackendKind::gpu; }
};

using Size = std::vector<std::int64_t>;

struct Kernel {
  std::string name, summary;
  std::vector<std::string> axes;
  bool is_ceiling = false;
  /// The one that sets no stride, and that the cache simulator may therefore shorten.
  std::optional<std::size_t> outermost_axis;
  std::function<Cost(const Problem&, int word_bytes)> cost;
  std::function<std::vector<Size>(const Target&)> default_sizes;
  /// Empty for a kernel without time steps.
  std::function<std::int64_t(const Size&, const Target&)> default_steps;
  std::vector<Implementation> implementations;
  bool steps_singly = false;  ///< Whether its workloads have set_steps().
  /// The ranks that it runs on: 1, a fixed number, or 0 for any number above 1.
  int ranks = 1;
  Ceiling ceiling = Ceiling::none;
  bool has_forms = false;  ///< Whether its problems have a layout and a batch.
};

class Registry {
 public:
  /// The one that static initialisers add to.
  static Registry& global();

  /// Of two kernels with one name, the first stays.
  void add(Kernel kernel);
  /// A baseline for the CPU's back ends or for the GPU's. It may arrive before its kernel.
  void add_baseline(std::string kernel, BackendKind where, Precision precision, Variant variant);
  /// Asks for an environment variable in the process that runs the rows.
  void want_variable(const std::string& name, const std::string& value);

  /// The kernels, ceilings last, each with its baselines.
  std::vector<Kernel> kernels() const;
  std::optional<Variant> baseline(const std::string& kernel, BackendKind where, Precision precision,
                                  const std::string& name) const;
  const std::map<std::string, std::string>& variables() const { return variables_; }

 private:
  struct Baseline {
    std::string kernel;
    BackendKind where;
    Precision precision;
    Variant variant;

    bool serves(const std::string& name, BackendKind kind, Precision word) const {
      return kernel == name && precision == word &&
             (where == BackendKind::gpu) == (kind == BackendKind::gpu);
    }
  };
  std::vector<Kernel> kernels_;
  std::vector<Baseline> baselines_;
  std::map<std::string, std::string> variables_;
};

}  // namespace ridgeline
