#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <limits>
#include <string>

#include "ridgeline/backends/common/launch.hpp"
#include "ridgeline/benchmarks/harness/operands.hpp"

namespace ridgeline {

template <class T>
struct Fill {
  T* data;
  T value;
  KOKKOS_FUNCTION void operator()(std::int64_t index) const { data[index] = value; }
};

/// Fills an array with NaN, in parallel.
template <class Space, class T>
RIDGELINE_SHARED void poison(const Space& space, T* data, std::int64_t count) {
  launch_range("ridgeline::poison", space, count,
               Fill<T>{data, std::numeric_limits<T>::quiet_NaN()});
}

/// An array in a back end's memory, and the host's way to it. It starts untouched, so that on a CPU
/// its pages go to the threads that first write them.
template <class Space, class T>
class Buffer {
 public:
  using View = Kokkos::View<T*, typename Space::memory_space>;

  RIDGELINE_SHARED Buffer(const std::string& label, std::int64_t count) : label_(label) {
    const auto size = static_cast<std::size_t>(count);
    OperandList* const list = OperandList::current;
    if (list != nullptr && list->allocate && size > 0) lent_ = list->allocate(size * sizeof(T));
    view_ = lent_ ? View(static_cast<T*>(lent_.get()), size)
                  : View(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size);
    operand_ = std::make_shared<Operand>(Operand{view_.data(), size * sizeof(T)});
    if (list != nullptr) list->operands.push_back(operand_);
  }

  const View& view() const { return view_; }
  T* data() const { return view_.data(); }

  /// Memory that the host can write for upload(). On a CPU it is the array itself.
  T* host() {
    if constexpr (Kokkos::SpaceAccessibility<Kokkos::HostSpace,
                                             typename Space::memory_space>::accessible) {
      return view_.data();
    } else {
      if (mirror_.size() != view_.size()) {
        mirror_ = Mirror(Kokkos::view_alloc(Kokkos::WithoutInitializing, label_), view_.size());
      }
      return mirror_.data();
    }
  }

  void upload() {
    operand_->is_input = true;
    if (host() != data()) Kokkos::deep_copy(view_, mirror_);
  }

  const T* download() {
    operand_->is_output = true;
    if (host() != data()) Kokkos::deep_copy(mirror_, view_);
    return host();
  }

  void poison() { ridgeline::poison(Space(), data(), static_cast<std::int64_t>(view_.size())); }

 private:
  using Mirror = Kokkos::View<T*, Kokkos::HostSpace>;
  std::string label_;
  std::shared_ptr<void> lent_;
  std::shared_ptr<Operand> operand_;
  View view_;
  Mirror mirror_;
};

}  // namespace ridgeline
