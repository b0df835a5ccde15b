// How patches meet on CUDA: along x by warp shuffles, and along y through shared memory.
#pragma once

#include "ridgeline/backends/cuda/instructions.hpp"
#include "ridgeline/backends/cuda/pack.hpp"
#include "ridgeline/backends/generic/team_planes.hpp"

namespace ridgeline::cuda {
inline namespace RIDGELINE_ISA {

/// backends/contract.hpp explains the members.
template <class Pack, class Sizes>
class ShuffledSides {
  using T = typename Pack::Scalar;
  static constexpr int lanes = Sizes::lanes, rows = Sizes::rows, columns = Sizes::columns;
  static constexpr int threads = lanes * Sizes::bands, radius_y = Sizes::radius_y;
  static constexpr int margin = ceil_div(radius_y, rows) * lanes;
  static constexpr int pitch = (threads + 2 * margin) * Pack::width;
  /// Only a patch's outer rows are shown.
  static constexpr int shown_rows = lesser(rows, 2 * radius_y);
  static_assert(lanes <= 32, "a band must lie within a warp");

 public:
  static constexpr const char* primitives = "warp shuffles";
  static constexpr bool shuffles = true;
  static constexpr int area_size = shown_rows * columns / Pack::width * pitch;
  static constexpr int staging_size = threads * columns;

  RIDGELINE_INLINE ShuffledSides(T* scratch, int thread)
      : own_(scratch + thread * Pack::width),
        staged_(scratch + thread * columns),
        lane_(thread % lanes) {}

  RIDGELINE_INLINE void show(int area, int bands_away, int y, const T* cells) const {
    if (y >= radius_y && y < rows - radius_y) return;
    RIDGELINE_UNROLL
    for (int x = 0; x < columns; x += Pack::width)
      pack_of<Pack>(cells + x).store(place(area, bands_away, y, x));
  }
  RIDGELINE_INLINE void fetch(int area, int y, T* cells) const {
    const int down = floor_div(y, rows);
    RIDGELINE_UNROLL
    for (int x = 0; x < columns; x += Pack::width) {
      const Pack pack = Pack::load(place(area, down, y - down * rows, x));
      RIDGELINE_UNROLL
      for (int lane = 0; lane < Pack::width; ++lane) cells[x + lane] = pack[lane];
    }
  }
  RIDGELINE_INLINE T beside(int /*area*/, int /*y*/, int x, const T* cells) const {
    return x < 0 ? from_previous_lane<lanes>(cells[columns + x])
                 : from_next_lane<lanes>(cells[x - columns]);
  }

  /// The row passes through shared memory, so that neighbouring lanes store neighbouring cells.
  /// Otherwise each store would write a quarter of every sector.
  RIDGELINE_INLINE static int stored_column(int lane) { return lane; }
  RIDGELINE_INLINE void store_anywhere(T* target, const T* cells, int first, int count) const {
    warp_barrier();
    RIDGELINE_UNROLL
    for (int x = 0; x < columns; x += Pack::width) pack_of<Pack>(cells + x).store(staged_ + x);
    warp_barrier();
    RIDGELINE_UNROLL
    for (int part = 0; part < columns; ++part) {
      const int x = part * lanes + lane_;
      const T value = staged_[x - lane_ * columns];
      if (is_below(x - first, count)) target[part * lanes] = value;
    }
  }

 private:
  RIDGELINE_INLINE T* place(int area, int bands_away, int y, int x) const {
    const int shown = y < radius_y ? y : y - (rows - shown_rows);
    return own_ + staging_size + area * area_size + (shown * columns + x) / Pack::width * pitch +
           (margin + bands_away * lanes) * Pack::width;
  }

  T *own_, *staged_;
  int lane_;
};

template <class T, class Sizes, class... Others>
using Planes = TeamShapes<ShuffledSides, Pack<T>, Sizes, Others...>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::cuda
