// Tiles for a team of many threads, as on a GPU. The team is `lanes` threads wide and `bands` high,
// and each keeps a patch of `columns` by `rows` cells of every plane in registers. Patches meet by
// the `Sides` policy.
#pragma once

#include <string>

#include "ridgeline/backends/common/shape_list.hpp"
#include "ridgeline/backends/contract.hpp"

namespace ridgeline {
inline namespace RIDGELINE_ISA {

/// Patches meet through scratch alone. A cell of all threads lies side by side, so that no two
/// share a bank. backends/contract.hpp explains the members.
template <class Pack, class Sizes>
class ScratchSides {
  using T = typename Pack::Scalar;
  static constexpr int lanes = Sizes::lanes, rows = Sizes::rows, columns = Sizes::columns;
  static constexpr int margin = ceil_div(Sizes::radius_y, rows) * lanes + 1;
  static constexpr int pitch = lanes * Sizes::bands + 2 * margin;

 public:
  static constexpr const char* primitives = "team scratch";
  static constexpr bool shuffles = false;
  static constexpr int area_size = rows * columns * pitch, staging_size = 0;

  RIDGELINE_INLINE ScratchSides(T* scratch, int thread)
      : own_(scratch + margin + thread), column_(thread % lanes * columns) {}

  RIDGELINE_INLINE void show(int area, int bands_away, int y, const T* cells) const {
    const auto is_outer = [](int at, int size, int radius) {
      return at < radius || at >= size - radius;
    };
    RIDGELINE_UNROLL
    for (int x = 0; x < columns; ++x) {
      if (is_outer(y, rows, Sizes::radius_y) || is_outer(x, columns, Sizes::radius))
        cell(area, y, x)[bands_away * lanes] = cells[x];
    }
  }
  RIDGELINE_INLINE void fetch(int area, int y, T* cells) const {
    RIDGELINE_UNROLL
    for (int x = 0; x < columns; ++x) cells[x] = *cell(area, y, x);
  }
  RIDGELINE_INLINE T beside(int area, int y, int x, const T* /*cells*/) const {
    return *cell(area, y, x);
  }

  RIDGELINE_INLINE static int stored_column(int lane) { return lane * columns; }
  RIDGELINE_INLINE void store_anywhere(T* target, const T* cells, int first, int count) const {
    RIDGELINE_UNROLL
    for (int x = 0; x < columns; ++x) {
      if (is_below(column_ + x - first, count)) target[x] = cells[x];
    }
  }

 private:
  /// Counted from this thread's patch.
  RIDGELINE_INLINE T* cell(int area, int y, int x) const {
    const int down = floor_div(y, rows), across = floor_div(x, columns);
    return own_ + area * area_size + ((y - down * rows) * columns + x - across * columns) * pitch +
           down * lanes + across;
  }

  T* own_;
  int column_;
};

/// Where so many threads share a processor.
constexpr int registers_each(int threads) {
  return lesser(255, 65536 / threads / 8 * 8);
}

/// What the sizes below have in common.
template <class T, class Form>
struct PatchSizes {
  static constexpr int radius = Form::radius, radius_y = Form::radius_y;
  static constexpr int columns = radius > 2 || sizeof(T) == 4 ? 4 : 2;
  static constexpr int cost_percent = 15;

  /// About how many registers a row of a patch takes. It reckons that one input is read around the
  /// cell and the others at it, and that a box of many fields reads few neighbours of each.
  static constexpr int row_registers(int levels, int row_columns = columns) {
    const int around = Form::fields + lesser(Form::inputs, 1);
    const int planes =
        levels * Form::radius_z * (around + Form::fields + Form::inputs) + 2 * Form::arguments;
    const int rim = Form::is_box && Form::fields == 1 ? 2 * radius : 0;
    return planes * (row_columns + rim) * static_cast<int>(sizeof(T)) / 4;
  }
  static constexpr int rows_within(int registers, int levels) {
    const int rim = Form::is_box && Form::fields == 1 ? 2 * radius_y : 0;
    return lesser(4, (registers - 28) / row_registers(levels) - rim);
  }
};

/// To fuse steps on three axes. Halos cost less in large tiles, so threads have all the registers.
template <class T, class Form, int Lanes, int Bands>
struct FusedTile : PatchSizes<T, Form> {
  static constexpr int lanes = Lanes, bands = Bands, teams = 256 / (Lanes * Bands);
  // Spills cost more than a lower tile, so it leaves the update some room.
  static constexpr int rows = greater(2, FusedTile::rows_within(215, 2));
  static constexpr int levels = Form::radius > 1 || Form::is_box ? 2 : 4;
  static constexpr int registers = registers_each(256);
  static constexpr bool may_pay = Form::radius <= 2 && FusedTile::rows_within(255, 2) >= 2;
};

/// To fuse steps on fewer axes.
template <class T, class Form, int Lanes>
struct FusedLine : PatchSizes<T, Form> {
  using Base = PatchSizes<T, Form>;
  static constexpr int lanes = Lanes, bands = 1, rows = 1;
  static constexpr int columns = Base::row_registers(8, 4) <= 220 ? 4 : Base::columns;
  // The halo takes two patches on either side, or one where many fields leave no room for more
  // levels.
  static constexpr int halo = Form::fields > 4 ? columns : 2 * columns;
  static constexpr int levels = Form::fields > 8 ? 2 : greater(2, halo / Form::radius);
  static constexpr int teams = (Base::row_registers(levels, columns) <= 140 ? 384 : 256) / Lanes;
  static constexpr int cost_percent = 10;
  static constexpr int registers = registers_each(lanes * teams);
  static constexpr bool may_pay = !Form::is_box || Form::radius <= 2;
};

/// For a single step, which needs many loads under way, and so several teams a processor.
template <class T, class Form, int LineLanes>
struct SingleStepTile : PatchSizes<T, Form> {
  using Base = PatchSizes<T, Form>;
  static constexpr bool is_flat = Form::axes < 3;
  static constexpr int threads = is_flat ? LineLanes : 256, levels = 1;
  static constexpr bool is_light = Base::rows_within(128, 1) >= (is_flat ? 1 : 3 * Form::radius);

  static constexpr int resident_threads() {
    if (is_flat && Base::row_registers(1) <= 36) return 1024;
    return is_light ? 512 : 256;
  }
  static constexpr int patch_rows() {
    // Scratch holds about eight rows of every patch.
    if (is_flat || Form::fields + lesser(Form::inputs, 1) > 4) return 1;
    return greater(1, Base::rows_within(registers_each(resident_threads()), 1));
  }
  /// A tile with much halo is nearly square.
  static constexpr int band_lanes() {
    if (is_flat) return threads;
    if (is_light) return 32;
    return 3 * patch_rows() > Form::radius ? 16 : 8;
  }

  static constexpr int teams = resident_threads() / threads, rows = patch_rows(),
                       lanes = band_lanes();
  static constexpr int bands = threads / lanes;
  static constexpr int registers = registers_each(threads * teams);
  static constexpr bool may_pay = is_flat || !Form::is_box || Form::radius <= 2;
};

/// For the stages of a scheme, in one step or several. Threads have all the registers.
template <class T, class Form, int LineLanes>
struct SchemeTile : PatchSizes<T, Form> {
  static constexpr bool is_flat = Form::axes < 3;
  static constexpr int row_words = SchemeTile::columns * static_cast<int>(sizeof(T)) / 4;
  static constexpr int planes = 2 * Form::radius * Form::fields + 2 * Form::arguments;

  static constexpr int lanes = is_flat ? LineLanes : 16, bands = is_flat ? 1 : 16;
  static constexpr int rows = is_flat ? 1 : greater(1, lesser(4, 200 / (planes * row_words)));
  static constexpr int teams = 256 / (lanes * bands), registers = registers_each(256);
  static constexpr int levels = greater(Form::stages, is_flat ? 8 : 4);
};

template <template <class, class> class SidesOf, class PackType, class Sizes>
struct TeamPlanes : Sizes {
  using Pack = PackType;
  using Scalar = typename Pack::Scalar;
  using Sides = SidesOf<Pack, Sizes>;

  static constexpr bool fixed_patch = true, is_flat = Sizes::bands * Sizes::rows == 1;
  static constexpr int threads = Sizes::lanes * Sizes::bands, teams_per_processor = Sizes::teams;
  static constexpr int tile_width = Sizes::lanes * Sizes::columns;
  static constexpr int tile_height = Sizes::bands * Sizes::rows;
  static constexpr int store_granule = 32 / sizeof(Scalar);  // writing part of a sector is slow
  static constexpr int prefetch_planes = is_flat && Sizes::levels > 2 ? 4 : 2;
  static constexpr double traffic_cost = 0.4, update_cost = Sizes::cost_percent / 100.0;
  static_assert(Sizes::columns % Pack::width == 0 && Sizes::columns >= Sizes::radius,
                "a patch must be whole packs wide, and no narrower than the stencil's radius");

  RIDGELINE_COLD static std::string name() {
    return std::to_string(tile_width) + "x" + std::to_string(tile_height) + "x" +
           std::to_string(Sizes::levels);
  }
  static std::string primitives() { return Sides::primitives; }
};

/// The shapes of these sizes, or none if the stencil is too large for the first.
template <template <class, class> class SidesOf, class Pack, class Sizes, class... Others>
using TeamShapes = ShapesIf<Sizes::may_pay, TeamPlanes<SidesOf, Pack, Sizes>,
                            TeamPlanes<SidesOf, Pack, Others>...>;

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline
