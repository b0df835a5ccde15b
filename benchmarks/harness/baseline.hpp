// How a file without Kokkos adds a variant to a kernel. It replaces only the run: the operands and
// the check are the kernel's own.
//
//   const auto run = [](const auto& arguments) { launch(arguments); };
//   const bool added = add_baseline<MatmulArguments>("matmul", "native", Runs::on_gpu, run);
#pragma once

#include <string>
#include <type_traits>

#include "ridgeline/benchmarks/harness/registry.hpp"

namespace ridgeline {

/// Where a baseline runs. A CPU's serves Serial too.
struct Runs {
  static constexpr BackendKind on_cpu = BackendKind::threaded, on_gpu = BackendKind::gpu;
};

/// Wraps a function that returns a Mapping or nothing.
template <class Run>
Prepared prepared(Run run) {
  if constexpr (std::is_void_v<decltype(run())>) {
    return {[run] {
      run();
      return Mapping{};
    }};
  } else {
    return {run};
  }
}

namespace detail {

template <template <class> class Arguments, class Prepare>
bool add_in_both_precisions(const std::string& kernel, BackendKind where, Variant variant,
                            const Prepare& prepare) {
  const auto add = [&](auto word) {
    variant.prepare = [prepare](Workload& workload, const std::string& /*shape*/) {
      return prepare(std::any_cast<Arguments<decltype(word)>>(workload.arguments()));
    };
    Registry::global().add_baseline(kernel, where, precision_of<decltype(word)>, variant);
  };
  add(float{});
  add(double{});
  return true;
}

}  // namespace detail

/// For a baseline that needs setting up: `prepare(Arguments<T>)` returns a Prepared, untimed.
template <template <class> class Arguments, class Prepare>
bool add_prepared_baseline(const std::string& kernel, const std::string& name, Role role,
                           BackendKind where, const Prepare& prepare, Forms forms = Forms::plain) {
  Variant variant{name, role, {}};
  variant.forms = forms;
  return detail::add_in_both_precisions<Arguments>(kernel, where, variant, prepare);
}

/// The same for another programming model, which runs when named or with --models.
template <template <class> class Arguments, class Prepare>
bool add_model_baseline(const std::string& kernel, const std::string& name, BackendKind where,
                        const Prepare& prepare) {
  Variant variant{name, Role::native, {}};
  variant.opt_in = variant.is_model = true;
  return detail::add_in_both_precisions<Arguments>(kernel, where, variant, prepare);
}

/// For hand-written code: `run(Arguments<T>)` is what gets timed, in both precisions.
template <template <class> class Arguments, class Run>
bool add_baseline(const std::string& kernel, const std::string& name, BackendKind where,
                  const Run& run, Forms forms = Forms::plain) {
  return add_prepared_baseline<Arguments>(
      kernel, name, Role::native, where,
      [run](const auto& arguments) { return prepared([=] { return run(arguments); }); }, forms);
}

}  // namespace ridgeline
