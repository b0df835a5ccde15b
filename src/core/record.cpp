#include "ridgeline/core/record.hpp"

#include <algorithm>

namespace ridgeline {

const char* to_text(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

const char* to_text(Role role) {
  return role_names.at(static_cast<std::size_t>(role));
}

const char* to_text(CacheSource source) {
  return cache_source_names.at(static_cast<std::size_t>(source));
}

bool Record::warns_of(Warning::Kind kind) const {
  return std::any_of(warnings.begin(), warnings.end(),
                     [&](const Warning& warning) { return warning.kind == kind; });
}

void Record::drop_warnings(Warning::Kind kind) {
  const auto is_one = [&](const Warning& warning) { return warning.kind == kind; };
  warnings.erase(std::remove_if(warnings.begin(), warnings.end(), is_one), warnings.end());
}

void Record::accept(const Timing& timing) {
  status = Status::ok;
  seconds = timing;
  const auto rate = [&](std::int64_t work) -> std::optional<double> {
    if (work == 0) return std::nullopt;
    return static_cast<double>(work) / timing.median / 1e9;
  };
  gflops = rate(flops);
  gbytes_per_s = rate(bytes);
  gcells_per_s = rate(cell_steps.value_or(0));
}

const Processor* Context::processor(const std::string& backend) const {
  for (const Backend& candidate : backends) {
    if (candidate.name == backend && candidate.processor) return &*candidate.processor;
  }
  return nullptr;
}

std::string Context::processor_name(const RowKey& row) const {
  if (const Processor* known = processor(row.backend)) return known->name;
  return row.is_gpu() ? gpu.value_or("unnamed GPU") : cpu.value_or("unnamed CPU");
}

}  // namespace ridgeline
