// The operands of one pass over a grid, and its walls.
#pragma once

#include <climits>

#include "ridgeline/backends/common/subnormals.hpp"
#include "ridgeline/backends/traits.hpp"
#include "ridgeline/core/walls.hpp"
#include "ridgeline/kernels/stencil/rule.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

struct GridExtents {
  int x, y, z;
  Index cells() const { return Index{x} * y * z; }
};

/// The planes that a pass writes; the others are only read, as a halo. Rows outside it need not be
/// computed either, though they may be.
struct Window {
  int y_first, y_last, z_first, z_last;
  int sharers = 1;  // of the caches: processes that each work on a grid like this one
};

template <class T, int Fields>
struct AxisWalls {
  int extent;
  bool periodic = false;
  int turn = -1, origin[2] = {-1, 2 * extent - 1};  // of the images beyond each wall
  bool fixed[2] = {};                               // the low wall and the high one
  T sign[2] = {1, 1}, twice[2][Fields] = {};

  RIDGELINE_SHARED explicit AxisWalls(int cells = 1, const Wall& low = {}, const Wall& high = {})
      : extent(cells) {
    if (extent == 1) return;
    periodic = low.kind == Wall::Kind::periodic;
    if (periodic) turn = 1, origin[0] = extent, origin[1] = -extent;
    for (int side = 0; side < 2; ++side) {
      const Wall& wall = side == 0 ? low : high;
      fixed[side] = wall.kind == Wall::Kind::fixed;
      if (fixed[side]) sign[side] = -1;
      for (int field = 0; fixed[side] && field < Fields; ++field)
        twice[side][field] = static_cast<T>(2 * wall.value(field));
    }
  }

  /// The cell that `index` is an image of, if it lies at most `extent` beyond a wall; else any
  /// cell.
  RIDGELINE_INLINE int source(int index) const {
    const int image = turn * index + (index < 0 ? origin[0] : origin[1]);
    return static_cast<unsigned>(index) < static_cast<unsigned>(extent)
               ? index
               : static_cast<int>(lesser<unsigned>(image, extent - 1));
  }

  /// The cell that `index` wraps round to, if it lies at most `extent` outside; else any cell.
  RIDGELINE_INLINE int wrapped(int index) const {
    index += index < 0 ? extent : 0;
    index -= index < extent ? 0 : extent;
    return static_cast<int>(lesser<unsigned>(index, extent - 1));
  }

  /// What lies beyond a wall, given its image.
  template <class Value>
  RIDGELINE_INLINE Value ghost(int side, int field, const Value& image) const {
    if constexpr (std::is_same_v<Value, T>) {
      return sign[side] * image + twice[side][field];
    } else {
      return sign[side] * image + Value::all(twice[side][field]);
    }
  }

  /// Whether a fixed wall lies within `offset` of `index`. Only evolving fields are fixed.
  RIDGELINE_INLINE bool crosses_fixed(int argument, int index, int offset) const {
    if (argument >= Fields || offset == 0) return false;
    return offset < 0 ? fixed[0] && index + offset < 0 : fixed[1] && index + offset >= extent;
  }

  /// The value at `offset` from `index`, given that of its source.
  template <class Pack>
  RIDGELINE_INLINE Pack mended(int argument, int index, int offset, const Pack& image) const {
    if (argument >= Fields || offset == 0) return image;
    // Spelled out: through `crosses_fixed`, a GPU's single steps on odd grids are 9% slower.
    const int side = offset < 0 ? 0 : 1;
    const bool is_beyond =
        fixed[side] && (offset < 0 ? index + offset < 0 : index + offset >= extent);
    return is_beyond ? Pack::all(twice[side][argument]) - image : image;
  }

  RIDGELINE_INLINE bool has_fixed() const { return fixed[0] || fixed[1]; }
};

/// The fixed walls between a cell and its diagonal neighbour. The ghost there is the mean over all
/// orders of reflecting in them, so that no axis comes first.
template <class T>
struct Corner {
  int walls = 0;
  T twice = 0;  ///< Summed over them.

  template <int Fields>
  RIDGELINE_INLINE Corner with(const AxisWalls<T, Fields>& axis, int argument, int index,
                               int offset) const {
    if (!axis.crosses_fixed(argument, index, offset)) return *this;
    return {walls + 1, twice + axis.twice[offset < 0 ? 0 : 1][argument]};
  }

  template <class Pack>
  RIDGELINE_INLINE Pack ghost(const Pack& image) const {
    return walls % 2 == 0 ? image : Pack::all(walls == 1 ? twice : twice / 3) - image;
  }
};

/// Where padded grids go on in other memory. Only fused passes get grids with a seam.
template <class T, int Fields>
struct Seam {
  int plane = INT_MAX;
  T* rest[Fields] = {};  ///< That plane, and those after it.

  template <class Value>
  RIDGELINE_INLINE Value* row(PitchedGrid<Value> grid, int field, int z, int y) const {
    grid.data = z < plane ? grid.data : rest[field];
    return grid.row(z < plane ? z : z - plane, y);
  }
};

template <class T, class RuleType>
struct Step {
  using Scalar = T;
  using Rule = RuleType;

  Rule rule;
  PitchedGrid<const T> in[Rule::arguments];
  PitchedGrid<T> out[Rule::fields];
  AxisWalls<T, Rule::fields> x, y, z;
  /// Whether the fields' rows are aligned, and go on to a whole pack in memory of our own.
  bool in_is_padded = false, out_is_padded = false;
  bool reads_around_inputs = true;  ///< And not only at the cell itself.
  Seam<T, Rule::fields> in_seam{}, out_seam{};

  GridExtents extents() const { return {x.extent, y.extent, z.extent}; }
  RIDGELINE_INLINE bool has_fixed() const {
    return x.has_fixed() || y.has_fixed() || z.has_fixed();
  }
  Window whole() const { return {0, y.extent, 0, z.extent}; }

  template <class Pack>
  bool writes_packs() const {
    bool aligned = true;
    for (const auto& grid : out) aligned = aligned && grid.template rows_start_packs<Pack>();
    return aligned;
  }

  /// Whether all grids can be read and written in whole, aligned packs, with no seam.
  template <class Pack>
  bool has_packs() const {
    bool aligned = x.extent % Pack::width == 0 && writes_packs<Pack>() &&
                   lesser(in_seam.plane, out_seam.plane) == INT_MAX;
    for (const auto& grid : in) aligned = aligned && grid.template rows_start_packs<Pack>();
    return aligned;
  }

  /// Whether the output is too large to stay in cache, and so is better stored past it.
  template <class Backend>
  bool should_stream(int sharers) const {
    return sharers * extents().cells() * Rule::fields * Index{sizeof(T)} > Backend::streaming_bytes;
  }
};

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
