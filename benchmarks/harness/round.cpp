#include "ridgeline/benchmarks/harness/round.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <exception>
#include <stdexcept>
#include <string>

namespace ridgeline {
namespace {

struct TimeCollector final : benchmark::BenchmarkReporter {
  std::vector<double> seconds;

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs)
      seconds.at(std::stoul(run.run_name.function_name)) = run.real_accumulated_time;
  }
};

bool ask_for_interleaving() {
  static std::string program = "ridgeline";
  static std::string flag = "--benchmark_enable_random_interleaving=true";
  static std::array<char*, 3> arguments{program.data(), flag.data(), nullptr};
  int count = 2;
  benchmark::Initialize(&count, arguments.data());
  return true;
}

}  // namespace

std::vector<double> run_round(const std::vector<std::function<double()>>& turns) {
  [[maybe_unused]] static const bool asked = ask_for_interleaving();
  std::exception_ptr fault;
  benchmark::ClearRegisteredBenchmarks();
  for (std::size_t index = 0; index < turns.size(); ++index) {
    const auto body = [&, index](benchmark::State& state) {
      while (state.KeepRunning()) {
        try {
          state.SetIterationTime(fault ? 1 : turns[index]());
        } catch (...) {
          fault = std::current_exception();
        }
      }
    };
    const std::string name = std::to_string(index);
    // NOLINTNEXTLINE(readability-redundant-string-cstr): version 1.7 takes no std::string
    benchmark::RegisterBenchmark(name.c_str(), body)
        ->Iterations(1)
        ->Repetitions(1)
        ->UseManualTime();
  }
  TimeCollector collector;
  collector.seconds.resize(turns.size());
  benchmark::RunSpecifiedBenchmarks(&collector, ".");
  if (fault) std::rethrow_exception(fault);
  if (std::count(collector.seconds.begin(), collector.seconds.end(), 0.0) > 0) {
    throw std::runtime_error("Google Benchmark ran nothing; unset the BENCHMARK_* variables");
  }
  return collector.seconds;
}

}  // namespace ridgeline
