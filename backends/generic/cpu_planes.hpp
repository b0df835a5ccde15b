// Tiles for a team of one thread, as on a CPU. Their planes lie in scratch, sized for the
// second-level cache.
#pragma once

#include <string>

#include "ridgeline/backends/contract.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// All of such a shape that its kernel depends on, so that tiles of any height share one, and flat
/// ones of any width.
template <class PackType, int Width>
struct CpuPlaneLayout {
  using Pack = PackType;
  using Scalar = typename Pack::Scalar;

  static constexpr int line = 64 / static_cast<int>(sizeof(Scalar));
  static constexpr int most_levels = 8;
  static constexpr int halo = 16;  ///< The most, on either side.
  /// One more line holds ghosts, and keeps the rows of a plane out of each other's cache sets.
  static constexpr int margin = halo + line;

  RIDGELINE_INLINE static constexpr int pitch_for(int width) {
    return round_up(width, 2 * line) + 2 * halo + line;
  }
  static constexpr int pitch = pitch_for(Width);

  /// An odd number of lines does the same for the planes.
  RIDGELINE_INLINE static constexpr int plane_size(int row, int height) {
    return height == 1 ? row : round_up(row * height, 64 * line) + 5 * line;
  }
};

/// A star of radius 1 gets this tile and these levels. Any other stencil gets as much scratch.
template <class Pack, int Width, int Height, int Levels, int CostPercent>
struct CpuPlanes : CpuPlaneLayout<Pack, Width> {
  using Layout = CpuPlaneLayout<Pack, Height == 1 ? 0 : Width>;

  static_assert(Levels <= Layout::most_levels, "CpuPlanes fuses at most 8 steps");

  static constexpr bool fixed_patch = false, is_flat = Height == 1;
  static constexpr int threads = 1, teams_per_processor = 1;
  static constexpr int levels = Levels, tile_width = Width;  // without its halo
  static constexpr int budget_rows = (2 * Levels + 1) * Height;
  static constexpr double traffic_cost = 0.8, update_cost = CostPercent / 100.0;

  RIDGELINE_COLD static std::string name() {
    return std::to_string(Width) + "x" + std::to_string(Height) + "x" + std::to_string(Levels);
  }
  static std::string primitives() { return Pack::primitives(); }
};

/// For the stages of a scheme. Its tiles are planned for each, to fit in so much cache.
template <class PackType>
struct CpuSchemePlanes {
  using Pack = PackType;
  using Scalar = typename Pack::Scalar;

  static constexpr bool fixed_patch = false;
  static constexpr int threads = 1, teams_per_processor = 1;
  static constexpr int cache_bytes = 1 << 20;

  static std::string primitives() { return Pack::primitives(); }
};

/// Rows are long enough to stream from memory.
template <class Pack, int Height, int Levels, int CostPercent>
using CpuTiles = CpuPlanes<Pack, 2048 / sizeof(typename Pack::Scalar), Height, Levels, CostPercent>;

/// A wide stencil holds many planes, and in a lower tile would stage too much halo.
template <class Form>
inline constexpr int single_step_height = Form::axes<3 ? 1 : Form::radius> 2 ? 128 : 80;

/// A flat grid goes fastest in whole rows, of which a single step keeps few.
template <class Pack, class Form>
using CpuSingleStep =
    std::conditional_t<Form::axes != 2, CpuTiles<Pack, single_step_height<Form>, 1, 20>,
                       CpuPlanes<Pack, 32768 / sizeof(typename Pack::Scalar), 1, 1, 20>>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
