// NVIDIA's published limits for each architecture, and the rules by which Kokkos admits a launch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace ridgeline::test {

/// Named as in cudaDeviceProp.
struct Card {
  int arch, multiProcessorCount;
  std::size_t sharedMemPerMultiprocessor, reservedSharedMemPerBlock;
  int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;

  static constexpr std::size_t shared_memory_a_block = std::size_t{48} * 1024;
  static constexpr int threads_a_block = 1024, registers = 65536, registers_a_thread = 255;
};

/// The limits are those of CCCL's cuda::arch_traits, with the multiprocessors of one such card.
inline const std::vector<Card> cards{
    {70, 80, 96 << 10, 0, 2048, 32},        // V100
    {75, 40, 64 << 10, 0, 1024, 16},        // T4
    {80, 108, 164 << 10, 1024, 2048, 32},   // A100
    {86, 28, 100 << 10, 1024, 1536, 16},    // RTX 3060
    {87, 16, 164 << 10, 1024, 1536, 16},    // Orin
    {89, 128, 100 << 10, 1024, 1536, 24},   // RTX 4090
    {90, 132, 228 << 10, 1024, 2048, 32},   // H100
    {100, 148, 228 << 10, 1024, 2048, 32},  // B200
    {103, 160, 228 << 10, 1024, 2048, 32},  // B300
    {110, 20, 228 << 10, 1024, 1536, 24},   // Thor
    {120, 170, 100 << 10, 1024, 1536, 24},  // RTX 5090
};

/// A launch of teams under Kokkos::LaunchBounds<most_threads, least_blocks>.
struct TeamLaunch {
  int threads, most_threads, least_blocks;
  std::size_t scratch_bytes;

  /// The most that the compiler may take under those bounds. Each quarter of a multiprocessor has a
  /// quarter of the registers, and hands them out to its warps eight to a thread.
  int registers() const {
    const int warps_a_quarter = ((most_threads + 31) / 32 * least_blocks + 3) / 4;
    return std::min(Card::registers_a_thread, Card::registers / 4 / 32 / warps_a_quarter / 8 * 8);
  }

  /// A block's shared memory, with Kokkos's own for reductions and locks.
  std::size_t shared_bytes(int block) const { return scratch_bytes + 8 * (block + 2) + 16; }

  int blocks_by_registers(int block) const {
    const int warps = Card::registers / 4 / 32 / ((registers() + 7) / 8 * 8) * 4;
    return warps * 32 / block;
  }

  /// What the card really holds at once.
  int resident_on(const Card& card) const {
    const std::size_t bytes =
        (shared_bytes(threads) + card.reservedSharedMemPerBlock + 127) / 128 * 128;
    return std::min({blocks_by_registers(threads), card.maxBlocksPerMultiProcessor,
                     card.maxThreadsPerMultiProcessor / threads,
                     static_cast<int>(card.sharedMemPerMultiprocessor / bytes)});
  }
};

enum class Rule { kokkos_3_4, kokkos_4_6 };

/// Kokkos looks for a block at least as large as the team, of which `least_blocks` fit. Version 4.6
/// also counts its own shared memory, and rounds registers as the card does.
inline bool admits(Rule rule, const Card& card, const TeamLaunch& launch) {
  if (launch.most_threads > Card::threads_a_block ||
      launch.shared_bytes(launch.threads) > Card::shared_memory_a_block)
    return false;
  for (int block = launch.most_threads; block >= launch.threads; block -= 32) {
    const bool is_new = rule == Rule::kokkos_4_6;
    const std::size_t bytes = is_new ? launch.shared_bytes(block) : launch.scratch_bytes + 16;
    const int blocks =
        std::min({is_new ? launch.blocks_by_registers(block)
                         : Card::registers / (launch.registers() * block),
                  bytes > Card::shared_memory_a_block
                      ? 0
                      : static_cast<int>(card.sharedMemPerMultiprocessor / bytes),
                  card.maxBlocksPerMultiProcessor, card.maxThreadsPerMultiProcessor / block});
    if (blocks >= launch.least_blocks) return true;
  }
  return false;
}

}  // namespace ridgeline::test
