// Reports cost in proportion to their rows. The cost is a count of instructions, not a time.
#include <functional>

#include "ridgeline/tests/support/command.hpp"

namespace ridgeline::test {
namespace {

/// A row of few fields, so that reading it hides little. Of repeated members, the last counts.
std::string small_row(const char* backend, const char* variant, int size,
                      const std::string& more = "") {
  const std::string n = std::to_string(size);
  return std::string(R"({"kernel":"k","precision":"f32","status":"ok","seconds":{"median":1},)") +
         R"("backend":")" + backend + R"(","variant":")" + variant + R"(","size":{"n":)" + n +
         R"(},"bytes":)" + n + R"(,"flops":)" + n + more + "},";
}

std::string numbered(const char* member, int number) {
  return std::string(",\"") + member + "\":\"" + std::to_string(number) + "\"";
}

constexpr const char* pinned_fields = R"(,"memory":"once-pinned","transfers":{"kernel_seconds":1})";

class Growth : public CommandTest {
 protected:
  using Rows = std::function<std::string(int)>;

  void SetUp() override {
    CommandTest::SetUp();
    if (shell(counter_ + "--version").status != 0)
      GTEST_SKIP() << "no Valgrind that can run the command";
  }

  /// Four times the rows may cost a little over four times as much, for sorting them.
  void expect_proportion(const std::string& command, const Rows& rows) const {
    const double start = instructions(command, rows, 1);
    EXPECT_LT(
        (instructions(command, rows, 401) - start) / (instructions(command, rows, 101) - start),
        4.5)
        << command;
  }

 private:
  double instructions(const std::string& command, const Rows& rows, int count) const {
    std::string text = R"({"schema_version":1,"context":{},"results":[)";
    for (int number = 1; number <= count; ++number) text += rows(number);
    text.back() = ']';
    write("a.json", text + "}");
    const Outcome outcome =
        shell(counter_ + command + " > /dev/null && sed -n 's/^summary: //p' counts");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return std::stod(outcome.out);
  }

  std::string counter_ =
      "valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts ridgeline ";
};

TEST_F(Growth, WithSizesOnAGpuAndACpu) {
  for (const char* command :
       {"report a.json", "report a.json --format markdown", "report a.json --format html",
        "report a.json --format csv", "report a.json --format gbench", "compare a.json a.json"}) {
    expect_proportion(command, [](int n) {
      return small_row("cuda", "tuned", n) + small_row("openmp", "tuned", n);
    });
  }
}

TEST_F(Growth, WithKernels) {
  expect_proportion("report a.json", [](int n) {
    return small_row("cuda", "tuned", 8, numbered("kernel", n)) +
           small_row("openmp", "tuned", 8, numbered("kernel", n));
  });
}

TEST_F(Growth, WithVariantsThatWarnAndCopy) {
  for (const char* command : {"report a.json", "report a.json --format markdown"}) {
    expect_proportion(command, [](int n) {
      const std::string own = numbered("variant", n) + R"(,"warnings":["shared"])";
      return small_row("cuda", "", 8, own + pinned_fields) + small_row("openmp", "", 8, own);
    });
  }
}

TEST_F(Growth, WithSizesOfTheCeilingAndOnRanks) {
  expect_proportion("report a.json", [](int n) {
    return small_row("openmp", "ceiling", n, R"(,"kernel":"copy")") +
           small_row("openmp", "tuned", n, R"(,"cell_steps":1)") +
           small_row("openmp", "tuned", n, R"(,"ranks":2)");
  });
}

}  // namespace
}  // namespace ridgeline::test
