// A stage, or a reduction, by a plain loop over the grid: a cell for each of a GPU's threads, and
// packs along the rows for a CPU's. It takes what no tile can.
#pragma once

#include "ridgeline/kernels/stencil/scheme/fixups.hpp"
#include "ridgeline/kernels/stencil/scheme/reductions.hpp"

namespace ridgeline::detail {
inline namespace RIDGELINE_ISA {

/// Shares the cells among `items`, in a way that depends only on the grid and the device.
template <class Space, class T>
struct CellSweep {
  using One = ArrayPack<T, 1>;
  using Wide =
      std::conditional_t<is_host_space<Space>, typename Traits<Space>::template Pack<T>, One>;
  static constexpr int span = 8192;  // of a CPU's item

  SchemePass<T> pass;
  Reach reach;
  Index cells, items;

  CellSweep(const Space& space, const SchemePass<T>& given, const Outline::Stage& stage)
      : pass(given),
        cells(Index{given.x.extent} * given.y.extent * given.z.extent),
        items(is_host_space<Space> ? ceil_div<Index>(cells, span)
                                   : lesser(cells, gpu_threads(space))) {
    for (const SlotRead& read : stage.reads) reach = reach.with(read.reach());
  }

  /// Calls `visit(read, cell, count)` for packs of which `count` lanes are cells.
  template <class Form, int Level, class Visit>
  RIDGELINE_INLINE void run(Index item, const Visit& visit) const {
    if constexpr (is_host_space<Space>) {
      const int nx = pass.x.extent;
      const Index end = lesser(cells, (item + 1) * span);
      for (Index row = item * span / nx; row * nx < end; ++row) {
        const auto y = static_cast<int>(row % pass.y.extent),
                   z = static_cast<int>(row / pass.y.extent);
        const auto last = static_cast<int>(lesser<Index>(nx, end - row * nx));
        const int inner_last = is_inner(y, z) ? lesser(last, nx - reach.x) : 0;
        for (auto x = static_cast<int>(greater<Index>(0, item * span - row * nx)); x < last;) {
          const int count = x < reach.x ? 0 : lesser(int{Wide::width}, inner_last - x);
          count > 0 ? inner<Form>(Level, x, y, z, count, visit)
                    : outer<Form, Level>(x, y, z, visit);
          x += greater(1, count);
        }
      }
    } else if (cells <= INT32_MAX) {
      stride<Form, Level>(static_cast<std::uint32_t>(item), visit);
    } else {
      stride<Form, Level>(item, visit);
    }
  }

 private:
  /// An odd number of groups of 32. With a stride that is a multiple of a row, the same few threads
  /// would get all the cells at the walls.
  static Index gpu_threads(const Space& space) {
    const Index groups =
        Index{Traits<Space>::resident_threads} * Traits<Space>::processors(space) / 32;
    return 32 * (greater<Index>(0, groups - 2) | 1);
  }

  RIDGELINE_INLINE bool is_inner(int y, int z) const {
    return y >= reach.y && y + reach.y < pass.y.extent && z >= reach.z &&
           z + reach.z < pass.z.extent;
  }

  template <class Form, int Level, class Integer, class Visit>
  RIDGELINE_INLINE void stride(Integer first, const Visit& visit) const {
    const Integer nx = pass.x.extent, ny = pass.y.extent;
    for (Integer at = first; at < static_cast<Integer>(cells); at += static_cast<Integer>(items)) {
      const auto x = static_cast<int>(at % nx), y = static_cast<int>(at / nx % ny),
                 z = static_cast<int>(at / nx / ny);
      if (x >= reach.x && x + reach.x < pass.x.extent && is_inner(y, z)) {
        inner<Form>(Level, x, y, z, 1, visit);
      } else {
        outer<Form, Level>(x, y, z, visit);
      }
    }
  }

  template <class Form, class Visit>
  RIDGELINE_INLINE void inner(int level, int x, int y, int z, int count, const Visit& visit) const {
    visit(
        [&](int slot, int dx, int dy, int dz) RIDGELINE_INLINE_LAMBDA {
          return Wide::load_first(pass.in[slot].row(z + dz, y + dy) + x + dx, count);
        },
        Cell<Wide, Form::axes, Form::x_first>{{pass.moments[level]}, x, y, z, pass.x}, count);
  }

  template <class Form, int Level, class Visit>
  RIDGELINE_INLINE void outer(int x, int y, int z, const Visit& visit) const {
    visit(
        [&](int slot, int dx, int dy, int dz) RIDGELINE_INLINE_LAMBDA {
          return One{{anywhere(pass.edges, pass.in[slot], slot, Form::template version<Level>(slot),
                               x + dx, y + dy, z + dz)}};
        },
        Cell<One, Form::axes, Form::x_first>{{pass.moments[Level]}, x, y, z, pass.x}, 1);
  }

  RIDGELINE_OUT_OF_LINE static T anywhere(const Edges<T>* edges, PitchedGrid<const T> grid,
                                          int slot, int version, int x, int y, int z) {
    if (is_below(x, edges->axes[0].extent) && is_below(y, edges->axes[1].extent) &&
        is_below(z, edges->axes[2].extent))
      return grid.row(z, y)[x];
    int cell[3] = {x, y, z};
    const Reflection<T> back = edges->locate(slot, version, cell);
    return back(grid.row(cell[2], cell[1])[cell[0]]);
  }
};

template <class Space, class T, class Form, int Level>
struct PlainStage {
  typename Form::Scheme scheme;
  CellSweep<Space, T> sweep;

  RIDGELINE_FLAT void operator()(Index item) const {
    const FlushSubnormals flush;
    sweep.template run<Form, Level>(item, [&](const auto& read, const auto& cell,
                                              int count) RIDGELINE_INLINE_LAMBDA {
      Number<decltype(read(0, 0, 0, 0))> made[Form::arguments];
      scheme.template run<Level, Form::x_first>(read, cell, made);
      Form::for_arguments([&](int slot) RIDGELINE_INLINE_LAMBDA {
        constexpr Slots written = Form::Scheme::writes(Level);
        if (has_slot(written, slot))
          made[slot].pack().store_first(sweep.pass.out[slot].row(cell.z, cell.y) + cell.x, count);
      });
    });
  }
};

/// Sets a slot's held cells, or acts at its points, in the grid that a stage has written.
template <class Space, class T>
struct PlainFixup {
  static constexpr int threads = is_host_space<Space> ? 1 : 64;  // a plane
  const Edges<T>* edges;
  PitchedGrid<const T> old;
  PitchedGrid<T> grid;
  int slot, version;
  Index step;  ///< Negative to hold.

  KOKKOS_FUNCTION void operator()(Index item) const {
    const auto z = static_cast<int>(item / threads);
    const Span xs{0, edges->axes[0].extent}, ys{0, edges->axes[1].extent};
    const Fixup<T, threads> fixup{*edges,  {grid.row(z, 0), grid.row_pitch, xs, ys}, z, slot,
                                  version, static_cast<int>(item % threads)};
    step < 0 ? fixup.hold(old) : fixup.act(step, {{xs, ys, {z, z + 1}}});
  }
};

template <class Space, class T>
RIDGELINE_SHARED void fix_up_grids(const Space& space, const SchemePass<T>& pass, int level,
                                   Slots written, Slots finished) {
  Slots held = 0;
  for (const auto& sides : pass.summary.held) held |= sides[low_side] | sides[high_side];
  const Moment<T>& moment = pass.moments[level];
  for (int slot = 0; slot < most_arguments; ++slot) {
    const auto fix_up = [&](const char* label, Index step) {
      using Kernel = PlainFixup<Space, T>;
      launch_range<typename Traits<Space>::ItemBounds>(
          label, space, Index{pass.z.extent} * Kernel::threads,
          Kernel{pass.edges, pass.in[slot], pass.out[slot], slot, level + 1, step});
    };
    if (has_slot(written & held, slot)) fix_up("ridgeline::scheme::hold", -1);
    if (moment.ends_step && has_slot(finished & pass.summary.with_points, slot))
      fix_up("ridgeline::scheme::points", moment.step);
  }
}

template <class Form, int Level = 0, class Space, class T>
void launch_stage(const Space& space, const typename Form::Scheme& scheme,
                  const CellSweep<Space, T>& sweep, int stage) {
  if constexpr (Level + 1 < Form::stages) {
    if (stage != Level) return launch_stage<Form, Level + 1>(space, scheme, sweep, stage);
  }
  launch_range<typename Traits<Space>::ItemBounds>(
      "ridgeline::scheme::naive", space, sweep.items,
      PlainStage<Space, T, Form, Level>{scheme, sweep});
}

/// Runs one stage, from `pass.in` to `pass.out`.
template <class Form, class Space, class T>
void plain_stage(const Space& space, const typename Form::Scheme& scheme, const Outline& outline,
                 const SchemePass<T>& pass, int stage) {
  const CellSweep<Space, T> sweep(space, pass, outline.stages[stage]);
  launch_stage<Form>(space, scheme, sweep, stage);
  fix_up_grids(space, pass, stage, outline.stages[stage].writes, Form::finished(stage));
}

template <class Space, class T, class Form>
struct PlainReduction {
  using ProbeType = typename Form::Scheme;
  using Wide = typename CellSweep<Space, T>::Wide;

  ProbeType probe;
  CellSweep<Space, T> sweep;
  Partial<ProbeType::kind>* partials;

  RIDGELINE_FLAT void operator()(Index item) const {
    const FlushSubnormals flush;
    PackPartial<ProbeType::kind, Wide> accumulator;
    sweep.template run<Form, 0>(
        item, [&](const auto& read, const auto& cell, int count) RIDGELINE_INLINE_LAMBDA {
          using Pack = decltype(read(0, 0, 0, 0));
          const Pack value = probe.template value<Pack, Form::x_first>(read, cell);
          if constexpr (std::is_same_v<Pack, Wide>) {
            accumulator.add(value, count);
          } else {
            accumulator.add(Wide::all(value[0]), 1);
          }
        });
    partials[item] = accumulator.partial();
  }
};

template <class Form, class Space, class T>
double plain_reduction(const Space& space, const typename Form::Scheme& probe,
                       const Outline& outline, const SchemePass<T>& pass,
                       Workspace<Space>& workspace) {
  const CellSweep<Space, T> sweep(space, pass, outline.stages[0]);
  auto* const partials = workspace.template borrow<Partial<Form::Scheme::kind>>(space, sweep.items);
  launch_range<typename Traits<Space>::ItemBounds>(
      "ridgeline::scheme::reduce", space, sweep.items,
      PlainReduction<Space, T, Form>{probe, sweep, partials});
  return joined(space, partials, sweep.items);
}

}  // namespace RIDGELINE_ISA
}  // namespace ridgeline::detail
