// One step at the speed of memory. A work item is a brick of packs, so that its cells' neighbours
// are already in registers or in cache.
#pragma once

#include "ridgeline/kernels/stencil/surround.hpp"
#include "ridgeline/kernels/stencil/wide_march.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

struct Bricks {
  int width, rows, planes;  // of one
  int across, down;
  int z_first, z_last;
  bool streaming;
};

/// For many slow threads: a brick is one pack wide. With no branch before its reads, a thread has
/// many of them under way at once, and each only once. A wide stencil marches further, and keeps
/// its column in registers. `Held`: a wall may be fixed.
template <class Sizes, class Pack, class Step, bool Held>
struct NarrowBricks {
  using Rule = typename Step::Rule;
  using Next = NextValues<Number<Pack>, Rule::fields>;
  static constexpr int radius = Rule::radius;
  static constexpr bool queues = radius > 1 && Rule::axes > 1;
  static constexpr int rows = Rule::axes == 3 && !queues ? Sizes::item_rows : 1;
  static constexpr int planes =
      Rule::axes == 1 ? 1
      : queues        ? 8 * Sizes::item_planes
               : Sizes::item_planes / (rows > 1 && (Rule::arguments > 1 || Rule::is_box) ? 2 : 1);
  // Neighbouring items make a patch of 32 by 8, so that they share the rows between them.
  static constexpr int patch_width = queues && Rule::axes == 3 ? 32 : 1,
                       patch_height = patch_width > 1 ? 8 : 1;

  Step step;
  Bricks bricks;

  KOKKOS_FUNCTION void operator()(int item) const {
    const FlushSubnormals flush;
    const unsigned patch = item / (patch_width * patch_height), across = bricks.across,
                   down = bricks.down;
    const auto x =
        static_cast<int>((patch % across * patch_width + item % patch_width) * Pack::width);
    const auto y = static_cast<int>(
        (patch / across % down * patch_height + item / patch_width % patch_height) * rows);
    const int z = bricks.z_first + static_cast<int>(patch / across / down) * bricks.planes;
    if constexpr (queues) {
      if (x < step.x.extent && y < step.y.extent) march(x, y, z);
    } else {
      const Sources<rows, radius> ys(step.y, y);
      const Sources<planes, radius> zs(step.z, z);
      const auto is_inside = [&](int at) {
        return y + at % rows < step.y.extent && z + at / rows < bricks.z_last;
      };
      Next next[planes * rows];
      RIDGELINE_UNROLL
      for (int at = 0; at < planes * rows; ++at) {
        // An earlier level outside the brick may be being written.
        if (Rule::has_earlier && !is_inside(at)) continue;
        next[at] = step.rule.template apply<Pack>(Surround<Step, Pack, false, Held>(
            step, x, y + at % rows, z + at / rows, ys.around(at % rows), zs.around(at / rows)));
      }
      RIDGELINE_UNROLL
      for (int at = 0; at < planes * rows; ++at) {
        if (is_inside(at)) write(x, y + at % rows, z + at / rows, next[at]);
      }
    }
  }

  RIDGELINE_INLINE void march(int x, int y, int first) const {
    Pack columns[Rule::fields][2 * radius + 1];
    const auto fetch = [&](int z, int dz) {
      RIDGELINE_UNROLL
      for (int field = 0; field < Rule::fields; ++field) {
        columns[field][radius + dz] = step.z.mended(
            field, z, Held ? dz : 0, Pack::read(step.in[field].row(step.z.source(z + dz), y) + x));
      }
    };
    RIDGELINE_UNROLL
    for (int dz = -radius; dz < radius; ++dz) fetch(first, dz);
    const Sources<1, radius> ys(step.y, y);
    const int last = lesser(first + bricks.planes, bricks.z_last);
    for (int z = first; z < last; ++z) {
      fetch(z, radius);
      // Few such threads fit at once, so each keeps memory busy with the plane to come.
      RIDGELINE_UNROLL
      for (int argument = 0; argument < Rule::arguments; ++argument) {
        const int ahead = lesser(z + 1, last - 1) + (argument < Rule::fields ? radius : 0);
        Pack::prefetch(step.in[argument].row(lesser(ahead, step.z.extent - 1), y) + x);
      }
      Sources<1, radius> zs(step.z, z);
      zs.all[radius] = z;
      const Surround<Step, Pack, false, Held> around(step, x, y, z, ys.around(0), zs.around(0));
      write(x, y, z, step.rule.template apply<Pack>([&](int argument, int dx, int dy, int dz) {
        return argument < Rule::fields && dx == 0 && dy == 0 ? columns[argument][radius + dz]
                                                             : around(argument, dx, dy, dz);
      }));
      RIDGELINE_UNROLL
      for (int at = 0; at < Rule::fields * 2 * radius; ++at)
        columns[at / (2 * radius)][at % (2 * radius)] =
            columns[at / (2 * radius)][at % (2 * radius) + 1];
    }
  }

