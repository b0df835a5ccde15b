// One step at the speed of memory. A work item is a small brick of packs, so that its cells'
// neighbours are already in registers or in cache.
#pragma once

#include "ridgeline/kernels/diffusion/stencil.hpp"

namespace ridgeline::detail {

template <class Backend, class Pack, bool Uniform>
struct SingleStep {
  using T = typename Pack::Scalar;
  static constexpr int width = Backend::item_packs * Pack::width;
  static constexpr int rows = Backend::item_rows;
  static constexpr int planes = Backend::item_planes;

  StepOperands<T> step;
  int across, down;
  bool streaming;

  KOKKOS_FUNCTION void operator()(int item) const {
    const GridExtents n = step.extents;
    const int x0 = item % across * width;
    const int y0 = item / across % down * rows;
    const int z0 = item / across / down * planes;
    RIDGELINE_UNROLL_FIXED
    for (int dz = 0; dz < planes; ++dz) {
      RIDGELINE_UNROLL_FIXED
      for (int dy = 0; dy < rows; ++dy) {
        if (z0 + dz < n.z || Backend::item_packs == 1) run(x0, y0 + dy, z0 + dz);
      }
    }
    if (streaming) Pack::finish_streaming();
  }

  // Rows past the grid are read clamped and never written. With no branch before the reads, a
  // thread has all of its brick's reads under way at once, and each of them only once.
  RIDGELINE_INLINE void run(int x0, int y, int z) const {
    const GridExtents n = step.extents;
    const Rates<T> rates = step.rates;
    const auto row = [&](int plane, int line) {
      return step.in.row(greater(0, lesser(plane, n.z - 1)), greater(0, lesser(line, n.y - 1)));
    };
    const T* const own = row(z, y);
    const T* const north = row(z, y - 1);
    const T* const south = row(z, y + 1);
    const T* const below = row(z - 1, y);
    const T* const above = row(z + 1, y);
    const bool inside = y < n.y && z < n.z;
    T* const target = step.out.row(lesser(z, n.z - 1), lesser(y, n.y - 1));
    const bool stream = streaming;

    const int span = Backend::item_packs == 1 ? width : lesser(int{width}, n.x - x0);
    int x = x0;
    for (int pack = 0; pack < span / Pack::width; ++pack, x += Pack::width) {
      const Pack centre = Pack::read(own + x);
      const Pack west = centre.after(Pack::read_one(own + greater(x - 1, 0)));
      const Pack east = centre.before(Pack::read_one(own + lesser(x + Pack::width, n.x - 1)));
      const Pack next = diffuse_cell<Uniform>(rates, centre, west, east, Pack::read(north + x),
                                              Pack::read(south + x), Pack::read(below + x),
                                              Pack::read(above + x));
      if (inside) stream ? next.stream(target + x) : next.store(target + x);
    }
    for (; inside && x < x0 + span; ++x) step_cell<Uniform>(step, x, y, z);
  }
};

template <class Backend, class Pack, bool Uniform, class Space, class T>
void launch_single_step(const Space& space, const StepOperands<T>& step) {
  using Kernel = SingleStep<Backend, Pack, Uniform>;
  const GridExtents& n = step.extents;
  const int across = ceil_div(n.x, Kernel::width);
  const int down = ceil_div(n.y, Kernel::rows);
  const int items = league_size(Index{across} * down * ceil_div(n.z, Kernel::planes));
  using Policy = Kokkos::RangePolicy<Space, typename Backend::ItemBounds, Kokkos::IndexType<int>>;
  launch("ridgeline::diffusion::single_step", space, Policy(space, 0, items).set_chunk_size(1),
         Kernel{step, across, down, should_stream<Backend, Pack>(step)});
}

template <class Backend, class Space, class T>
void single_step(const Space& space, const StepOperands<T>& step) {
  using Pack = typename Backend::template Pack<T>;
  if constexpr (Pack::needs_alignment) {
    if (!has_packs<Pack>(step))
      return launch_single_step<Backend, typename Pack::Single, false>(space, step);
  }
  if (step.rates.uniform()) return launch_single_step<Backend, Pack, true>(space, step);
  launch_single_step<Backend, Pack, false>(space, step);
}

}  // namespace ridgeline::detail
