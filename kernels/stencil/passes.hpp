// Takes fields through all of their steps, in passes that alternate between two sets of grids.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "ridgeline/kernels/common/workspace.hpp"
#include "ridgeline/kernels/stencil/fused.hpp"
#include "ridgeline/kernels/stencil/naive.hpp"
#include "ridgeline/kernels/stencil/single_step.hpp"

namespace ridgeline {

/// `generic` is the algorithm of `tuned` on the generic back end: Kokkos's API alone.
enum class DiffusionVariant { naive, single_step, tuned, generic };
using StencilVariant = DiffusionVariant;

namespace detail {
inline namespace RIDGELINE_ISA {

inline bool is_fusing(StencilVariant variant) {
  return variant == StencilVariant::tuned || variant == StencilVariant::generic;
}

template <class T>
PitchedGrid<T> dense_grid(T* data, const GridExtents& n) {
  return {data, n.x, Index{n.x} * n.y};
}

/// The extents of a spare grid. Long rows are padded, so that every one is aligned.
inline GridExtents spare_extents(const GridExtents& n) {
  return {n.x < 256 ? n.x : round_up(n.x, 16), n.y, n.z};
}

/// How many such planes fit in a dense grid. With few, the rest would be nearly another copy, so
/// those stay dense.
inline int planes_before_seam(const GridExtents& n) {
  return n.z < 16 ? n.z : static_cast<int>(Index{n.z} * n.x / spare_extents(n).x);
}

/// The most workspace that one field takes.
inline Index spare_cells(const GridExtents& n) {
  return Index{spare_extents(n).x} * n.y * (2 * Index{n.z} - planes_before_seam(n));
}

template <class T>
struct CopyGrid {
  PitchedGrid<const T> in;
  PitchedGrid<T> out;
  GridExtents n;
  Index in_stride = 1, out_stride = 1;  // along x
  bool swaps = false;  // the input, which is then writable, gets the output's cells

  KOKKOS_FUNCTION void operator()(Index row, Index x) const {
    const Index z = row / n.y, y = row - z * n.y;
    const T* const from = in.row(z, y) + x * in_stride;
    T& to = out.row(z, y)[x * out_stride];
    const T value = *from;
    if (swaps) *const_cast<T*>(from) = to;
    to = value;
  }
  KOKKOS_FUNCTION void operator()(Index cell) const { (*this)(cell / n.x, cell % n.x); }
};

/// For a CPU: an item is a strip of a row. Rows come first, as a transposed copy's share their
/// lines.
template <class T>
struct CopyStrips {
  static constexpr Index length = 4096;
  CopyGrid<T> copy;

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Index rows = Index{copy.n.y} * copy.n.z, row = item % rows, first = item / rows * length;
    CopyGrid<T> own = copy;
    own.in = {copy.in.row(row / copy.n.y, row % copy.n.y), 0, 0};
    own.out = {copy.out.row(row / copy.n.y, row % copy.n.y), 0, 0};
    const Index last = lesser<Index>(own.n.x, first + length);
    for (Index x = first; x < last; ++x) own(0, x);
  }
};

template <class Space, class T>
RIDGELINE_SHARED void copy_grid(const Space& space, const CopyGrid<T>& copy) {
  if constexpr (is_host_space<Space>) {
    const auto strips = ceil_div<Index>(copy.n.x, CopyStrips<T>::length);
    launch_range("ridgeline::stencil::copy", space, strips * copy.n.y * copy.n.z,
                 CopyStrips<T>{copy});
  } else {
    launch_range("ridgeline::stencil::copy", space, copy.n.cells(), copy);
  }
}

template <class Space, class Step>
void copy_fields(const Space& space, const Step& step, bool swaps = false) {
  for (int field = 0; field < Step::Rule::fields; ++field) {
    if (step.in[field].data != step.out[field].data)
      copy_grid(space, CopyGrid<typename Step::Scalar>{step.in[field], step.out[field],
                                                       step.extents(), 1, 1, swaps});
  }
}

/// Whether the outputs had better hold padded grids until the last pass, and can.
template <class Pack, class Step>
bool pads_outputs(const Step& whole) {
  const GridExtents n = whole.extents();
  const auto is_dense = [&](const auto& grid) {
    return starts_pack<Pack>(grid.data) && (n.y == 1 || grid.row_pitch == n.x) &&
           grid.plane_pitch == Index{n.x} * n.y;
  };
  return n.x % Pack::width != 0 && std::all_of(whole.out, whole.out + Step::Rule::fields, is_dense);
}

/// Calls `pass(step, count)` until `steps` are done, at most `levels` at a time, so that the last
/// pass lands in whole.out. The input is written only if it is the output too.
template <class Backend, class Space, class Step>
void alternate(const Space& space, const Step& whole, Index steps, int levels,
               Workspace<Space>& workspace, const std::function<void(const Step&, int)>& pass) {
  using T = typename Step::Scalar;
  constexpr int fields = Step::Rule::fields;
  Step step = whole;
  if constexpr (Step::Rule::has_earlier) {
    // Each step overwrites the earlier level, which so becomes the later one.
    for (Index done = 0; done <= steps; ++done) {
      for (int field = 0; field < fields; ++field) {
        const PitchedGrid<const T>& earlier = step.in[fields + field];
        step.out[field] = {const_cast<T*>(earlier.data), earlier.row_pitch, earlier.plane_pitch};
      }
      if (done < steps) pass(step, 1);
      if (done == steps && steps % 2 == 1) copy_fields(space, step, true);
      std::swap_ranges(step.in, step.in + fields, step.in + fields);
    }
    return;
  }
  auto passes = ceil_div<Index>(steps, levels);
  // In place, an even number of passes comes home. A pass of no steps is a copy.
  if (whole.in[0].data == whole.out[0].data) passes += passes % 2;
  const GridExtents n = spare_extents(whole.extents());
  const Index room = fields == 1 ? n.cells() : round_up<Index>(n.cells(), 16);
  const bool pads =
      levels > 1 && passes > 2 && pads_outputs<typename Backend::template Pack<T>>(whole);
  const int seam = pads ? planes_before_seam(whole.extents()) : n.z;
  const Index rest = Index{n.x} * n.y * (n.z - seam);
  T* const spare = workspace.template borrow<T>(space, passes > 1 ? fields * (room + rest) : 0);
  for (Index left = passes; left > 0; --left) {
    // Full passes first, as they are the most efficient.
    const auto count = static_cast<int>(
        lesser<Index>(lesser<Index>(levels, steps), greater<Index>(1, steps - left + 1)));
    const bool is_spare = left % 2 == 0, has_seam = !is_spare && left > 1 && rest > 0;
    step.in_is_padded = std::exchange(step.out_is_padded, (is_spare || has_seam) && n.x % 16 == 0);
    step.in_seam = std::exchange(step.out_seam, {});
    for (int field = 0; field < fields; ++field) {
      step.out[field] = is_spare ? dense_grid(spare + field * room, n) : whole.out[field];
      if (!has_seam) continue;
      step.out[field] = dense_grid(whole.out[field].data, n);
      step.out_seam.plane = seam;
      step.out_seam.rest[field] = spare + fields * room + field * rest;
    }
    count == 0 ? copy_fields(space, step) : pass(step, count);
    for (int field = 0; field < fields; ++field) step.in[field] = step.out[field].read_only();
    steps -= count;
  }
}

template <class Backend, class T, class Rule>
using FusedShapes = std::conditional_t<
    !Rule::can_fuse, ShapeList<>,
    std::conditional_t<Rule::axes == 3, typename Backend::template PlaneShapes<T, Rule::fields>,
                       typename Backend::template LineShapes<T, Rule::fields>>>;

/// How the caller wants the steps taken.
struct Method {
  StencilVariant variant;
  int shape;           ///< Its position; or -1 to pick.
  bool insists;        ///< Whether to fuse even where that is slower.
  int operations = 9;  ///< Of one update.
};

template <class Step>
Sketch sketch_of(const Step& step, const Method& method) {
  return {step.extents(), step.x.periodic, step.y.periodic, step.z.periodic,
          greater(1.0, method.operations / (9.0 * Step::Rule::fields))};
}

/// Whether an axis is so short that a neighbour lies beyond several walls.
template <class Step>
bool is_within_radius(const Step& step) {
  const auto is_short = [radius = Step::Rule::radius](int extent) {
    return extent != 1 && extent < radius;
  };
  return is_short(step.x.extent) || is_short(step.y.extent) || is_short(step.z.extent);
}

/// Calls `act(mapping, pass)`, where `pass(step, count)` takes up to mapping.fused_steps steps over
/// the window. There, cells are right if they lie that many radii from every edge that is no wall.
template <class Backend, class Needs = Everything, class Step, class Act>
Mapping with_pass(const typename Backend::Space& space, const Step& whole, const Window& window,
                  Index steps, const Method& method, const Act& act) {
  using Rule = typename Step::Rule;
  using Shapes = FusedShapes<Backend, typename Step::Scalar, Rule>;
  const bool is_tuned = is_fusing(method.variant);
  Mapping mapping{is_tuned ? "unfused" : "", ""};
  if constexpr (Shapes::size > 0) {
    const int processors = Backend::processors(space);
    const Sketch sketch = sketch_of(whole, method);
    const auto plan =
        !is_tuned ? FusedPlan{} : cheapest_plan<Shapes, FusedPlan>(method.shape, [&](auto shape) {
          using Shape = decltype(shape);
          const int scratch =
              Rule::fields * Shape::scratch_size(Shape::tile_width, Shape::tile_height);
          return plan_fused<Backend, Shape>(sketch, window, steps,
                                            occupancy_of<Backend, Shape>(space, scratch));
        });
    // Small grids and lone steps are mostly halo to a tile, and go faster unfused.
    if (is_tuned &&
        (method.insists ||
         plan.cost < static_cast<double>(steps) * single_step_cost<Backend>(sketch, processors))) {
      Shapes::for_each([&](auto shape, int position) {
        using Shape = decltype(shape);
        if (position != plan.shape) return;
        mapping = {Shape::name(), Shape::primitives(), 1, plan.levels};
        act(mapping, [&](const Step& step, int count) {
          fused_pass<Backend, Needs, Shape>(space, step, plan, count);
        });
      });
      return mapping;
    }
  }
  act(mapping, [&](const Step& step, int /*count*/) {
    if constexpr (Needs::naive || Rule::radius > 2) {
      if (method.variant == StencilVariant::naive || is_within_radius(step))
        return naive_step(space, step, window);
    }
    single_step<Backend, Needs>(space, step, window);
  });
  return mapping;
}

/// The grid must not be empty.
template <class Backend, class Needs, class Step>
Mapping run_passes(const typename Backend::Space& space, const Step& whole, Index steps,
                   const Method& method, Workspace<typename Backend::Space>& workspace) {
  if (steps == 0) {
    copy_fields(space, whole);
    return {};
  }
  return with_pass<Backend, Needs>(
      space, whole, whole.whole(), steps, method, [&](const Mapping& mapping, const auto& pass) {
        alternate<Backend, typename Backend::Space, Step>(space, whole, steps, mapping.fused_steps,
                                                          workspace, std::cref(pass));
      });
}

}  // namespace RIDGELINE_ISA
}  // namespace detail
}  // namespace ridgeline
