// A queue of 2D tiles for a team of many threads, as on a GPU. Each thread keeps a patch of every
// plane in registers, one pack wide and `Rows` high. Neighbours along y come through scratch, and
// along x by the `Sides` policy.
#pragma once

#include <string>

#include "ridgeline/backends/contract.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// A patch's neighbours along x, through scratch. On a wall, a cell's neighbour is itself.
template <class Pack, int Lanes, int Threads, int Rows>
class ScratchSides {
  using T = typename Pack::Scalar;

 public:
  static constexpr const char* primitives = "team scratch";
  /// The first and the last cell of every row of every patch.
  static constexpr int level_size = 2 * Rows * Threads;

  ScratchSides() = default;
  RIDGELINE_INLINE ScratchSides(T* scratch, int thread, bool at_west, bool at_east)
      : first_(scratch + thread),
        west_(at_west ? first_ : first_ + to_last - 1),
        east_(at_east ? first_ + to_last : first_ + 1) {}

  RIDGELINE_INLINE void share(int level, int y, const Pack& own) {
    first_[at(level, y)] = own[0];
    first_[at(level, y) + to_last] = own[Pack::width - 1];
  }
  RIDGELINE_INLINE T west(int level, int y, const Pack& /*own*/) const {
    return west_[at(level, y)];
  }
  RIDGELINE_INLINE T east(int level, int y, const Pack& /*own*/) const {
    return east_[at(level, y)];
  }

 private:
  static constexpr int to_last = level_size / 2;
  RIDGELINE_INLINE static constexpr int at(int level, int y) {
    return level * level_size + y * Threads;
  }

  T* first_;
  const T *west_, *east_;
};

/// `CostPercent` is the measured time to update a cell at one level, against copying it.
template <template <class, int, int, int> class SidesOf, class PackType, int Lanes, int Bands,
          int Rows, int Levels, int Teams, int CostPercent>
struct TeamPlanes {
  using Pack = PackType;
  using Scalar = typename Pack::Scalar;
  using T = Scalar;
  using Sides = SidesOf<Pack, Lanes, Lanes * Bands, Rows>;

  static constexpr int threads = Lanes * Bands;
  static constexpr int teams_per_processor = Teams;
  static constexpr int levels = Levels;
  static constexpr int tile_width = Lanes * Pack::width;
  static constexpr int tile_height = Bands * Rows;
  static constexpr int row_granule = Rows;
  static constexpr int store_granule = 32 / sizeof(T);  // writing part of a sector is slow
  static constexpr int lookahead = 1;
  static constexpr bool is_flat = Bands * Rows == 1;
  static constexpr int prefetch_planes = is_flat ? 4 : 2;
  static constexpr bool fixed_patch = true;
  static constexpr double traffic_cost = 0.4;
  static constexpr double update_cost = CostPercent / 100.0;

  RIDGELINE_COLD static std::string name() {
    return std::to_string(tile_width) + "x" + std::to_string(tile_height) + "x" +
           std::to_string(Levels);
  }
  static std::string primitives() { return Sides::primitives; }

  // The top and bottom row of every patch, at every level.
  static constexpr int edges_size = is_flat ? 0 : 2 * threads * Pack::width;
  static constexpr bool shares_edges = edges_size + Sides::level_size > 0;
  RIDGELINE_INLINE static constexpr int scratch_size(int /*width*/, int /*height*/) {
    return Levels * (edges_size + Sides::level_size);
  }

  class Patch {
   public:
    Patch() = default;
    RIDGELINE_INLINE Patch(int thread, T* scratch, int width, int height, int /*used_levels*/)
        : column_(thread % Lanes * Pack::width),
          row_(thread / Lanes * Rows),
          sides_(scratch + Levels * edges_size, thread, column_ == 0,
                 column_ + Pack::width >= width),
          top_(scratch + thread * Pack::width),
          north_(row_ == 0 ? top_ : top_ + to_bottom - tile_width),
          south_(row_ + Rows >= height ? top_ + to_bottom : top_ + tile_width) {}

    RIDGELINE_INLINE int first_column() const { return column_; }
    RIDGELINE_INLINE int first_row() const { return row_; }
    RIDGELINE_INLINE static constexpr int packs() { return 1; }
    RIDGELINE_INLINE static constexpr int rows() { return Rows; }

    struct Row {
      Pack* value;
      RIDGELINE_INLINE Pack get(int /*pack*/) const { return *value; }
      RIDGELINE_INLINE void set(int /*pack*/, const Pack& to) const { *value = to; }
      RIDGELINE_INLINE Pack left_of(int /*pack*/, const Pack& own, const Pack& left) const {
        return own.after(left);
      }
      RIDGELINE_INLINE Pack right_of(int /*pack*/, const Pack& own, const Pack& right) const {
        return own.before(right);
      }
    };
    struct Copy {
      Pack value;
      RIDGELINE_INLINE Pack get(int /*pack*/) const { return value; }
    };

    RIDGELINE_INLINE Row row(int slot, int y) { return {&planes_[slot + lookahead][y]}; }

    // Neighbours of a row in an odd slot. Past the tile's edge, a cell's neighbour is itself.
    RIDGELINE_INLINE Copy north(int slot, int y) {
      return {y > 0 ? row(slot, y - 1).get(0) : Pack::load(north_ + slot / 2 * edges_size)};
    }
    RIDGELINE_INLINE Copy south(int slot, int y) {
      return {y + 1 < Rows ? row(slot, y + 1).get(0) : Pack::load(south_ + slot / 2 * edges_size)};
    }
    template <class Ghost>
    RIDGELINE_INLINE Pack west(int slot, int y, const Ghost& ghost) {
      return ghost(Pack::all(sides_.west(slot / 2, y, row(slot, y).get(0))));
    }
    template <class Ghost>
    RIDGELINE_INLINE Pack east(int slot, int y, const Ghost& ghost) {
      return ghost(Pack::all(sides_.east(slot / 2, y, row(slot, y).get(0))));
    }

    /// Moves every plane to the next slot.
    RIDGELINE_INLINE void shift() {
      RIDGELINE_UNROLL
      for (int slot = slots - 1; slot > 0; --slot) {
        RIDGELINE_UNROLL
        for (int y = 0; y < Rows; ++y) planes_[slot][y] = planes_[slot - 1][y];
      }
    }

    /// Shows the team the edges of the planes in odd slots, between two barriers.
    RIDGELINE_INLINE void share_edges() {
      RIDGELINE_UNROLL
      for (int level = 0; level < Levels; ++level) {
        if constexpr (!is_flat) {
          row(2 * level + 1, 0).get(0).store(top_ + level * edges_size);
          row(2 * level + 1, Rows - 1).get(0).store(top_ + level * edges_size + to_bottom);
        }
        RIDGELINE_UNROLL
        for (int y = 0; y < Rows; ++y) sides_.share(level, y, row(2 * level + 1, y).get(0));
      }
    }

   private:
    static constexpr int slots = 2 * Levels + 1 + lookahead;
    static constexpr int to_bottom = edges_size / 2;

    int column_, row_;
    Sides sides_;
    T* top_;
    const T *north_, *south_;
    Pack planes_[slots][Rows] = {};
  };
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
