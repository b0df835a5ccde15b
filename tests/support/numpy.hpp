// Files that NumPy itself writes and reads.
#pragma once

#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {

class NumpyTest : public CommandTest {
 protected:
  void SetUp() override {
    CommandTest::SetUp();
    python_ = python_with("numpy");
    if (python_.empty()) GTEST_SKIP() << "no NumPy";
  }

  /// What `code` prints. It has np, a seeded `random`, `diffused` as a plain reference, and
  /// `error`.
  std::string numpy(const std::string& code) const {
    write("script.py", R"(import numpy as np
random = np.random.default_rng(1)
def diffused(f, rates, steps):
    f = f.astype(float)
    for _ in range(steps):
        f = f + sum(r * np.diff(f, 2, axis, prepend=f.take([0], axis), append=f.take([-1], axis))
                    for axis, r in enumerate(rates))
    return f
def error(name, expected):
    found = np.load(name)
    assert found.shape == expected.shape, found.shape
    return abs(found - expected).max() / abs(expected).max()
)" + code + "\n");
    const Outcome outcome = shell(python_ + " script.py");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  double number(const std::string& expression) const {
    return std::stod(numpy("print(" + expression + ")"));
  }

  /// The most memory that a process of the shell line held.
  double peak_bytes(const std::string& line) const {
    return 1024 * std::stod(numpy("import resource, subprocess\nsubprocess.run('" + line +
                                  " >&2', shell=True, check=True)\n"
                                  "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"));
  }

  /// What `line` prints, which must succeed.
  std::string succeed(const std::string& line) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, 0) << line << "\n" << outcome.err;
    return outcome.out;
  }

  std::vector<std::string> backends() const {
    std::vector<std::string> names{"openmp"};
    if (has_serial()) names.emplace_back("serial");
    if (has_gpu()) names.emplace_back("cuda");
    return names;
  }

  std::string python_;
};

}  // namespace ridgeline::test
