// A queue of 2D tiles for GPUs. Each thread keeps a patch of every plane in registers, one pack
// wide and `Rows` high. Neighbours along x come by warp shuffle, and along y through shared memory.
#pragma once

#include <string>

#include "ridgeline/backends/cuda/instructions.hpp"

namespace ridgeline::cuda {

/// `CostPercent` is the measured time to update a cell at one level, against copying it.
template <class T, int Lanes, int Bands, int Rows, int Levels, int Teams, int CostPercent>
struct Planes {
  using Scalar = T;
  using Pack = ArrayPack<T, 16 / sizeof(T)>;

  static constexpr int threads = Lanes * Bands;
  static constexpr int teams_per_processor = Teams;
  static constexpr int levels = Levels;
  static constexpr int tile_width = Lanes * Pack::width;
  static constexpr int tile_height = Bands * Rows;
  static constexpr int row_granule = Rows;
  static constexpr int store_granule = 32 / sizeof(T);  // writing part of a sector is slow
  static constexpr int lookahead = 1;
  static constexpr int prefetch_planes = 2;
  static constexpr bool always_streams = true;  // it is only a hint, and a choice would cost more
  static constexpr bool fixed_patch = true;
  static constexpr double traffic_cost = 0.4;
  static constexpr double update_cost = CostPercent / 100.0;

  static std::string name() {
    return std::to_string(tile_width) + "x" + std::to_string(tile_height) + "x" +
           std::to_string(Levels);
  }
  static std::string primitives() { return "warp shuffles"; }

  // The top and bottom row of every patch, at every level.
  static constexpr int edges_size = 2 * threads * Pack::width;
  RIDGELINE_INLINE static constexpr int scratch_size(int /*width*/, int /*height*/) {
    return Levels * edges_size;
  }
  static_assert(Levels * edges_size * sizeof(T) + 8 * (threads + 2) + 256 <= 48 * 1024,
                "Kokkos gives a team 48 KB of shared memory, and keeps 8 bytes a thread of it");

  class Patch {
   public:
    RIDGELINE_INLINE Patch(int thread, T* scratch, int width, int height, int /*used_levels*/)
        : column_(thread % Lanes * Pack::width),
          row_(thread / Lanes * Rows),
          at_west_(column_ == 0),
          at_east_(column_ + Pack::width >= width),
          top_(scratch + thread * Pack::width),
          north_(row_ == 0 ? top_ : top_ + to_bottom - tile_width),
          south_(row_ + Rows >= height ? top_ + to_bottom : top_ + tile_width) {}

    RIDGELINE_INLINE int first_column() const { return column_; }
    RIDGELINE_INLINE int first_row() const { return row_; }
    RIDGELINE_INLINE static constexpr int packs() { return 1; }
    RIDGELINE_INLINE static constexpr int rows() { return Rows; }

    struct Row {
      Pack& value;
      RIDGELINE_INLINE Pack get(int /*pack*/) const { return value; }
      RIDGELINE_INLINE void set(int /*pack*/, const Pack& to) const { value = to; }
    };
    struct Copy {
      Pack value;
      RIDGELINE_INLINE Pack get(int /*pack*/) const { return value; }
    };

    RIDGELINE_INLINE Row row(int slot, int y) { return {planes_[slot + lookahead][y]}; }

    // Neighbours of a row in an odd slot. Past the tile's edge, a cell's neighbour is itself.
    RIDGELINE_INLINE Copy north(int slot, int y) {
      return {y > 0 ? row(slot, y - 1).value : Pack::load(north_ + slot / 2 * edges_size)};
    }
    RIDGELINE_INLINE Copy south(int slot, int y) {
      return {y + 1 < Rows ? row(slot, y + 1).value : Pack::load(south_ + slot / 2 * edges_size)};
    }
    RIDGELINE_INLINE Pack west(int slot, int y) {
      const Pack own = row(slot, y).value;
      const T other = from_previous_lane<Lanes>(own[Pack::width - 1]);
      return Pack::all(at_west_ ? own[0] : other);
    }
    RIDGELINE_INLINE Pack east(int slot, int y) {
      const Pack own = row(slot, y).value;
      const T other = from_next_lane<Lanes>(own[0]);
      return Pack::all(at_east_ ? own[Pack::width - 1] : other);
    }

    /// Moves every plane to the next slot.
    RIDGELINE_INLINE void shift() {
      RIDGELINE_UNROLL
      for (int slot = slots - 1; slot > 0; --slot) {
        RIDGELINE_UNROLL
        for (int y = 0; y < Rows; ++y) planes_[slot][y] = planes_[slot - 1][y];
      }
    }

    /// Shows the team the top and bottom rows of the planes in odd slots.
    RIDGELINE_INLINE void share_edges() {
      barrier();
      RIDGELINE_UNROLL
      for (int level = 0; level < Levels; ++level) {
        row(2 * level + 1, 0).value.store(top_ + level * edges_size);
        row(2 * level + 1, Rows - 1).value.store(top_ + level * edges_size + to_bottom);
      }
      barrier();
    }

   private:
    static constexpr int slots = 2 * Levels + 1 + lookahead;
    static constexpr int to_bottom = edges_size / 2;

    int column_, row_;
    bool at_west_, at_east_;
    T* top_;
    const T *north_, *south_;
    Pack planes_[slots][Rows] = {};
  };
};

}  // namespace ridgeline::cuda
