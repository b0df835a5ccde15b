#include "ridgeline/core/record.hpp"

#include <array>

namespace ridgeline {

const char* to_text(Status status) {
  return std::array{"ok", "wrong", "failed", "skipped"}.at(static_cast<std::size_t>(status));
}

const char* to_text(Role role) {
  return std::array{"portable", "native", "vendor", "ceiling"}.at(static_cast<std::size_t>(role));
}

const char* to_text(CacheSource source) {
  return std::array{"measured", "simulated", "unavailable"}.at(static_cast<std::size_t>(source));
}

bool is_ceiling(const std::string& kernel) {
  return kernel == "copy" || kernel == "triad" || kernel == "peak" || is_message_kernel(kernel);
}

bool is_message_kernel(const std::string& kernel) {
  return kernel == "ping-pong" || kernel == "ping-ping";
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

std::string Record::place() const {
  return threads && backend != "serial" ? backend + ":" + std::to_string(*threads) : backend;
}

std::string Record::holding() const {
  return (ranks > 1 ? ", " + std::to_string(ranks) + " ranks" : "") +
         (memory != Memory::resident ? std::string(", ") + to_text(memory) : "");
}

std::string Record::conditions() const {
  return holding() + (cold ? ", cold caches" : "");
}

std::string Record::label() const {
  return kernel + " " + variant + " " + place() + " " + precision + " " + size.text() +
         conditions();
}

const Processor* Context::processor(const std::string& backend) const {
  for (const Backend& candidate : backends) {
    if (candidate.name == backend && candidate.processor) return &*candidate.processor;
  }
  return nullptr;
}

std::string Context::processor_name(const std::string& backend) const {
  if (const Processor* known = processor(backend)) return known->name;
  return backend == "cuda" ? gpu.value_or("unnamed GPU") : cpu.value_or("unnamed CPU");
}

}  // namespace ridgeline