  RIDGELINE_INLINE void write(int x, int y, int z, const Next& next) const {
    RIDGELINE_UNROLL
    for (int field = 0; field < Rule::fields; ++field) {
      auto* const target = step.out[field].row(z, y) + x;
      queues || bricks.streaming ? next.of[field].pack().stream(target)
                                 : next.of[field].pack().store(target);
    }
  }

  template <class Backend>
  static Bricks cut(const Step& whole, const Window& window, int processors) {
    Bricks cut{Pack::width,
               rows,
               planes,
               ceil_div(whole.x.extent, Pack::width * patch_width),
               ceil_div(whole.y.extent, rows * patch_height),
               window.z_first,
               window.z_last,
               whole.template should_stream<Backend>(window.sharers)};
    while (queues && cut.planes > 4 && items(cut) < Index{processors} * Backend::resident_threads)
      cut.planes /= 2;
    return cut;
  }
  static Index items(const Bricks& cut) {
    return Index{cut.across} * cut.down * ceil_div(cut.z_last - cut.z_first, cut.planes) *
           patch_width * patch_height;
  }
};

/// For a few fast threads: a brick is whole rows, and only the packs at their ends mind the walls.
template <class Pack, class Step>
struct WideBricks {
  using Rule = typename Step::Rule;
  static constexpr int radius = Rule::radius, width = Pack::width;

  Step step;
  Bricks bricks;

  RIDGELINE_FLAT void operator()(int item) const {
    const FlushSubnormals flush;
    const int x = item % bricks.across * bricks.width;
    const int y0 = item / bricks.across % bricks.down * bricks.rows;
    const int z0 = bricks.z_first + item / bricks.across / bricks.down * bricks.planes;
    for (int z = z0; z < lesser(z0 + bricks.planes, bricks.z_last); ++z) {
      for (int y = y0; y < lesser(y0 + bricks.rows, step.y.extent); ++y)
        run(step, x, lesser(x + bricks.width, step.x.extent), y, z, bricks.streaming);
    }
    if (bricks.streaming) Pack::finish_streaming();
  }

