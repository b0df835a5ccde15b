// The arrays of a workload, which its Buffers list here so that `--memory` can move them.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace ridgeline {

struct Operand {
  void* data;
  std::size_t bytes;
  bool is_input = false;   ///< It has been uploaded.
  bool is_output = false;  ///< It has been downloaded.
};

/// The list that new Buffers join.
struct OperandList {
  static inline OperandList* current = nullptr;

  std::vector<std::weak_ptr<Operand>> operands;
  /// If set, it provides the Buffers' memory in place of Kokkos.
  std::function<std::shared_ptr<void>(std::size_t bytes)> allocate;
};

}  // namespace ridgeline
