// Moves one row of a patch between a grid and the plane queue.
#pragma once

#include "ridgeline/kernels/stencil/plan.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// For a lone thread, whose patch is the whole tile.
template <class Pack, class Row, class T, class Walls>
RIDGELINE_INLINE void read_long_row(const Row& target, const T* source, const TiledAxis::Span& xs,
                                    const Walls& walls) {
  for (int pack = 0, x = xs.origin; x < xs.origin + xs.size; ++pack, x += Pack::width) {
    if (x >= 0 && x + Pack::width <= walls.extent) {
      target.set(pack, Pack::load(source + x));
    } else if (!walls.periodic) {
      target.set(pack, Pack::load_first(source + x, walls.extent - x));
    } else if (const int start = walls.wrapped(x);
               start + Pack::width <= walls.extent &&
               start == (x < 0 ? x + walls.extent : x - walls.extent)) {
      target.set(pack, Pack::load(source + start));
    } else {
      Pack gathered{};
      for (int lane = 0; lane < Pack::width; ++lane)
        gathered.set(lane, source[(x % walls.extent + walls.extent + lane) % walls.extent]);
      target.set(pack, gathered);
    }
  }
}

/// Writes the cells that the tile keeps. Only whole cache lines are streamed, wherever the row
/// starts.
template <class Pack, class Row, class T>
RIDGELINE_INLINE void write_long_row(const Row& source, T* target, const TiledAxis::Span& xs,
                                     bool streaming) {
  constexpr int line = 64 / sizeof(T);
  const auto past_line =
      static_cast<int>(reinterpret_cast<std::uintptr_t>(target + xs.first) / sizeof(T) % line);
  const int first = lesser(xs.last, xs.first + (line - past_line) % line);
  const int last = streaming ? first + (xs.last - first) / line * line : first;
  const auto store = [&](int at, int end) RIDGELINE_INLINE_LAMBDA {
    for (; at + Pack::width <= end; at += Pack::width)
      source.from(at - xs.origin).store(target + at);
    if (at < end) source.from(at - xs.origin).store_first(target + at, end - at);
  };
  store(xs.first, first);
  for (int at = first; at < last; at += Pack::width)
    source.from(at - xs.origin).stream(target + at);
  store(last, xs.last);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
