// One step by the plainest loop, in the order of the layout: a cell for each of a GPU's threads,
// and rows that the compiler may vectorise for a CPU's. It alone takes a grid that is smaller than
// the radius, where a neighbour lies beyond several walls.
#pragma once

#include "ridgeline/kernels/stencil/step.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// `IsPlain`: radius 1, between insulated walls. That is the loop of the textbooks, and the twin of
/// the hand-written plain loops, so it must not carry the code for other walls.
template <class Step, bool IsPlain>
class NaiveStep {
  using T = typename Step::Scalar;
  using Rule = typename Step::Rule;
  using One = ArrayPack<T, 1>;

 public:
  RIDGELINE_INLINE explicit NaiveStep(const Step& step) : step_(step) {}

  RIDGELINE_INLINE void update_cell(int x, int y, int z) const {
    if (IsPlain || (is_inner(x, step_.x) && is_inner_row(y, z))) {
      update(x, y, z, [&](int argument, int dx, int dy, int dz) {
        return One{{step_.in[argument].row(
            z, y)[x + shift(x, dx, step_.x, 1) + row_shift(argument, y, z, dy, dz)]}};
      });
    } else {
      update(x, y, z, [&](int argument, int dx, int dy, int dz) {
        return beyond_walls(argument, x, y, z, dx, dy, dz);
      });
    }
  }

  RIDGELINE_INLINE void update_row(int first, int last, int y, int z) const {
    const int inner_last =
        IsPlain || is_inner_row(y, z) ? lesser(last, step_.x.extent - Rule::radius) : 0;
    for (int x = first; x < last;) {
      if (x < Rule::radius || x >= inner_last) {
        update_cell(x++, y, z);
        continue;
      }
      RIDGELINE_INDEPENDENT
      for (Index at = x; at < inner_last; ++at) {
        update(at, y, z, [&](int argument, int dx, int dy, int dz) {
          return One{{step_.in[argument].row(z, y)[at + dx + row_shift(argument, y, z, dy, dz)]}};
        });
      }
      x = inner_last;
    }
  }

 private:
  template <class Walls>
  RIDGELINE_INLINE static bool is_inner(int index, const Walls& walls) {
    return index >= Rule::radius && index + Rule::radius < walls.extent;
  }
  RIDGELINE_INLINE bool is_inner_row(int y, int z) const {
    return (Rule::axes != 3 || is_inner(y, step_.y)) && (Rule::axes == 1 || is_inner(z, step_.z));
  }

  /// From a cell to its neighbour in memory. On an insulated wall, that is the cell itself.
  template <class Walls>
  RIDGELINE_INLINE static Index shift(int index, int offset, const Walls& walls, Index pitch) {
    const bool stays = (offset < 0 && index == 0) || (offset > 0 && index + 1 == walls.extent);
    return IsPlain && stays ? 0 : offset * pitch;
  }
  RIDGELINE_INLINE Index row_shift(int argument, int y, int z, int dy, int dz) const {
    return shift(y, dy, step_.y, step_.in[argument].row_pitch) +
           shift(z, dz, step_.z, step_.in[argument].plane_pitch);
  }

  /// Moves `index` into the grid. The value where it was is `sign` times the one there, and `base`.
  template <class Walls>
  RIDGELINE_INLINE static void follow(const Walls& walls, int argument, int& index, T& sign,
                                      T& base) {
    while (index < 0 || index >= walls.extent) {
      const bool is_low = index < 0;
      if (argument < Rule::fields && (is_low ? walls.fixed[0] : walls.fixed[1])) {
        base += sign * (is_low ? walls.twice[0][argument] : walls.twice[1][argument]);
        sign = -sign;
      }
      index = walls.periodic ? index + (is_low ? walls.extent : -walls.extent)
                             : (is_low ? -1 : 2 * walls.extent - 1) - index;
    }
  }

