// What a container, a batch job or the shell allows this process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace ridgeline {

struct Limits {
  std::int64_t free_bytes;          ///< The memory that it could still fill.
  std::optional<double> cpu_quota;  ///< In cores.
};

/// By the memory that is available, control groups of version 1 or 2, and `ulimit -v` and `-d`.
/// `root` is where /proc and /sys are found.
Limits read_limits(const std::filesystem::path& root = "/");

std::int64_t total_host_bytes();

}  // namespace ridgeline
