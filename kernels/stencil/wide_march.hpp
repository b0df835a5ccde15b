// One step of a wide stencil, for a team of one thread. It marches a tile along z, and copies each
// plane into a ring in scratch, with the cells beyond its walls. In the grid itself, the many
// planes and rows that one cell reads would often share a set of the caches, and evict each other.
#pragma once

#include "ridgeline/kernels/common/mapping.hpp"
#include "ridgeline/kernels/stencil/step.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

template <class Backend, class Step>
struct WideMarch {
  using T = typename Step::Scalar;
  using Rule = typename Step::Rule;
  using Pack = typename Backend::template Pack<T>;
  static constexpr int threads = 1, teams_per_processor = 1;
  static constexpr int radius = Rule::radius, halo = Rule::axes == 3 ? radius : 0;
  static constexpr int line = 64 / sizeof(T);
  // Rows are long enough to stream from memory, and few enough for the ring to stay in cache.
  static constexpr int tile_width = 2048 / sizeof(T);
  static constexpr int tile_height = Rule::axes == 3 ? greater(12, 32 / Rule::fields) : 1;
  static constexpr int slots = 2 * radius + 1;
  static constexpr int pitch = tile_width + line;  // the line holds the cells at either end
  static constexpr int slot_size = (tile_height + 2 * halo) * pitch + 3 * line;
  static_assert(2 * radius <= line);

  Step step;
  Window window;
  int across, down, run_planes;
  bool streaming;

  /// The others are read at the cell alone, and so stay where they are.
  RIDGELINE_INLINE bool is_staged(int argument) const {
    return argument < Rule::fields || (step.reads_around_inputs && !Rule::is_earlier(argument));
  }
  RIDGELINE_INLINE int scratch_size() const {
    return (step.reads_around_inputs ? Rule::arguments : Rule::fields) * slots * slot_size + line;
  }

  struct Tile {
    int x, y, columns, rows, z_first, z_last;
    T* ring;

    RIDGELINE_INLINE T* row(int argument, int z, int at) const {
      return ring + line + (argument * slots + (z + slots) % slots) * slot_size +
             (halo + at) * pitch;
    }
  };

  template <class Team>
  RIDGELINE_FLAT void operator()(const Team& team) const {
    const FlushSubnormals flush;
    const int rank = team.league_rank();
    const int x = rank % across * tile_width, y = rank / across % down * tile_height;
    const int first = window.z_first + rank / across / down * run_planes;
    const Tile tile{x,
                    y,
                    lesser(int{tile_width}, step.x.extent - x),
                    lesser(int{tile_height}, step.y.extent - y),
                    first,
                    lesser(first + run_planes, window.z_last),
                    Backend::template scratch<T>(team, scratch_size())};
    for (int z = first - 2 * radius; z < tile.z_last; ++z) {
      for (int row = -halo; row < tile.rows + halo; ++row) {
        const bool updates = z >= first && row >= 0 && row < tile.rows;
        for (int argument = 0; argument < Rule::arguments; ++argument) {
          if (is_staged(argument)) stage(tile, argument, z + radius, row, !updates);
        }
        if (updates) update(tile, z, row);
      }
    }
    if (streaming) Pack::finish_streaming();
  }

  /// The row of the grid that is read two after this one, where rows have a `rim` around the tile.
  RIDGELINE_INLINE const T* coming(const Tile& tile, int argument, int z, int row, int rim) const {
    const bool wraps = row + 2 >= tile.rows + rim;
    const int y = tile.y + row + 2 - (wraps ? tile.rows + 2 * rim : 0);
    return step.in[argument].row(step.z.source(z + (Rule::axes == 3 ? wraps : 2)),
                                 step.y.source(y)) +
           tile.x;
  }

