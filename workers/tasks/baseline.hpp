// Hand-written and vendor code on the user's data.
#pragma once

#include "ridgeline/benchmarks/harness/registry.hpp"
#include "ridgeline/workers/serve.hpp"

namespace ridgeline {

/// The user's operands, in the form that a baseline asks for them.
class Operands final : public Workload {
 public:
  explicit Operands(std::any arguments) : arguments_(std::move(arguments)) {}
  void reset() override {}
  Check check() override { throw std::logic_error("the user's data have no reference"); }
  std::any arguments() override { return arguments_; }

 private:
  std::any arguments_;
};

/// The hand-written or vendor code that the task names, if it names any.
inline std::optional<Variant> baseline_for(const Solving& solving) {
  const Task& task = solving.task;
  return Registry::global().baseline(task.kernel, solving.backend.kind, task.precision,
                                     task.variant);
}

inline void run_and_collect(const Prepared& prepared) {
  prepared.run();
  prepared.collect();
}

}  // namespace ridgeline