  RIDGELINE_INLINE static void run(const Step& own, int x, int end, int y, int z, bool streaming) {
    const auto is_held = [](const auto& walls, int index) {
      return (walls.fixed[0] && index < radius) ||
             (walls.fixed[1] && index + radius >= walls.extent);
    };
    const int inner_end =
        is_held(own.y, y) || is_held(own.z, z) ? 0 : lesser(end, own.x.extent - radius);
    const Sources<1, radius> ys(own.y, y), zs(own.z, z);
    // Rows along y and then along z, or all nine of a box.
    constexpr int side = 2 * radius + 1, row_count = Rule::is_box ? side * side : 2 * side;
    const auto position = [](int dy, int dz) {
      return Rule::is_box ? side * (radius + dz) + radius + dy
             : dz == 0    ? radius + dy
                          : side + radius + dz;
    };
    const typename Pack::Scalar* rows[Rule::arguments][row_count];
    typename Pack::Scalar* targets[Rule::fields];
    RIDGELINE_UNROLL
    for (int argument = 0; argument < Rule::arguments; ++argument) {
      if (argument < Rule::fields) targets[argument] = own.out[argument].row(z, y);
      RIDGELINE_UNROLL
      for (int at = 0; at < side; ++at) {
        rows[argument][position(at - radius, 0)] = own.in[argument].row(z, ys.all[at]);
        RIDGELINE_UNROLL
        for (int dy = -int{Rule::is_box}; dy <= int{Rule::is_box}; ++dy)
          rows[argument][position(dy, at - radius)] =
              own.in[argument].row(zs.all[at], ys.around(0)[dy]);
      }
    }
    const Rule rule = own.rule;
    // The rows that are next to come from memory.
    const typename Pack::Scalar* coming[Rule::arguments];
    RIDGELINE_UNROLL
    for (int argument = 0; argument < Rule::arguments; ++argument) {
      const int ahead = (argument < Rule::fields ? radius : 0) + (Rule::axes == 3 ? 0 : 1);
      coming[argument] = own.in[argument].row(lesser(z + ahead, own.z.extent - 1),
                                              lesser(y + 1, own.y.extent - 1));
    }
    const auto write = [&](const auto& next, int count) RIDGELINE_INLINE_LAMBDA {
      RIDGELINE_UNROLL
      for (int field = 0; field < Rule::fields; ++field) {
        auto* const target = targets[field] + x;
        const Pack& values = next.of[field].pack();
        count < width ? values.store_first(target, count)
        : streaming   ? values.stream(target)
                      : values.store(target);
      }
    };
    for (; x < end; x += width) {
      for (; x >= radius && x + width <= inner_end; x += width) {
        RIDGELINE_UNROLL
        for (int argument = 0; argument < Rule::arguments; ++argument)
          Pack::prefetch(coming[argument] + x);
        write(rule.template apply<Pack>(
                  [&](int argument, int dx, int dy, int dz) RIDGELINE_INLINE_LAMBDA {
                    return Pack::load(rows[argument][position(dy, dz)] + x + dx);
                  }),
              width);
      }
      if (x >= end) break;
      const Surround<Step, Pack, true> around(own, x, y, z, ys.around(0), zs.around(0));
      write(rule.template apply<Pack>(around), around.count());
    }
  }

  template <class Backend>
  static Bricks cut(const Step& whole, const Window& window, int processors) {
    Bricks cut{Backend::item_packs * width,
               Backend::item_rows,
               Backend::item_planes,
               0,
               0,
               window.z_first,
               window.z_last,
               !Rule::has_earlier && whole.template should_stream<Backend>(window.sharers) &&
                   whole.template writes_packs<Pack>()};
    cut.across = ceil_div(whole.x.extent, cut.width);
    cut.down = ceil_div(whole.y.extent, cut.rows);
    while (processors > 1 && cut.planes > 1 && items(cut) < 4 * processors) cut.planes /= 2;
    return cut;
  }
  static Index items(const Bricks& cut) {
    return Index{cut.across} * cut.down * ceil_div(cut.z_last - cut.z_first, cut.planes);
  }
};

template <class Backend, class Kernel, class Step>
void launch_bricks(const typename Backend::Space& space, const Step& step, const Window& window) {
  const Bricks bricks = Kernel::template cut<Backend>(step, window, Backend::processors(space));
  using Policy = Kokkos::RangePolicy<typename Backend::Space, typename Backend::BrickBounds,
                                     Kokkos::IndexType<int>>;
  launch(Step::Rule::labels.single_step, space,
         Policy(space, 0, league_size(Kernel::items(bricks))).set_chunk_size(1),
         Kernel{step, bricks});
}

template <class Backend, class Needs, class Step>
void single_step(const typename Backend::Space& space, const Step& step, const Window& window) {
  using Pack = typename Backend::template Pack<typename Step::Scalar>;
  if constexpr (!Pack::needs_alignment && Step::Rule::radius > 1 && Step::Rule::axes > 1) {
    wide_step<Backend>(space, step, window);
  } else if constexpr (!Pack::needs_alignment) {
    launch_bricks<Backend, WideBricks<Pack, Step>>(space, step, window);
  } else if (!step.template has_packs<Pack>()) {
    launch_bricks<Backend, NarrowBricks<Backend, typename Pack::Single, Step, true>>(space, step,
                                                                                     window);
  } else if (step.has_fixed()) {
    launch_bricks<Backend, NarrowBricks<Backend, Pack, Step, Needs::medium>>(space, step, window);
  } else {
    launch_bricks<Backend, NarrowBricks<Backend, Pack, Step, false>>(space, step, window);
  }
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
