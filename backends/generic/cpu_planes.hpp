// A queue of 2D tiles for a team of one thread, as on a CPU. Its patch is the whole tile; the
// planes live in scratch, sized for the second-level cache, and shifting the queue only moves
// pointers.
#pragma once

#include <string>

#include "ridgeline/backends/contract.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// All of such a shape that its kernel depends on, so that tiles of any size share one.
template <class PackType, bool IsFlat>
struct CpuPlaneLayout {
  using Pack = PackType;
  using Scalar = typename Pack::Scalar;
  using T = Scalar;

  static constexpr int most_levels = 8;
  static constexpr bool is_flat = IsFlat;
  static constexpr bool fixed_patch = false;

  static constexpr int line = 64 / static_cast<int>(sizeof(T));
  // Packs that cannot shift their lanes load their neighbours, from rows with a cell at either end.
  static constexpr int margin = Pack::shifts_cheaply ? 0 : line;

  // The extra cache line keeps the same row of different planes out of each other's sets.
  RIDGELINE_INLINE static constexpr int plane_size(int width, int height) {
    return round_up((width + margin) * height, is_flat ? line : 64 * line) +
           (is_flat ? 1 : 5) * line;
  }

  class Patch {
   public:
    Patch() = default;
    RIDGELINE_INLINE Patch(int /*thread*/, T* scratch, int width, int height, int used_levels)
        : width_(width), height_(height), last_slot_(2 * used_levels) {
      // With a loop of variable length here, GCC's march is a tenth slower.
      for (int slot = 0; slot <= 2 * most_levels; ++slot) {
        planes_[slot] = scratch + margin + lesser(slot, last_slot_) * plane_size(width, height);
      }
    }

    RIDGELINE_INLINE int first_column() const { return 0; }
    RIDGELINE_INLINE int first_row() const { return 0; }
    RIDGELINE_INLINE int packs() const { return width_ / Pack::width; }
    RIDGELINE_INLINE int rows() const { return height_; }

    /// The packs of one row of one plane.
    class Row {
     public:
      Row() = default;
      RIDGELINE_INLINE explicit Row(T* start) : start_(start) {}
      RIDGELINE_INLINE Pack get(int pack) const { return Pack::load(start_ + pack * Pack::width); }
      RIDGELINE_INLINE Pack from(int cell) const { return Pack::load(start_ + cell); }
      RIDGELINE_INLINE void set(int pack, const Pack& value) const {
        value.store(start_ + pack * Pack::width);
      }
      RIDGELINE_INLINE Pack left_of(int pack, const Pack& own, const Pack& left) const {
        return Pack::shifts_cheaply ? own.after(left) : Pack::load(start_ + pack * Pack::width - 1);
      }
      RIDGELINE_INLINE Pack right_of(int pack, const Pack& own, const Pack& right) const {
        return Pack::shifts_cheaply ? own.before(right)
                                    : Pack::load(start_ + pack * Pack::width + 1);
      }

     private:
      T* start_;
    };

    RIDGELINE_INLINE Row row(int slot, int y) const { return Row(start(slot, y)); }

    // Neighbours of a row. Past the tile's edge, a cell's neighbour is the cell itself.
    RIDGELINE_INLINE Row north(int slot, int y) const { return row(slot, greater(y - 1, 0)); }
    RIDGELINE_INLINE Row south(int slot, int y) const {
      return row(slot, lesser(y + 1, height_ - 1));
    }
    template <class Ghost>
    RIDGELINE_INLINE Pack west(int slot, int y, const Ghost& ghost) const {
      T* const first = start(slot, y);
      Pack beyond = ghost(Pack::all(*first));
      if (margin > 0) first[-1] = beyond[0];
      return beyond;
    }
    template <class Ghost>
    RIDGELINE_INLINE Pack east(int slot, int y, const Ghost& ghost) const {
      T* const last = start(slot, y) + width_ - 1;
      Pack beyond = ghost(Pack::all(*last));
      if (margin > 0) last[1] = beyond[0];
      return beyond;
    }

    /// Moves every plane to the next slot; the last one's memory becomes the first's.
    RIDGELINE_INLINE void shift() {
      T* const spent = planes_[last_slot_];
      for (int slot = last_slot_; slot > 0; --slot) planes_[slot] = planes_[slot - 1];
      planes_[0] = spent;
    }

   private:
    RIDGELINE_INLINE T* start(int slot, int y) const {
      return planes_[slot] + y * (width_ + margin);
    }

    int width_, height_, last_slot_;
    T* planes_[2 * most_levels + 1];
  };
};

template <class Pack, int Width, int Height, int Levels, int CostPercent>
struct CpuPlanes : CpuPlaneLayout<Pack, Height == 1> {
  using Layout = CpuPlaneLayout<Pack, Height == 1>;
  static_assert(Levels <= Layout::most_levels, "CpuPlanes fuses at most 8 steps");

  static constexpr int threads = 1;
  static constexpr int teams_per_processor = 1;
  static constexpr int levels = Levels;
  static constexpr int tile_width = Width;
  static constexpr int tile_height = Height;
  static constexpr int row_granule = 1;
  static constexpr int store_granule = Layout::line;  // streaming wants whole cache lines
  static constexpr int lookahead = 0;
  static constexpr int prefetch_planes = 0;  // rows are asked for instead
  static constexpr bool shares_edges = false;

  // Costs in units of copying one cell: moving it through a pass, and updating it at one level.
  static constexpr double traffic_cost = 0.8;
  static constexpr double update_cost = CostPercent / 100.0;

  RIDGELINE_COLD static std::string name() {
    return std::to_string(Width) + "x" + std::to_string(Height) + "x" + std::to_string(Levels);
  }
  static std::string primitives() { return Pack::primitives(); }

  RIDGELINE_INLINE static constexpr int scratch_size(int width, int height) {
    return (2 * Levels + 1) * Layout::plane_size(width, height);
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
