// The shapes of matrix product that stage nothing. Where a product is small or thin, its values are
// used too seldom to repay a copy, so these tiles read the operands where they lie.
#pragma once

#include <string>

#include "ridgeline/backends/contract.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// A thread's tile is at most `Rows` rows of `Packs` packs. A team of several threads shares out
/// the sum over k, and a single thread sweeps its tiles over a block. It takes over from the staged
/// shapes where the shorter side of C, or of a single thread's block of it, is about `Side` or
/// less.
template <class PackType, int Threads, int Rows, int Packs, int Side>
struct DirectProduct {
  using Pack = PackType;
  using Scalar = typename Pack::Scalar;

  static constexpr int threads = Threads;
  static constexpr int teams_per_processor = Threads == 1 ? 1 : greater(1, 512 / Threads);
  static constexpr int tile_rows = Rows;
  static constexpr int tile_packs = Packs;
  static constexpr int tile_columns = Packs * Pack::width;
  static constexpr int side = Side;
  static constexpr Sums sums = Sums::direct;
  static constexpr Units units = Units::vector;

  static std::string name() { return "direct"; }
  static std::string primitives() { return Threads == 1 ? Pack::primitives() : "multiply-add"; }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
