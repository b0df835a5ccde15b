#include "ridgeline/report/analysis/diagnosis.hpp"

#include <fmt/format.h>

#include <array>

#include "ridgeline/core/units.hpp"

namespace ridgeline {
namespace {

constexpr double on_roof = 0.85;
constexpr double near_roof = 0.7;
constexpr double slow = 0.5;

using Sentence = std::optional<std::string>;

struct Evidence {
  const Record& row;
  const Processor* processor;
  CacheFigures cache;

  double word() const { return word_bytes(row.precision); }
  double flops() const { return static_cast<double>(cache.executed_flops.value_or(row.flops)); }
  double times_least(const std::optional<double>& bytes) const {
    return bytes.value_or(0) / static_cast<double>(cache.least_bytes.value_or(row.bytes));
  }
  bool is_slow() const { return !row.roofline || row.roofline->share < slow; }
};

Sentence oversubscribed(const Evidence& e) {
  if (e.processor == nullptr || !(e.row.threads > e.processor->cores)) return {};
  return fmt::format("More threads than cores: {} threads share {}. Try --threads {}.",
                     *e.row.threads, e.processor->cores, e.processor->cores);
}

Sentence transfer_bound(const Record& row) {
  if (!row.transfers || row.transfers->share() < 0.5) return {};
  const char* const remedy =
      copies_every_step(row.memory) ? "Keep the data on the GPU between steps."
      : row.memory == Memory::once_pageable
          ? "Pin the host's memory, or do more with the data once they are there."
          : "Do more with the data once they are there.";
  return fmt::format("Transfers dominate, at {:.0f}% of the time. {}", 100 * row.transfers->share(),
                     remedy);
}

Sentence small_grid(const Evidence& e) {
  if (e.processor == nullptr || !e.cache.launch) return {};
  const LaunchFigures& launch = *e.cache.launch;
  const int multiprocessors = e.processor->cores;
  if (launch.grid >= multiprocessors && launch.grid * launch.block >= 128 * multiprocessors)
    return {};
  return fmt::format(
      "Small grid: {} block{} of {} threads cannot fill {} multiprocessors. Use a larger problem, "
      "batch "
      "several, or stay on the CPU.",
      launch.grid, launch.grid == 1 ? "" : "s", launch.block, multiprocessors);
}

Sentence launch_bound(const Evidence& e) {
  const double share = e.row.launching_seconds.value_or(0) / e.row.seconds->median;
  if (share < 0.5) return {};
  return fmt::format(
      "Launch-bound: as many empty Kokkos launches take {}, and it takes {}. Put more work in "
      "each: fuse steps, "
      "or use a larger problem.",
      seconds_text(*e.row.launching_seconds), seconds_text(e.row.seconds->median));
}

// Even a loop that loads both operands of every multiply-add moves only a word an operation, if it
// uses all that it fetches.
Sentence uncoalesced(const Evidence& e) {
  const CacheFigures& cache = e.cache;
  if (!(cache.sectors_per_request > e.word()) || !(cache.l1_bytes > e.word() * e.flops()) ||
      e.times_least(cache.l1_bytes) < 2) {
    return {};
  }
  return fmt::format(
      "Uncoalesced access: a warp's load touches {:.1f} sectors where adjacent words need {:.0f}, "
      "so L1 "
      "handles {} times the least traffic. Give neighbouring threads neighbouring addresses.",
      *cache.sectors_per_request, e.word(), number_text(e.times_least(cache.l1_bytes)));
}

Sentence strided(const Evidence& e) {
  const CacheFigures& cache = e.cache;
  if (!e.row.threads || !cache.l1_hit_rate || !(cache.l2_bytes > 1.5 * e.word() * e.flops()) ||
      e.times_least(cache.l2_bytes) < 2) {
    return {};
  }
  return fmt::format(
      "Strided access: {:.0f}% of accesses miss L1, and each fetches a whole line, {} times the "
      "least "
      "traffic. Interchange the loops, so that the innermost runs along memory.",
      100 * (1 - *cache.l1_hit_rate), number_text(e.times_least(cache.l2_bytes)));
}

Sentence excess_traffic(const Evidence& e) {
  struct Level {
    const char* name;
    std::optional<double> bytes;
    double words_an_operation;  // below which a tiled, arithmetic-bound kernel rightly re-reads
  };
  for (const Level& level :
       {Level{"memory", e.cache.dram_bytes, 1.0 / 16}, Level{"L2", e.cache.l2_bytes, 0.25},
        Level{"L1", e.cache.l1_bytes, 0.25}}) {
    const double times = e.times_least(level.bytes);
    if (times < 4 || level.bytes < level.words_an_operation * e.word() * e.flops()) continue;
    return fmt::format(
        "Excess traffic: {} moves {} times the least that the problem needs. Work in tiles, so "
        "that data "
        "is used again while it is in registers or cache.",
        level.name, number_text(times));
  }
  return {};
}

Sentence spills(const Evidence& e) {
  // A few words that are saved once, as around a call, cost nothing.
  if (!e.cache.launch || !(e.cache.local_bytes ? e.times_least(e.cache.local_bytes) >= 0.5
                                               : e.cache.launch->local_bytes > 0))
    return {};
  return fmt::format(
      "Spills: beside its {} registers, each thread keeps values in local memory{}. Shrink its "
      "tile, or index its arrays by constants.",
      e.cache.launch->registers,
      e.cache.local_bytes ? fmt::format(", whose traffic is {} times the least",
                                        number_text(e.times_least(e.cache.local_bytes)))
                          : "");
}

Sentence low_occupancy(const Evidence& e) {
  if (!e.cache.launch || !e.cache.occupancy || *e.cache.occupancy >= 0.25 || !e.is_slow() ||
      small_grid(e))
    return {};
  return fmt::format(
      "Low occupancy: {:.0f}% of the warps that could hide latency are there, at {} registers a "
      "thread and "
      "{} of shared memory a block. Use less of either, or launch more blocks.",
      100 * *e.cache.occupancy, e.cache.launch->registers,
      capacity_text(static_cast<double>(e.cache.launch->shared_bytes)));
}

// Scalar code makes an access for every word that it must move, and takes an instruction for every
// operation or two. Vector code takes a fraction of both.
Sentence not_vectorised(const Evidence& e) {
  const std::optional<double> each = e.cache.instructions_an_operation();
  if (!(each >= 1.0) || e.times_least(e.cache.l1_accesses) * e.word() < 1 || !e.is_slow())
    return {};
  return fmt::format(
      "Not vectorised: it takes {} instructions an operation, where a vector loop takes well under "
      "one. "
      "Keep branches, dependent sums and index arithmetic out of the inner loop.",
      number_text(*each));
}

std::string at_roof(const Record& row) {
  const Roofline& roof = *row.roofline;
  const bool is_arithmetic = roof.intensity * roof.gbytes_per_s > roof.peak_gflops;
  const std::string share =
      fmt::format("{:.0f}% of the {}", 100 * roof.share,
                  is_arithmetic ? "arithmetic peak" : "bandwidth of " + roof.level);
  if (roof.share < on_roof)
    return fmt::format("At {}. Tuning could make it at most {:.2f} times as fast.", share,
                       1 / roof.share);
  if (is_arithmetic)
    return "At the roof: " + share + ". Only fewer or cheaper operations would gain much.";
  return "At the roof: " + share + ". Only moving fewer bytes would gain much" +
         (row.size.steps() > 1 ? ", as by fusing more steps." : ".");
}

}  // namespace

std::vector<Finding> diagnose(const Record& row, const Processor* processor) {
  if (row.status != Status::ok || row.role == Role::ceiling) return {};
  const Evidence evidence{row, processor, row.cache.value_or(CacheFigures{})};
  std::vector<Finding> findings;
  const auto apply = [&](const char* rule, const Sentence& sentence) {
    if (sentence) findings.push_back({rule, *sentence});
  };
  apply("oversubscribed", oversubscribed(evidence));
  apply("transfers", transfer_bound(row));
  if (!row.is_local()) return findings;
  if (row.roofline && row.roofline->share >= near_roof) {
    apply(row.roofline->share >= on_roof ? "at-roof" : "near-roof", at_roof(row));
    return findings;
  }
  if (!row.roofline && !row.cache) return findings;

  apply("small-grid", small_grid(evidence));
  apply("launch-bound", launch_bound(evidence));
  apply("uncoalesced", uncoalesced(evidence));
  apply("strided", strided(evidence));
  if (findings.empty()) apply("excess-traffic", excess_traffic(evidence));
  apply("not-vectorised", not_vectorised(evidence));
  apply("spills", spills(evidence));
  apply("low-occupancy", low_occupancy(evidence));
  if (findings.empty() && row.roofline && evidence.is_slow()) {
    const bool counted = evidence.cache.source != CacheSource::unavailable;
    apply(
        "unexplained",
        fmt::format("At {:.0f}% of its roof{}", 100 * row.roofline->share,
                    counted ? ", though its traffic is ordinary: instructions or latency limit it."
                            : "; cache figures (--cache) may show why."));
  }
  return findings;
}

}  // namespace ridgeline
