#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>

namespace ridgeline {

/// Temporary memory that kernels borrow. Keep one between calls on an execution space instance, and
/// they allocate only when it has to grow.
template <class Space>
class Workspace {
 public:
  /// Uninitialised room for `count` values, valid until the next call.
  template <class T>
  T* borrow(const Space& space, std::size_t count) {
    if (count * sizeof(T) > bytes_.size()) {
      release(space);
      bytes_ = Bytes(Kokkos::view_alloc(Kokkos::WithoutInitializing, "ridgeline::workspace"),
                     count * sizeof(T));
    }
    return reinterpret_cast<T*>(bytes_.data());
  }

  /// Frees the memory once the work queued on `space` is done with it.
  void release(const Space& space) {
    if (bytes_.size() > 0) space.fence();
    bytes_ = Bytes();
  }

 private:
  using Bytes = Kokkos::View<char*, typename Space::memory_space>;
  Bytes bytes_;
};

}  // namespace ridgeline
