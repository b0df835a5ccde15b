#pragma once

#include <string>
#include <vector>

namespace ridgeline {

/// Keeps Kokkos initialised while it lives.
class Runtime {
 public:
  explicit Runtime(int device);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  static void launch_nothing(const std::string& backend);
  /// Queues a read of every cache sector of an array in the default space, which holds no zeros.
  static void read_all(int* words, std::size_t count);

  // Facts about the code that was compiled with Kokkos.
  static bool has_backend(const std::string& name);
  static std::string kokkos_version();
  static std::string compiler();
  static std::string isa();
};

}  // namespace ridgeline