  RIDGELINE_INLINE One beyond_walls(int argument, int x, int y, int z, int dx, int dy,
                                    int dz) const {
    int i = x + dx, j = y + dy, k = z + dz;
    T sign = 1, base = 0;
    if (dz != 0) follow(step_.z, argument, k, sign, base);
    if (dy != 0) follow(step_.y, argument, j, sign, base);
    if (dx != 0) follow(step_.x, argument, i, sign, base);
    const T image = step_.in[argument].row(k, j)[i];
    if constexpr (Rule::is_box) {
      return Corner<T>{}
          .with(step_.x, argument, x, dx)
          .with(step_.y, argument, y, dy)
          .with(step_.z, argument, z, dz)
          .ghost(One{{image}});
    } else {
      return One{{sign * image + base}};
    }
  }

  template <class Read>
  RIDGELINE_INLINE void update(Index x, int y, int z, const Read& read) const {
    const auto next = step_.rule.template apply<One>(read);
    RIDGELINE_UNROLL
    for (int field = 0; field < Rule::fields; ++field)
      step_.out[field].row(z, y)[x] = next.of[field].pack()[0];
  }

  const Step& step_;
};

/// For a CPU: an item is a span of the cells from plane `z_first` on.
template <class Step, bool IsPlain>
struct NaiveSpans {
  static constexpr int span = 2048;
  Step step;
  int z_first;
  Index cells;

  RIDGELINE_FLAT void operator()(Index item) const {
    const FlushSubnormals flush;
    const Step own = step;  // which no store can change
    const Index row = item * span / own.x.extent, plane = row / own.y.extent;
    auto x = static_cast<int>(item * span - row * own.x.extent);
    auto y = static_cast<int>(row - plane * own.y.extent), z = z_first + static_cast<int>(plane);
    for (auto left = static_cast<int>(lesser<Index>(span, cells - item * span)); left > 0; x = 0) {
      const int last = lesser(own.x.extent, x + left);
      NaiveStep<Step, IsPlain>(own).update_row(x, last, y, z);
      left -= last - x;
      if (++y == own.y.extent) y = 0, ++z;
    }
  }
};

/// For a GPU: the grid-stride loop, in 32 bits where they suffice.
template <class Step, bool IsPlain>
struct NaiveStrides {
  Step step;
  int z_first;
  Index cells, threads;

  template <class Integer>
  RIDGELINE_INLINE void run(Integer first) const {
    const Integer nx = step.x.extent, ny = step.y.extent;
    for (Integer at = first; at < static_cast<Integer>(cells);
         at += static_cast<Integer>(threads)) {
      NaiveStep<Step, IsPlain>(step).update_cell(static_cast<int>(at % nx),
                                                 static_cast<int>(at / nx % ny),
                                                 z_first + static_cast<int>(at / nx / ny));
    }
  }
  KOKKOS_FUNCTION void operator()(Index thread) const {
    cells <= INT32_MAX ? run(static_cast<std::uint32_t>(thread)) : run(thread);
  }
};

template <bool IsPlain, class Space, class Step>
void launch_naive(const Space& space, const Step& step, const Window& window) {
  const char* const label = Step::Rule::labels.naive;
  const Index cells = Index{step.x.extent} * step.y.extent * (window.z_last - window.z_first);
  if constexpr (is_host_space<Space>) {
    using Kernel = NaiveSpans<Step, IsPlain>;
    launch_range(label, space, ceil_div<Index>(cells, Kernel::span),
                 Kernel{step, window.z_first, cells});
  } else {
    const Index threads = lesser<Index>(
        cells, Index{4} * Traits<Space>::resident_threads * Traits<Space>::processors(space));
    launch_range<typename Traits<Space>::ItemBounds>(
        label, space, threads, NaiveStrides<Step, IsPlain>{step, window.z_first, cells, threads});
  }
}

template <class Space, class Step>
void naive_step(const Space& space, const Step& step, const Window& window) {
  if constexpr (Step::Rule::radius == 1) {
    const auto is_insulated = [](const auto& walls) {
      return !walls.periodic && !walls.has_fixed();
    };
    if (is_insulated(step.x) && is_insulated(step.y) && is_insulated(step.z))
      return launch_naive<true>(space, step, window);
  }
  launch_naive<false>(space, step, window);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
