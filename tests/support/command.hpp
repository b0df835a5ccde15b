// Runs the built command as a user would.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "ridgeline/core/record.hpp"

namespace ridgeline::test {

struct Outcome {
  int status;
  std::string out, err;
};

/// Serial, or OpenMP where this Kokkos lacks that. A shell line has it as $SINGLE, and both as
/// $CPUS.
std::string single_thread_backend();
inline bool has_serial() {
  return single_thread_backend() == "serial";
}

/// Each test works in a directory of its own.
class CommandTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// A shell line in that directory, with `ridgeline` on the PATH, $FAULTY naming the worker of
  /// planted faults, and $DATA the tests' files.
  Outcome shell(const std::string& line) const;
  /// The rows of `ridgeline run ARGUMENTS`, briefly sampled, which must exit with `status`.
  Results run(const std::string& arguments, int status = 0,
              const std::string& variables = "") const;

  std::string path(const std::string& name) const { return (directory_ / name).string(); }
  std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& content) const;
  /// A Python that can import `module`, or an empty string.
  std::string python_with(const std::string& module) const;
  bool has_gpu() const {
    return shell("ridgeline devices").out.find("cuda: available") != std::string::npos;
  }

 private:
  std::filesystem::path directory_;
};

}  // namespace ridgeline::test
