#include "ridgeline/benchmarks/harness/staging.hpp"

#include <cstring>
#include <stdexcept>

#include "ridgeline/core/statistics.hpp"

namespace ridgeline {

Staging::Staging(Device& device, Clock clock, Workload& workload, const OperandList& list,
                 const Record& row)
    : device_(device),
      mover_(*device.mover()),
      clock_(std::move(clock)),
      workload_(workload),
      mode_(row.memory),
      legs_(copies_every_step(mode_) ? row.size.steps() : 1) {
  workload.reset();
  workload.check();  // what it downloads are the outputs
  const auto mirrored = [&](const Operand& operand) {
    const HostMemory kind = is_pinned(mode_) ? HostMemory::pinned : HostMemory::pageable;
    return Array{operand, is_managed(mode_) ? nullptr : mover_.allocate(operand.bytes, kind)};
  };
  for (const std::weak_ptr<Operand>& entry : list.operands) {
    const std::shared_ptr<Operand> operand = entry.lock();
    if (!operand || operand->bytes == 0) continue;
    if (operand->is_input) inputs_.push_back(mirrored(*operand));
    if (operand->is_output) outputs_.push_back(mirrored(*operand));
  }
  if (outputs_.empty()) throw std::runtime_error("--memory needs a check that downloads a Buffer");
  if (legs_ > 1 && (inputs_.size() != 1 || outputs_.size() != 1 ||
                    inputs_[0].operand.bytes != outputs_[0].operand.bytes)) {
    throw std::runtime_error("copying every step needs one input and one output, of one size");
  }
  for (const auto& [operand, host] : inputs_) {
    if (host) mover_.copy(host.get(), operand.data, operand.bytes);
  }
  if (legs_ > 1) workload.set_steps(1);
}

void Staging::reset() {
  device_.fence();
  for (const auto& [operand, host] : inputs_) {
    if (host) mover_.poison(operand.data, operand.bytes);
  }
  for (const auto& [operand, host] : outputs_) {
    if (host) std::memset(host.get(), 0xff, operand.bytes);
  }
}

void Staging::rewind() {
  for (const auto* arrays : {&inputs_, &outputs_}) {
    for (const Array& array : *arrays)
      mover_.prefetch(array.operand.data, array.operand.bytes, false);
  }
}

void Staging::fetch(const Array& output) const {
  const auto& [operand, host] = output;
  if (host) return mover_.copy(host.get(), operand.data, operand.bytes);
  if (mode_ == Memory::managed_prefetch) mover_.prefetch(operand.data, operand.bytes, false);
  constexpr std::size_t page = 4096;
  const auto* const bytes = static_cast<const volatile char*>(operand.data);
  for (std::size_t at = 0; at < operand.bytes; at += page) bytes[at];
}

void Staging::run(const std::function<void()>& kernel) {
  for (auto* times : {&in_seconds_, &kernel_seconds_, &out_seconds_}) times->push_back(0);
  double then = clock_();
  const auto lap = [&](std::vector<double>& times) {
    const double now = clock_();
    times.back() += now - then;
    then = now;
  };
  for (std::int64_t leg = 0; leg < legs_; ++leg) {
    for (const auto& [operand, host] : inputs_) {
      if (host)
        mover_.copy(operand.data, (leg == 0 ? host : outputs_[0].host).get(), operand.bytes);
    }
    if (mode_ == Memory::managed_prefetch) {
      for (const auto* arrays : {&inputs_, &outputs_}) {
        for (const Array& array : *arrays)
          mover_.prefetch(array.operand.data, array.operand.bytes, true);
      }
    }
    lap(in_seconds_);
    kernel();
    device_.fence();
    lap(kernel_seconds_);
    for (const Array& output : outputs_) fetch(output);
    lap(out_seconds_);
  }
}

Transfers Staging::finish() {
  if (legs_ > 1) workload_.set_steps(legs_);
  Transfers transfers{quantile(kernel_seconds_, 0.5),
                      {0, 0, quantile(in_seconds_, 0.5)},
                      {0, 0, quantile(out_seconds_, 0.5)}};
  const auto settle = [&](const std::vector<Array>& arrays, Copies& copies) {
    for (const auto& [operand, host] : arrays) {
      if (host) mover_.copy(operand.data, host.get(), operand.bytes);
      copies.count += mode_ == Memory::managed ? 0 : legs_;
      copies.bytes += legs_ * static_cast<std::int64_t>(operand.bytes);
    }
  };
  settle(inputs_, transfers.to_gpu);
  settle(outputs_, transfers.to_host);
  if (is_managed(mode_)) {
    // The outputs' pages go to the GPU as well, to be written.
    transfers.to_gpu.count += transfers.to_host.count;
    transfers.to_gpu.bytes += transfers.to_host.bytes;
  }
  return transfers;
}

}  // namespace ridgeline
