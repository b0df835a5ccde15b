// Runs a variant with its data starting and ending on the host, as one of the `--memory` modes
// says.
#pragma once

#include "ridgeline/benchmarks/harness/operands.hpp"
#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/benchmarks/harness/sampler.hpp"

namespace ridgeline {

class Staging {
 public:
  /// Takes the workload's inputs to the host, and for the step modes sets it to single steps. For
  /// a managed mode, its operands must be in managed memory.
  Staging(Device& device, Clock clock, Workload& workload, const OperandList& list,
          const Record& row);

  /// Poisons all that the copies are to fill, so that a missing copy fails the check.
  void reset();
  /// For a managed mode, before each run: puts the pages back on the host.
  void rewind();
  void run(const std::function<void()>& kernel);
  /// Leaves the workload as it was, but with the outputs that reached the host, for its check.
  Transfers finish();

 private:
  struct Array {
    Operand operand;
    std::shared_ptr<void> host;  // null for managed memory
  };

  void fetch(const Array& output) const;

  Device& device_;
  Mover& mover_;
  Clock clock_;
  Workload& workload_;
  Memory mode_;
  std::int64_t legs_;  // round trips a run
  std::vector<Array> inputs_, outputs_;
  std::vector<double> in_seconds_, kernel_seconds_, out_seconds_;
};

}  // namespace ridgeline
