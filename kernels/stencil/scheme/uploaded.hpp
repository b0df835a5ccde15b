// Values on the host, and their copy in the space's memory.
#pragma once

#include <vector>

#include "ridgeline/kernels/common/workspace.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Space, class Value>
class Uploaded {
 public:
  std::vector<Value> host;

  /// Earlier launches still see the values that they were given.
  Value* room(const Space& space) { return memory_.template borrow<Value>(space, host.size()); }
  Value* upload(const Space& space, std::size_t first = 0) {
    using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
    Value* const target = room(space);
    const std::size_t bytes = (host.size() - first) * sizeof(Value);
    Kokkos::deep_copy(space,
                      Kokkos::View<char*, typename Space::memory_space, Unmanaged>(
                          reinterpret_cast<char*>(target + first), bytes),
                      Kokkos::View<const char*, Kokkos::HostSpace, Unmanaged>(
                          reinterpret_cast<const char*>(host.data() + first), bytes));
    space.fence();
    return target;
  }

 private:
  Workspace<Space> memory_;
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
