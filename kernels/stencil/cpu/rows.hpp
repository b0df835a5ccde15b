// Moves rows between a grid and scratch. A row in scratch is indexed by x.
#pragma once

#include "ridgeline/kernels/stencil/plan.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// It may write up to a pack past the end.
template <class Pack, class T>
RIDGELINE_INLINE void copy_in(T* target, const T* source, int count) {
  Index x = 0;
  for (; x + Pack::width <= count; x += Pack::width) Pack::load(source + x).store(target + x);
  if (x < count) Pack::load_first(source + x, count % Pack::width).store(target + x);
}

/// The same out of line, for the few cells that wrap round.
template <class Pack, class T>
RIDGELINE_OUT_OF_LINE void wrap_in(T* target, const T* source, int count) {
  copy_in<Pack>(target, source, count);
}

/// The cells `xs` of a row.
template <class Pack, class T>
RIDGELINE_INLINE void stage_row(T* target, const T* source, const Span& xs, int extent) {
  if (xs.first < 0) wrap_in<Pack>(target + xs.first, source + extent + xs.first, -xs.first);
  const int first = greater(0, xs.first) & -Pack::width;
  copy_in<Pack>(target + first, source + first, lesser(xs.last, extent) - first);
  if (xs.last > extent) wrap_in<Pack>(target + extent, source, xs.last - extent);
}

/// A stencil's arguments, as it goes along a row from pack to pack. Neighbours along x are shifted
/// out of registers, where that beats loading them: for a star, and for a box of nine cells.
template <class Pack, class Rule>
class RowReader {
  using T = typename Pack::Scalar;
  static constexpr int arguments = Rule::arguments, lag = Rule::radius_z;
  static constexpr bool is_nine_cells = Rule::is_box && Rule::axes == 2 && Rule::radius == 1;
  static constexpr bool shifts = Pack::has_window && (!Rule::is_box || is_nine_cells);
  static constexpr int sides = is_nine_cells ? 1 : 0;  // shifted rows on either side of the middle

 public:
  const T* rows[arguments][2 * lag + 1];  ///< In each plane, from the lowest.

  RIDGELINE_INLINE explicit RowReader(int pitch) : pitch_(pitch) {}

  /// The next pack will be at x.
  RIDGELINE_INLINE void seek(Index x) {
    x_ = x - Pack::width;
    for_shifted_rows([](Pack* near, const T* cells) RIDGELINE_INLINE_LAMBDA {
      near[1] = Pack::load(cells), near[2] = Pack::load(cells + Pack::width);
    });
  }

  RIDGELINE_INLINE void advance() {
    x_ += Pack::width;
    for_shifted_rows([](Pack* near, const T* cells) RIDGELINE_INLINE_LAMBDA {
      near[0] = near[1], near[1] = near[2];
      near[2] = Pack::load(cells + Pack::width);
    });
  }

  RIDGELINE_INLINE Pack operator()(int argument, int dx, int dy, int dz) const {
    if constexpr (shifts) {
      const Pack(&near)[3] = near_[argument][is_nine_cells ? sides + dz : 0];
      if (dx < 0) return Pack::window(near[0], near[1], Pack::width + dx);
      if (dx > 0) return Pack::window(near[1], near[2], dx);
      if (dy == 0 && (dz == 0 || is_nine_cells) && argument < Rule::fields) return near[1];
    }
    return Pack::load(rows[argument][lag + dz] + x_ + (dy * pitch_ + dx));
  }

 private:
  template <class Visit>
  RIDGELINE_INLINE void for_shifted_rows(const Visit& visit) {
    if constexpr (shifts) {
      Rule::for_arguments([&](int argument) RIDGELINE_INLINE_LAMBDA {
        RIDGELINE_UNROLL
        for (int dz = -sides; dz <= sides; ++dz)
          visit(near_[argument][sides + dz], rows[argument][lag + dz] + x_);
      });
    }
  }

  Index pitch_, x_ = 0;
  Pack near_[shifts ? arguments : 1][2 * sides + 1][3];  // a row's pack, and those beside it
};

/// Stores exactly the cells `xs` of some rows. `make()` gives a pack of each, for the place to
/// which the reader has been moved. Only whole cache lines are streamed.
template <class Pack, int Count, class T, class Reader, class Make>
RIDGELINE_INLINE void store_rows(T* const (&targets)[Count], const Span& xs, bool streams,
                                 Reader& reader, const Make& make) {
  constexpr int line = 64 / sizeof(T);
  const auto past_line = [&](const T* row) {
    return static_cast<int>(reinterpret_cast<std::uintptr_t>(row + xs.first) / sizeof(T) % line);
  };
  int first = xs.first, last = first + (xs.size() & -Pack::width);
  if (streams) {
    RIDGELINE_UNROLL
    for (const T* target : targets) streams = streams && past_line(target) == past_line(targets[0]);
    first += -past_line(targets[0]) & (line - 1);
    last = first + ((xs.last - first) & -line);
  }
  const auto each = [&](Index x, const auto& store) RIDGELINE_INLINE_LAMBDA {
    reader.advance();
    const auto made = make();
    RIDGELINE_UNROLL
    for (int one = 0; one < Count; ++one) store(made.of[one].pack(), targets[one] + x);
  };
  for (int x = xs.first; x < xs.last;) {
    if (x >= first && x < last) {
      reader.seek(x);
      for (Index at = x; at < last; at += Pack::width) {
        each(at, [&](const Pack& pack, T* target) RIDGELINE_INLINE_LAMBDA {
          streams ? pack.stream(target) : pack.store(target);
        });
      }
      x = last;
    }
    if (x >= xs.last) break;
    const int count = lesser(int{Pack::width}, (x < first ? lesser(first, xs.last) : xs.last) - x);
    reader.seek(x);
    each(x, [&](const Pack& pack, T* target)
                RIDGELINE_INLINE_LAMBDA { pack.store_first(target, count); });
    x += count;
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
