#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cstddef>

#include "ridgeline/backends/common/portability.hpp"

namespace ridgeline {

/// Temporary memory that kernels borrow. Keep one between calls on an execution space instance, and
/// they allocate only when it has to grow.
template <class Space>
class Workspace {
 public:
  /// Uninitialised room for `count` values, valid until the next call for that `buffer`. A kernel
  /// that calls another keeps its own memory on buffer 1.
  template <class T>
  RIDGELINE_SHARED T* borrow(const Space& space, std::size_t count, int buffer = 0) {
    Bytes& bytes = buffers_.at(buffer);
    if (count * sizeof(T) > bytes.size()) {
      release(space, bytes);
      bytes = Bytes(Kokkos::view_alloc(space, Kokkos::WithoutInitializing, "ridgeline::workspace"),
                    count * sizeof(T));
    }
    return reinterpret_cast<T*>(bytes.data());
  }

  /// Frees the memory once the work queued on `space` is done with it.
  void release(const Space& space) {
    for (Bytes& bytes : buffers_) release(space, bytes);
  }

  /// How much memory it holds.
  std::size_t bytes() const { return buffers_[0].size() + buffers_[1].size(); }

 private:
  using Bytes = Kokkos::View<char*, typename Space::memory_space>;

  RIDGELINE_SHARED static void release(const Space& space, Bytes& bytes) {
    if (bytes.size() == 0) return;
    space.fence();
    bytes = Bytes();
  }

  std::array<Bytes, 2> buffers_;
};

}  // namespace ridgeline
