// Turns a kernel's definition into entries of the registry, for every back end of this worker and
// both precisions. A definition is a struct with
//
//   name, axes                          such as "matmul" and {"m", "n", "k"}
//   Cost cost(problem, word_bytes)
//   vector<Size> default_sizes(target)
//   template <Space, T> struct Case     made from (space, problem), with reset(), check(), and
//                                       either run() or a static variants()
//
// and optionally summary, is_ceiling, outermost_axis, default_steps(size, target),
// Case::arguments(), Case::set_steps(steps) and Case::reset_before_each_run.
#pragma once

#include <iterator>

#include "ridgeline/backends/spaces.hpp"
#include "ridgeline/benchmarks/harness/baseline.hpp"
#include "ridgeline/benchmarks/harness/members.hpp"
#include "ridgeline/kernels/common/mapping.hpp"

namespace ridgeline {
namespace detail {

template <class Case>
class CaseWorkload final : public Workload {
 public:
  template <class Space>
  CaseWorkload(const Space& space, const Problem& problem) : case_(space, problem) {}

  RIDGELINE_COLD ~CaseWorkload() override = default;

  void reset() override { case_.reset(); }
  Check check() override { return case_.check(); }
  std::any arguments() override {
    if constexpr (has<Arguments, Case>) {
      return case_.arguments();
    } else {
      throw std::logic_error("a baseline needs the kernel's Case to have arguments()");
    }
  }
  void set_steps([[maybe_unused]] std::int64_t steps) override {
    if constexpr (has<SetSteps, Case>) case_.set_steps(steps);
  }
  bool needs_reset_before_each_run() const override {
    if constexpr (has<ResetsEachRun, Case>) {
      return Case::reset_before_each_run;
    } else {
      return false;
    }
  }
  Case& operands() { return case_; }

 private:
  Case case_;
};

}  // namespace detail

/// A variant that calls `run(Case&, shape)`, which returns a Mapping or nothing.
template <class Case, class Run>
RIDGELINE_COLD Variant variant(const std::string& name, const Run& run,
                               std::vector<std::string> shapes = {}) {
  const auto prepare = [run](Workload& workload, const std::string& shape) {
    Case& operands = static_cast<detail::CaseWorkload<Case>&>(workload).operands();
    return prepared([run, &operands, shape] { return run(operands, shape); });
  };
  return {name, Role::portable, prepare, std::move(shapes)};
}

namespace detail {

template <class Definition, class Space, class T>
RIDGELINE_COLD Implementation implement() {
  using Case = typename Definition::template Case<Space, T>;
  Implementation implementation{Traits<Space>::name, precision_of<T>, {}, {}, [] {
                                  return Traits<Space>::device_key(Space());
                                }};
  implementation.kind = backend_kind_of<Space>;
  implementation.make = [](const Problem& problem) -> std::unique_ptr<Workload> {
    return std::make_unique<CaseWorkload<Case>>(Space(), problem);
  };
  if constexpr (has<Variants, Case>) {
    implementation.variants = Case::variants();
  } else {
    implementation.variants = {variant<Case>(
        "portable", [](Case& operands, const std::string& /*shape*/) { return operands.run(); })};
  }
  if constexpr (has<IsCeiling, Definition>) {
    for (Variant& each : implementation.variants) each.role = Role::ceiling;
  }
  return implementation;
}

template <class Definition>
RIDGELINE_COLD Kernel describe_kernel() {
  Kernel kernel;
  kernel.name = Definition::name;
  kernel.axes.assign(std::begin(Definition::axes), std::end(Definition::axes));
  kernel.cost = Definition::cost;
  kernel.default_sizes = Definition::default_sizes;
  kernel.steps_singly = has<SetSteps, CaseOf<Definition>>;
  kernel.has_forms = has<HasForms, Definition>;
  kernel.is_ceiling = has<IsCeiling, Definition>;
  if constexpr (has<CeilingOf, Definition>) kernel.ceiling = Definition::ceiling;
  if constexpr (has<Summary, Definition>) kernel.summary = Definition::summary;
  if constexpr (has<OutermostAxis, Definition>) kernel.outermost_axis = Definition::outermost_axis;
  if constexpr (has<DefaultSteps, Definition>) {
    kernel.default_steps = Definition::default_steps;
  }
  for_each_worker_space([&](auto tag) {
    using Space = typename decltype(tag)::Type;
    kernel.implementations.push_back(implement<Definition, Space, float>());
#ifndef RIDGELINE_FIRST_LOOK
    kernel.implementations.push_back(implement<Definition, Space, double>());
#endif
  });
  return kernel;
}

}  // namespace detail

template <class Definition>
bool register_kernel() {
  if constexpr (detail::is_complete<Definition>()) {
    Registry::global().add(detail::describe_kernel<Definition>());
  }
  return true;
}

}  // namespace ridgeline
