// One step by the plainest loop, in the order of the layout: a cell for each of a GPU's threads,
// and rows that the compiler may vectorise for a CPU's. It takes any grid, even one that is smaller
// than the radius, where a neighbour lies beyond several walls.
#pragma once

#include "ridgeline/kernels/stencil/step.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// `IsPlain`: radius 1, between insulated walls. That is the loop of the textbooks, and the twin of
/// the hand-written plain loops, so it must not carry the code for other walls.
template <class T, class Rule, bool IsPlain>
class NaiveStep {
  using StepType = Step<T, typename Rule::Functor>;
  using One = ArrayPack<T, 1>;

 public:
  RIDGELINE_INLINE explicit NaiveStep(const StepType& step) : step_(step), rule_(step.functor) {}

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
      // With less to each read, the compiler unrolls a stencil's own loops, and can then make
      // vectors.
      Index down[Rule::arguments][2 * Rule::radius + 1],
          back[Rule::arguments][2 * Rule::radius + 1];
      const T* rows[Rule::arguments];
      RIDGELINE_UNROLL
      for (int argument = 0; argument < Rule::arguments; ++argument) {
        rows[argument] = step_.in[argument].row(z, y);
        RIDGELINE_UNROLL
        for (int away = -Rule::radius; away <= Rule::radius; ++away) {
          down[argument][Rule::radius + away] = row_shift(argument, y, z, away, 0);
          back[argument][Rule::radius + away] = row_shift(argument, y, z, 0, away);
        }
      }
      RIDGELINE_INDEPENDENT
      for (Index at = x; at < inner_last; ++at) {
        update(at, y, z, [&](int argument, int dx, int dy, int dz) {
          return One{{rows[argument][at + dx + down[argument][Rule::radius + dy] +
                                     back[argument][Rule::radius + dz]]}};
        });
      }
      x = inner_last;
    }
  }

 private:
  template <class Axis>
  RIDGELINE_INLINE static bool is_inner(int index, const Axis& axis) {
    return index >= Rule::radius && index + Rule::radius < axis.extent;
  }
  RIDGELINE_INLINE bool is_inner_row(int y, int z) const {
    return (Rule::axes != 3 || is_inner(y, step_.y)) && (Rule::axes == 1 || is_inner(z, step_.z));
  }

  /// From a cell to its neighbour in memory. On an insulated wall, that is the cell itself.
  template <class Axis>
  RIDGELINE_INLINE static Index shift(int index, int offset, const Axis& axis, Index pitch) {
    const bool stays = (offset < 0 && index == 0) || (offset > 0 && index + 1 == axis.extent);
    return IsPlain && stays ? 0 : offset * pitch;
  }
  RIDGELINE_INLINE Index row_shift(int argument, int y, int z, int dy, int dz) const {
    return shift(y, dy, step_.y, step_.in[argument].row_pitch) +
           shift(z, dz, step_.z, step_.in[argument].plane_pitch);
  }

  RIDGELINE_INLINE One beyond_walls(int argument, int x, int y, int z, int dx, int dy,
                                    int dz) const {
    Corner<T> corner;
    if (dz != 0) corner = corner.with(step_.z.follow(z += dz, argument));
    if (dy != 0) corner = corner.with(step_.y.follow(y += dy, argument));
    if (dx != 0) corner = corner.with(step_.x.follow(x += dx, argument));
    return One{{corner.reflection()(step_.in[argument].row(z, y)[x])}};
  }

  template <class Read>
  RIDGELINE_INLINE void update(Index x, int y, int z, const Read& read) const {
    const auto next = rule_.template apply<One>(read);
    RIDGELINE_UNROLL
    for (int field = 0; field < Rule::fields; ++field)
      step_.out[field].row(z, y)[x] = next.of[field].pack()[0];
  }

  const StepType& step_;
  Rule rule_;
};

/// For a CPU: an item is a span of the cells from plane `z_first` on.
template <class T, class Rule, bool IsPlain>
struct NaiveSpans {
  static constexpr int span = 2048;
  Step<T, typename Rule::Functor> step;
  int z_first;
  Index cells;

  RIDGELINE_FLAT void operator()(Index item) const {
    const FlushSubnormals flush;
    const auto own = step;  // which no store can change
    const Index row = item * span / own.x.extent, plane = row / own.y.extent;
    auto x = static_cast<int>(item * span - row * own.x.extent);
    auto y = static_cast<int>(row - plane * own.y.extent), z = z_first + static_cast<int>(plane);
    for (auto left = static_cast<int>(lesser<Index>(span, cells - item * span)); left > 0; x = 0) {
      const int last = lesser(own.x.extent, x + left);
      NaiveStep<T, Rule, IsPlain>(own).update_row(x, last, y, z);
      left -= last - x;
      if (++y == own.y.extent) y = 0, ++z;
    }
  }
};

/// For a GPU: the grid-stride loop, in 32 bits where they suffice.
template <class T, class Rule, bool IsPlain>
struct NaiveStrides {
  Step<T, typename Rule::Functor> step;
  int z_first;
  Index cells, threads;

  template <class Integer>
  RIDGELINE_INLINE void run(Integer first) const {
    const Integer nx = step.x.extent, ny = step.y.extent;
    for (Integer at = first; at < static_cast<Integer>(cells);
         at += static_cast<Integer>(threads)) {
      NaiveStep<T, Rule, IsPlain>(step).update_cell(static_cast<int>(at % nx),
                                                    static_cast<int>(at / nx % ny),
                                                    z_first + static_cast<int>(at / nx / ny));
    }
  }
  KOKKOS_FUNCTION void operator()(Index thread) const {
    cells <= INT32_MAX ? run(static_cast<std::uint32_t>(thread)) : run(thread);
  }
};

template <class Rule, bool IsPlain, class Space, class T, class Functor>
void launch_naive(const Space& space, const Step<T, Functor>& step, const Window& window) {
  const char* const label = Functor::labels.naive;
  const Index cells = Index{step.x.extent} * step.y.extent * (window.z_last - window.z_first);
  if constexpr (is_host_space<Space>) {
    using Kernel = NaiveSpans<T, Rule, IsPlain>;
    launch_range(label, space, ceil_div<Index>(cells, Kernel::span),
                 Kernel{step, window.z_first, cells});
  } else {
    const Index threads = lesser<Index>(
        cells, Index{4} * Traits<Space>::resident_threads * Traits<Space>::processors(space));
    launch_range<typename Traits<Space>::ItemBounds>(
        label, space, threads,
        NaiveStrides<T, Rule, IsPlain>{step, window.z_first, cells, threads});
  }
}

/// `HasTwin`: whether to compile the loop of the textbooks too.
template <class Rule, bool HasTwin, class Space, class StepType>
void naive_step(const Space& space, const StepType& step, const Window& window) {
  if constexpr (HasTwin && Rule::radius == 1) {
    if (step.x.is_insulated() && step.y.is_insulated() && step.z.is_insulated())
      return launch_naive<Rule, true>(space, step, window);
  }
  launch_naive<Rule, false>(space, step, window);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
