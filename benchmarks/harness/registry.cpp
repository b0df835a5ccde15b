#include "ridgeline/benchmarks/harness/registry.hpp"

#include <algorithm>

namespace ridgeline {

Registry& Registry::global() {
  static Registry registry;
  return registry;
}

void Registry::add(Kernel kernel) {
  const auto has_its_name = [&](const Kernel& other) { return other.name == kernel.name; };
  if (std::none_of(kernels_.begin(), kernels_.end(), has_its_name))
    kernels_.push_back(std::move(kernel));
}

void Registry::add_baseline(std::string kernel, BackendKind where, Precision precision,
                            Variant variant) {
  baselines_.push_back({std::move(kernel), where, precision, std::move(variant)});
}

void Registry::want_variable(const std::string& name, const std::string& value) {
  variables_[name] = value;
}

std::optional<Variant> Registry::baseline(const std::string& kernel, BackendKind where,
                                          Precision precision, const std::string& name) const {
  for (const Baseline& known : baselines_) {
    if (known.serves(kernel, where, precision) && known.variant.name == name) return known.variant;
  }
  return std::nullopt;
}

std::vector<Kernel> Registry::kernels() const {
  std::vector<Kernel> kernels = kernels_;
  for (Kernel& kernel : kernels) {
    for (Implementation& implementation : kernel.implementations) {
      std::vector<Variant>& variants = implementation.variants;
      for (const Baseline& baseline : baselines_) {
        if (baseline.variant.is_model && implementation.kind == BackendKind::serial) continue;
        if (baseline.serves(kernel.name, implementation.kind, implementation.precision)) {
          variants.push_back(baseline.variant);
        }
      }
      std::stable_sort(variants.begin(), variants.end(),
                       [](const Variant& a, const Variant& b) { return a.role < b.role; });
    }
  }
  std::stable_partition(kernels.begin(), kernels.end(),
                        [](const Kernel& kernel) { return !kernel.is_ceiling; });
  return kernels;
}

}  // namespace ridgeline