  /// Unless it `prefetches`, the update that follows does, which spreads the requests out.
  RIDGELINE_INLINE void stage(const Tile& tile, int argument, int z, int row,
                              bool prefetches) const {
    const int y = tile.y + row, columns = tile.columns;
    const bool is_rim = row < 0 || row >= tile.rows;
    if (is_rim && (z < tile.z_first || z >= tile.z_last)) return;
    const T* const source = step.in[argument].row(step.z.source(z), step.y.source(y)) + tile.x;
    const T* const next = coming(tile, argument, z, row, halo);
    T* const target = tile.row(argument, z, row);
    const auto copy = [&](const auto& mend) RIDGELINE_INLINE_LAMBDA {
      int x = 0;
      for (; x + line <= columns; x += line) {
        if (prefetches) Pack::prefetch(next + x);
        RIDGELINE_UNROLL
        for (int at = 0; at < line; at += Pack::width)
          mend(Pack::load(source + x + at)).store(target + x + at);
      }
      for (; x < columns; x += Pack::width)
        mend(Pack::load_first(source + x, lesser(int{Pack::width}, columns - x))).store(target + x);
    };
    if (step.has_fixed() && (is_rim || z < tile.z_first || z >= tile.z_last)) {
      return copy([&](const Pack& image) {
        return step.z.mended(argument, 0, z, step.y.mended(argument, 0, y, image));
      });
    }
    copy([](const Pack& values) { return values; });
    if (is_rim) return;
    for (const int from : {-radius, columns}) {
      const bool is_inside = tile.x + from >= 0 && tile.x + from + radius <= step.x.extent;
      RIDGELINE_UNROLL
      for (int x = from; x < from + radius; ++x) {
        target[x] =
            is_inside
                ? source[x]
                : step.x.mended(argument, 0, tile.x + x,
                                ArrayPack<T, 1>{{source[step.x.source(tile.x + x) - tile.x]}})[0];
      }
    }
  }

  RIDGELINE_INLINE void update(const Tile& tile, int z, int row) const {
    const T *rows[Rule::arguments][slots], *next[Rule::arguments];
    T* targets[Rule::fields];
    RIDGELINE_UNROLL
    for (int argument = 0; argument < Rule::arguments; ++argument) {
      const bool staged = is_staged(argument);
      RIDGELINE_UNROLL
      for (int dz = -radius; dz <= radius; ++dz) {
        rows[argument][radius + dz] = staged ? tile.row(argument, z + dz, row)
                                             : step.in[argument].row(z, tile.y + row) + tile.x;
      }
      next[argument] = coming(tile, argument, staged ? z + radius : z, row, staged ? halo : 0);
      if (argument < Rule::fields)
        targets[argument] = step.out[argument].row(z, tile.y + row) + tile.x;
    }
    const Rule rule = step.rule;
    const auto update_pack = [&](int x, const auto& load,
                                 const auto& store) RIDGELINE_INLINE_LAMBDA {
      RIDGELINE_UNROLL
      for (int argument = 0; argument < Rule::arguments; ++argument)
        Pack::prefetch(next[argument] + x);
      const auto values = rule.template apply<Pack>(
          [&](int argument, int dx, int dy, int dz) RIDGELINE_INLINE_LAMBDA {
            return load(rows[argument][radius + dz] + x + (dy * pitch + dx));
          });
      RIDGELINE_UNROLL
      for (int field = 0; field < Rule::fields; ++field)
        store(values.of[field].pack(), targets[field] + x);
    };
    const int count = tile.columns % Pack::width, whole = tile.columns - count;
    const bool streams = streaming && !Rule::has_earlier;
    for (int x = 0; x < whole; x += Pack::width) {
      update_pack(
          x, [](const T* source) { return Pack::load(source); },
          [&](const Pack& pack, T* target) { streams ? pack.stream(target) : pack.store(target); });
    }
    if (count == 0) return;
    update_pack(
        whole, [&](const T* source) { return Pack::load_first(source, count); },
        [&](const Pack& pack, T* target) { pack.store_first(target, count); });
  }
};

template <class Backend, class Step>
void wide_step(const typename Backend::Space& space, const Step& step, const Window& window) {
  using March = WideMarch<Backend, Step>;
  const int across = ceil_div(step.x.extent, March::tile_width),
            down = ceil_div(step.y.extent, March::tile_height);
  const int planes = window.z_last - window.z_first, processors = Backend::processors(space);
  // A run starts with planes that it only reads, so there are few, but enough to share out evenly.
  int run_planes = lesser(planes, 128);
  const auto teams = [&] { return Index{across} * down * ceil_div(planes, run_planes); };
  while (processors > 1 && run_planes > 8 && teams() < 6 * processors)
    run_planes = ceil_div(run_planes, 2);
  const March march{step,
                    window,
                    across,
                    down,
                    run_planes,
                    step.template should_stream<Backend>(window.sharers) &&
                        step.template writes_packs<typename March::Pack>()};
  Backend::template launch_teams<March>(Step::Rule::labels.single_step, space, league_size(teams()),
                                        march.scratch_size() * sizeof(typename Step::Scalar),
                                        march);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
